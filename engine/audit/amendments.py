"""What amendments do to the rules themselves, with no design in sight."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from wainwright.engine.audit.history import Version, expanded_text, history_of, stacked_texts
from wainwright.engine.audit.trace import tidy
from wainwright.rules.algebra.reasoning import mean_the_same
from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.definitions.actions import RuleAction
from wainwright.rules.definitions.catalogs import Amendment
from wainwright.rules.definitions.records import Formula
from wainwright.rules.reading.additions import added_addresses
from wainwright.rules.selection.needs import with_every_amendment
from wainwright.rules.selection.switching import Switchboard
from wainwright.rules.sources.names import normalized
from wainwright.rules.sources.words import in_american

_CONDITIONS = ("when", "min", "max", "optional", "level", "message")


class RuleChange(NamedTuple):
    """One thing that an amendment does to one address, with the formula before and after."""

    action: RuleAction
    address: str
    old: str = ""
    new: str = ""


class Listing(NamedTuple):
    """An amendment as `wain rules` lists it."""

    amendment: Amendment
    on: bool
    needs: list[str]
    changes: list[RuleChange]
    book: Rulebook  # one in which the amendment is on

    def matches(self, word: str) -> bool:
        """Whether `word` is in the amendment's text or addresses, or is its page: `22`, `p.22`."""
        amendment, origin = self.amendment, self.amendment.origin
        page = word.lower().removeprefix("p").lstrip(". ")
        if page[:1].isdigit() and page.rstrip("abc").isdigit():
            pages = re.findall(r"\d+[a-c]?", origin.page)
            return page in pages or (page.isdigit() and f"{page}a" in pages)
        texts = [amendment.id, amendment.label, amendment.summary, origin.note, origin.ruling]
        texts += [change.address for change in self.changes]
        typed, text = normalized(word.strip("\"'")), normalized(" ".join(texts))
        return typed in text or in_american(typed) in text


def listings(book: Rulebook, words: Iterable[str] = ()) -> list[Listing]:
    """The listings of the amendments that match all the words."""
    ruleset = book.ruleset
    words = [word for word in " ".join(words).split() if word.lower() not in ("p", "p.", "page")]
    matching = []
    for name, amendment in ruleset.amendments.items():
        if not (ruleset.is_listed(amendment) or {"instead", name}.intersection(words)):
            continue
        source = book if name in ruleset.on else _with_it_on(book, name)
        needs = ruleset.in_order(ruleset.needs.get(name, ()))
        changes = list(_changes(amendment, source))
        listing = Listing(amendment, name in ruleset.on, needs, changes, source)
        if all(map(listing.matches, words)):
            matching.append(listing)
    return matching


def _with_it_on(book: Rulebook, name: str) -> Rulebook:
    if not book.ruleset.amendments[name].optional:
        return with_every_amendment(book.ruleset.catalogs)
    board = Switchboard(book.ruleset)
    board.switch_on(name)
    return Rulebook(replace(book.ruleset, on=frozenset(board.on)))


def _changes(amendment: Amendment, book: Rulebook) -> Iterator[RuleChange]:
    for action, address, *_ in book.touches.get(amendment.id, ()):
        history = history_of(book, address)
        own = [n for n, version in enumerate(history) if version.origin.amendment == amendment.id]
        if own and own[-1]:
            yield RuleChange(
                action,
                address,
                history[own[-1] - 1].text or "an input",
                history[own[-1]].text or "an input",
            )
        else:
            yield RuleChange(action, address)
    for address in added_addresses(amendment):
        history = history_of(book, address)
        yield RuleChange(RuleAction.ADD, address, "", history[0].text if history else "")


class RuleDifference(NamedTuple):
    """An address that some rulesets do not agree on."""

    address: str
    texts: list[str | None]  # for each ruleset; None where it has no such address
    amendments: list[str]


class _FormulaVersion(NamedTuple):
    text: str  # for want of a history with a formula
    amendments: list[str]
    history: list[Version] = []  # noqa: RUF012 - it is never changed

    @property
    def texts(self) -> list[str]:
        return stacked_texts(self.history) or [self.text]


def _agree(versions: list[_FormulaVersion | None]) -> bool:
    first, *rest = versions
    if first is None:
        return False
    is_wording = any(version.formula and version.formula.is_template for version in first.history)
    return all(
        formula_version
        and (
            first.texts == formula_version.texts
            if is_wording
            else mean_the_same(first.texts, formula_version.texts)
        )
        for formula_version in rest
    )


def differences(books: list[Rulebook], words: Sequence[str] = ()) -> list[RuleDifference]:
    """Every address that does not say the same in all the rulebooks."""
    formulas_by_book = [dict(_formulas_by_address(book)) for book in books]
    rule_differences = []
    for address in dict.fromkeys(address for formulas in formulas_by_book for address in formulas):
        versions = [formulas.get(address) for formulas in formulas_by_book]
        owners = {address.partition(".")[0], address.partition(" ")[0]} - {address}
        # A kind, table or member that some lack is one difference, not one for each of its parts.
        all_have_owners = all(formulas.keys() >= owners for formulas in formulas_by_book)
        if all_have_owners and not _agree(versions):
            amenders = [set(version.amendments) if version else set() for version in versions]
            texts = [
                version and (expanded_text(version.history) or version.text) for version in versions
            ]
            involved = set.union(*amenders) - set.intersection(*amenders) - {""}
            rule_differences.append(RuleDifference(address, texts, sorted(involved)))
    return [
        rule_difference
        for rule_difference in rule_differences
        if all(
            normalized(word)
            in normalized(" ".join([rule_difference.address, *rule_difference.amendments]))
            for word in words
        )
    ]


def _formulas_by_address(book: Rulebook) -> Iterator[tuple[str, _FormulaVersion]]:
    """Each kind, table, member, condition and cell of a rulebook, with what it says."""
    addresses = []
    for name, kind in book.kinds.items():
        yield name, _FormulaVersion("a kind", [kind.origin.amendment])
        own = [
            member
            for member in kind.members.values()
            if any(entry.kind == name for entry in member.entries)
        ]
        addresses += [f"{name}.{member.name}" for member in own]
        for member, key in itertools.product(own, _CONDITIONS):
            if entries := [
                entry for entry in member.entries if key in entry.keys and entry.kind == name
            ]:
                value = entries[-1].keys.get(key)
                text = tidy(value.text) if isinstance(value, Formula) else str(value).lower()
                yield (
                    f"{name}.{member.name} ({key})",
                    _FormulaVersion(text, [entry.origin.amendment for entry in entries]),
                )
    for name, table in book.tables.items():
        yield name, _FormulaVersion("a table", [table.origin.amendment])
        addresses += [f"{name}.{row}.{column}" for row in table.rows for column in table.columns]
    for address in addresses:
        owner = address.partition(".")[0]
        history = [
            version
            for version in history_of(book, address)
            if version.address.partition(".")[0] == owner
        ]
        yield (
            address,
            _FormulaVersion("an input", [version.origin.amendment for version in history], history),
        )
