"""Writing a house rule: a new one, a further piece of a saved one, or a correction of one piece."""

import functools
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wainwright.engine.loading import Built, typed_rules
from wainwright.rules.browsing import catalog_label
from wainwright.rules.checking import Rulebook
from wainwright.rules.definitions import Amendment, Mention
from wainwright.rules.review import bands_crossed, checked_rulebook, without_effect
from wainwright.rules.selection import select
from wainwright.rules.sources import (
    Files,
    InputError,
    Location,
    Problem,
    listing,
    normalized,
    refusal,
    refuse_any,
    titled,
)
from wainwright.tools.editing.campaign.entries import entry_for_catalog
from wainwright.tools.editing.campaign.file_names import free_name
from wainwright.tools.editing.campaign.own_catalogs import OwnCatalog
from wainwright.tools.editing.check.meaning import words_in
from wainwright.tools.editing.drafts import catalog_heading
from wainwright.tools.editing.drafts.draft import Draft
from wainwright.tools.editing.drafts.rule_lines import PieceWriter, RuleLines, as_table
from wainwright.tools.editing.drafts.toml_file import TomlFile
from wainwright.tools.editing.intentions.adoption import adopt
from wainwright.tools.editing.intentions.intention import Outcome
from wainwright.tools.editing.intentions.requirements import declare_needs
from wainwright.tools.editing.writer.saving import refuse_shipped

_LONGEST_ID = 60


class RulePiece(NamedTuple):
    """As much of a saved rule as one form can say."""

    sort: str  # the sort of form that says it
    address: str
    name: str  # tells it from the rule's other pieces of that sort at that address
    title: str
    locations: tuple[Location, ...]
    answers: Mapping[str, str] = {}
    whole: Location | None = None  # of what it adds, if its form leaves some lines of that alone


class Writing(NamedTuple):
    """The lines of a rule that a form's answers come to, with a title for them."""

    lines: RuleLines
    title: str
    addresses: tuple[str, ...] = ()  # the members whose figures it is about
    name: str = ""  # for a new rule's id, if that is not to come from its title


class RuleDescription(NamedTuple):
    """What a GM says of a rule. What is not given stays as it is, or is made up."""

    title: str = ""
    summary: str | None = None  # an empty one takes away any that there is


class RuleScope(NamedTuple):
    """The rules under which a house rule is written, and what else is to come of saving it."""

    book: Rulebook
    entries: Sequence[Mention]
    adopters: Collection[str] = ()  # designs that are to take up its catalog
    requires: Sequence[Mention] = ()  # entries that its catalog is to bring with it

    def with_rule_on(self, name: str, files: Files) -> "RuleScope":
        """This scope with a rule switched on, so that it can be read and corrected though off."""
        if name not in self.book.ruleset.amendments.keys() - self.book.ruleset.on:
            return self
        its_catalogs = (
            catalog
            for catalog in self.book.ruleset.catalogs
            if name in (amendment.id for amendment in catalog.amendments)
        )
        entries = (*self.entries, *map(entry_for_catalog, its_catalogs), *typed_rules([name]))
        return self._replace(book=checked_rulebook(select(entries, files.fork())), entries=entries)


@dataclass(frozen=True, kw_only=True)
class RuleOutcome(Outcome):
    """The outcome of writing a house rule."""

    catalog: OwnCatalog
    book: Rulebook  # the rulebook, once it has the rule
    rule: str
    addresses: tuple[str, ...]

    @property
    def amendment(self) -> Amendment:
        return self.book.ruleset.amendments[self.rule]


def own_amendment(book: Rulebook, name: str) -> Amendment:
    """The GM's house rule with this id. Refuses if there is none."""
    amendment = book.ruleset.amendments.get(name)
    if amendment is None:
        raise refusal("there is no longer such a rule", None)
    refuse_shipped(amendment.location.source.path)
    _refuse_unless_a_house_rule(book, amendment)
    return amendment


