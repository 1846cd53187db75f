"""Switching a saved house rule off or on, and removing it or a piece of it."""

from contextlib import suppress
from dataclasses import dataclass

from wainwright.rules.checking import Rulebook
from wainwright.rules.definitions import Amendment, Ruleset
from wainwright.rules.reading import as_list, read_toml
from wainwright.rules.selection import select
from wainwright.rules.sources import InputError, find, identity, joined, normalized, refusal
from wainwright.tools.editing.campaign.campaigns import Campaign
from wainwright.tools.editing.campaign.entries import pick_in
from wainwright.tools.editing.campaign.own_catalogs import OwnCatalog
from wainwright.tools.editing.drafts.design_file import DesignFile
from wainwright.tools.editing.drafts.draft import Draft
from wainwright.tools.editing.drafts.toml_file import TomlFile
from wainwright.tools.editing.intentions.house_rules import RulePiece, RuleScope, own_amendment
from wainwright.tools.editing.intentions.intention import Outcome
from wainwright.tools.editing.intentions.requirements import declare_needs

_ONLY_ABOUT_IT = {"label", "summary", "only_with", "needs", "page", "note", "optional"}


def _refuse_if_built_on(ruleset: Ruleset, amendment: Amendment, among: frozenset[str]) -> None:
    users = ruleset.in_order(ruleset.with_dependents([amendment.id]) & among - {amendment.id})
    if users:
        titles = joined([f'"{ruleset.amendments[user].label}"' for user in users])
        verb = "use" if users[1:] else "uses"
        raise refusal(f"{titles} {verb} what this rule adds", None, "see to that first")


def _drop_picks(draft: Draft, ruleset: Ruleset, amendment: Amendment) -> None:
    """Take a rule out of the `requires` of each catalog that picks it, as an import has them do."""
    [home] = (catalog for catalog in ruleset.catalogs if catalog.id == amendment.origin.catalog)
    campaign, wanted = Campaign(draft.folder), (identity(home.path), amendment.id.partition("/")[2])
    for path in campaign.own_catalogs():
        with suppress(InputError):  # it builds nothing as it is
            holder = campaign.read(path)
            kept = [entry.name for entry in holder.requires if pick_in(entry) != wanted]
            if kept and len(kept) < len(holder.requires):
                heading, keys = holder.location.source.path, ("catalog", "requires")
                draft.pairs(heading).removing(keys).adding(keys, kept)
                draft.open(TomlFile, heading).assign(keys, kept)


@dataclass(frozen=True)
class SwitchRule:
    """Switch a house rule on or off, for every design that does not name it.

    A rule that is off is what a catalog calls optional.
    """

    book: Rulebook
    rule: str
    on: bool

    def write(self, draft: Draft) -> Outcome:
        amendment, ruleset = own_amendment(self.book, self.rule), self.book.ruleset
        path = amendment.location.source.path
        meaning, file = draft.pairs(path), draft.open(TomlFile, path)
        keys = file.spelled(amendment.location.at("optional").keys)
        if self.on and amendment.optional:
            meaning.removing(keys)
            file.drop(keys)
        elif not (self.on or amendment.optional):
            usual = frozenset(
                name for name, other in ruleset.amendments.items() if not other.optional
            )
            _refuse_if_built_on(ruleset, amendment, usual)
            meaning.removing(keys).adding(keys, True)
            file.assign(keys, True)
            _drop_picks(draft, ruleset, amendment)
        return Outcome(f'Switched {"on" if self.on else "off"} the house rule "{amendment.label}"')


@dataclass(frozen=True)
class RemoveRule:
    """Remove a house rule, with every entry in a design's rules that switches it."""

    book: Rulebook
    rule: str

    def write(self, draft: Draft) -> Outcome:
        amendment, ruleset = own_amendment(self.book, self.rule), self.book.ruleset
        _refuse_if_built_on(ruleset, amendment, frozenset(ruleset.amendments))
        path, keys = amendment.location.source.path, amendment.location.as_written()
        draft.pairs(path).removing(keys)
        draft.open(TomlFile, path).take_out(keys, ())
        _drop_picks(draft, ruleset, amendment)
        for design in draft.folder.designs:
            with suppress(InputError):  # it builds nothing as it is
                data = read_toml(design, draft.folder.files.read(design))[0]
                self._drop_switches(draft, design, as_list(data.get(find("rules", data) or "", [])))
        return Outcome(f'Removed the house rule "{amendment.label}"')

    def _drop_switches(self, draft: Draft, design: str, entries: list[str]) -> None:
        kept = [entry for entry in entries if str(entry).strip().lstrip("+-").lower() != self.rule]
        if kept == entries:
            return
        if kept and entries[0].startswith(("+", "-")) and not kept[0].startswith(("+", "-")):
            kept[0] = f"+{kept[0]}"  # or it would no longer add to what it inherits
        meaning, file = draft.pairs(design), draft.open(DesignFile, design)
        meaning.removing(file.spelled(("rules",))).adding(("rules",), kept)
        if kept:
            file.set_key((), "rules", kept)
        else:
            file.unset_key((), "rules")


@dataclass(frozen=True)
class RemovePiece:
    """Remove one piece of a house rule. A rule that is left with nothing to do goes too."""

    scope: RuleScope
    rule: str
    piece: RulePiece

    def write(self, draft: Draft) -> Outcome:
        amendment, trial = own_amendment(self.scope.book, self.rule), draft.fork()
        if set(map(normalized, self._take_out(trial, amendment))) <= _ONLY_ABOUT_IT:
            return RemoveRule(self.scope.book, self.rule).write(draft)
        self._take_out(draft, amendment)
        if amendment.only_with:
            catalog = OwnCatalog(amendment.location.source.path, draft.folder)
            after = select([*self.scope.entries, catalog.entry], draft.files())
            declare_needs(draft, catalog, self.rule, self.scope.book.ruleset, after)
        return Outcome(f'Took "{self.piece.title}" out of the house rule "{amendment.label}"')

    def _take_out(self, draft: Draft, amendment: Amendment) -> list[str]:
        """Remove the piece's lines. Returns the keys that the rule is left with."""
        path, within = amendment.location.source.path, amendment.location.as_written()
        meaning, file = draft.pairs(path), draft.open(TomlFile, path)
        for location in reversed([self.piece.whole] if self.piece.whole else self.piece.locations):
            meaning.removing(keys := file.spelled(location.keys))
            if file.has(keys):
                file.take_out(keys, within)
        return [*file.get(within)]