def house_rules_in(book: Rulebook) -> list[Amendment]:
    """The GM's amendments, but for the answers from Your book."""
    own = (catalog for catalog in book.ruleset.catalogs if not catalog.is_the_book)
    ids = {amendment.id for catalog in own for amendment in catalog.amendments}
    amendments = book.ruleset.amendments.values()
    return [
        amendment
        for amendment in amendments
        if amendment.id in ids and not amendment.location.source.is_shipped
    ]


def _refuse_unless_a_house_rule(book: Rulebook, amendment: Amendment) -> None:
    """Refuse an amendment that is in the record of the GM's own book, and so is no house rule."""
    if amendment.id not in (rule.id for rule in house_rules_in(book)):
        message = "that file is only for what your book says"
        raise refusal(message, None, "save a house rule with your other house rules")


@dataclass(frozen=True)
class AddRule:
    """Add a new house rule to the catalog file at `path`."""

    scope: RuleScope
    path: str
    writing: Writing
    about: RuleDescription

    def write(self, draft: Draft) -> RuleOutcome:
        catalog, writing, about = OwnCatalog(self.path, draft.folder), self.writing, self.about
        catalog_heading.begin(draft, catalog, self.scope.book)
        if not draft.has(self.path):
            draft.create(self.path, b"")
        title = about.title or writing.title
        name = free_name((about.title or writing.name or title)[:_LONGEST_ID], catalog.rule_names)
        words: RuleLines = {
            ("label",): "" if title == titled(normalized(name)) else title,
            ("summary",): about.summary or "",
        }
        table = as_table({**words, **writing.lines})
        draft.pairs(self.path).adding(("amendment", name), table)
        draft.open(TomlFile, self.path).add(("amendment", name), table, as_block=True)
        return _finish_rule(draft, self.scope, catalog, f"{catalog.id}/{name}", writing, "Added")


@dataclass(frozen=True)
class AddPiece:
    """Add a piece to a saved rule. A reason that is given for it goes after the rule's own."""

    scope: RuleScope
    rule: str
    writing: Writing
    about: RuleDescription

    def write(self, draft: Draft) -> RuleOutcome:
        summary, addition = own_amendment(self.scope.book, self.rule).summary, self.about.summary
        if addition and addition not in summary:
            about = self.about._replace(summary=_sentences(summary, addition))
        else:
            about = self.about._replace(summary=None)
        catalog = _revise_rule(draft, self.scope, self.rule, about, self.writing)
        return _finish_rule(draft, self.scope, catalog, self.rule, self.writing, "Added to")


@dataclass(frozen=True)
class CorrectPiece:
    """Rewrite one piece of a saved rule."""

    scope: RuleScope
    rule: str
    piece: RulePiece
    was: RuleLines  # what its form would write as it opens
    writing: Writing
    about: RuleDescription

    def write(self, draft: Draft) -> RuleOutcome:
        catalog = _revise_rule(draft, self.scope, self.rule, self.about, self.writing, self)
        return _finish_rule(draft, self.scope, catalog, self.rule, self.writing, "Corrected")


def _sentences(first: str, second: str) -> str:
    first = " ".join(first.split())
    return f"{first}{'.' if first[-1:].isalnum() else ''} {second}".lstrip()


def _revise_rule(
    draft: Draft,
    scope: RuleScope,
    rule: str,
    about: RuleDescription,
    writing: Writing,
    correction: CorrectPiece | None = None,
) -> OwnCatalog:
    """Write a new or corrected piece, and any new description, into a rule. Returns its catalog."""
    amendment = own_amendment(scope.book, rule)
    path, within = amendment.location.source.path, amendment.location.as_written()
    catalog = OwnCatalog(path, draft.folder)
    meaning, file = draft.pairs(path), draft.open(TomlFile, path)
    words = {"label": about.title or None, "summary": about.summary}
    for key, text in words.items():
        if text is not None and text.split() != getattr(amendment, key).split():
            meaning.removing(keys := file.spelled((*within, key)))
            if text:
                meaning.adding(keys, text)
                file.assign(keys, text)
            else:
                file.drop(keys)
    if not correction or correction.was != writing.lines:
        _refuse_where_it_gives_way(scope.book, amendment, writing.lines)
        catalog_heading.begin(draft, catalog, scope.book)
        own = [location.keys for location in correction.piece.locations] if correction else []
        writer = PieceWriter(file, meaning, amendment, own, is_saved=bool(correction))
        writer.write(writing.lines, correction.was if correction else {}, scope.book.kinds.keys())
    return catalog


def _refuse_where_it_gives_way(book: Rulebook, amendment: Amendment, lines: RuleLines) -> None:
    """Refuse lines that could have no effect, since the rule leaves that place to another."""
    written = [words_in(keys)[1:] for keys in lines]
    in_use = {*book.ruleset.on, *(catalog.id for catalog in book.ruleset.catalogs)}
    for rival in in_use.intersection(amendment.gives_way):
        for address in amendment.gives_way[rival]:
            owner, *rest = words_in((address,))
            names = () if owner in book.tables else rest[:1]
            if any(words[:1] == (owner,) and {*names} <= {*words} for words in written):
                whose = catalog_label(book, rival.partition("/")[0])
                message = f'"{amendment.label}" gives way there to a rule in {whose}'
                raise refusal(message, None, "correct that rule, or switch it off first")


def _finish_rule(
    draft: Draft, scope: RuleScope, catalog: OwnCatalog, rule: str, writing: Writing, verb: str
) -> RuleOutcome:
    """Check a rule that has been written, declare what it needs, and have designs adopt it."""

    def rulebook() -> Rulebook:
        return checked_rulebook(select([*scope.entries, catalog.entry], draft.files()))

    catalog_heading.require(draft, catalog, scope.requires)
    try:
        book = rulebook()
    except InputError as error:
        raise InputError(*(_as_typed(problem, rule) for problem in error.problems)) from None
    _refuse_unless_a_house_rule(book, book.ruleset.amendments[rule])
    if draft.changes():
        _refuse_if_amiss(book, rule)
        declare_needs(draft, catalog, rule, scope.book.ruleset, book.ruleset)
        book = rulebook()
    adopt(draft, catalog.home, scope.adopters)
    vet = None if scope.requires else functools.partial(_refuse_to_bring_more, catalog)
    message = f'{verb} the house rule "{book.ruleset.amendments[rule].label}"'
    return RuleOutcome(
        message, vet=vet, catalog=catalog, book=book, rule=rule, addresses=writing.addresses
    )


def _as_typed(problem: Problem, rule: str) -> Problem:
    """A problem in a rule that is not saved, pointing at the text and not at a line of a file."""
    at, name = problem.location, rule.partition("/")[2]
    if not at or at.source.is_shipped or at.keys[:2] != ("amendment", name):
        return problem
    text = TomlFile(at.source.path, at.source.text.encode()).get(at.keys)
    if problem.on_key or not isinstance(text, str):
        return problem._replace(location=None)
    return problem._replace(location=Location.typed("your rule", text))


def _refuse_if_amiss(book: Rulebook, rule: str) -> None:
    """Refuse a rule that has no effect, or that makes a table's bands cross."""
    amendment = book.ruleset.amendments[rule]
    problems = (
        *without_effect(book, amendment.origin.catalog),
        *bands_crossed(book, amendment.origin.catalog),
    )
    refuse_any(
        problem._replace(level="error")
        for problem in problems
        if problem.location and problem.location.is_in(amendment.location)
    )


def _refuse_to_bring_more(catalog: OwnCatalog, design: str, before: Built, after: Built) -> None:
    """Refuse if a design that already uses the catalog would gain more than the rule."""
    old, new = (built.model.graph.book.ruleset for built in (before, after))
    old_ids = {other.id for other in old.catalogs}
    gained = [
        other.label for other in new.catalogs if other.definitions and other.id not in old_ids
    ]
    switched_on = (new.amendments[name] for name in new.in_order(new.on - old.on))
    gained += [f'"{other.label}"' for other in switched_on if not catalog.holds(other)]
    if gained and catalog.id in old_ids:
        message = f"this rule would bring {listing(gained)} into {design}"
        raise refusal(message, None, "save in another file")
