"""Changing a list of rules: a design's own, or what the campaign's house rules require."""

import os
from collections.abc import Iterable

from flask import Blueprint

from wainwright.rules.definitions.records import Mention
from wainwright.rules.selection.select import catalogs_named, select
from wainwright.rules.sources import shipped
from wainwright.rules.sources.names import listing
from wainwright.rules.sources.problems import InputError, refusal
from wainwright.tools.editing.campaigns import Campaign
from wainwright.tools.editing.catalogs import entries_in, entry_for, entry_from
from wainwright.tools.editing.house_rules import RuleDraft
from wainwright.tools.editing.saving import Changes
from wainwright.tools.workbench.context import design, field, workspace
from wainwright.tools.workbench.edits import Edit, edit
from wainwright.tools.workbench.rule_cards import switch_own_rule
from wainwright.tools.workbench.views import View, view

routes = Blueprint("rule_lists", __name__, url_prefix="/variants")


class DesignsList:
    def __init__(self, path: str) -> None:
        self._path = path
        self._home = os.path.dirname(path)

    def as_entries(self, rules: Iterable[Mention]) -> list[str]:
        return [entry_from(self._home, entry) for entry in rules]

    def mentions(self, entries: list[str]) -> list[Mention]:
        return entries_in(self._home, entries)

    def in_effect(self, entries: list[str]) -> list[Mention]:
        return self.mentions(entries)

    def own_catalogs(self) -> list[str]:
        others = (
            each for each in Campaign(workspace().contents()).own_catalogs() if each != self._path
        )
        return self.as_entries(map(entry_for, others))

    def entries(self) -> list[str]:
        return self.as_entries(design().file().as_read(workspace().files()).rules)

    def saying(self, entries: list[str]) -> Changes:
        file = design().file()
        file.set_input("rules", entries)
        return file.changes()


class CampaignsList(DesignsList):
    """What it names comes into every design that uses the house rules."""

    def __init__(self, seen: View) -> None:
        super().__init__(seen.house_rules)
        self._seen = seen
        self._catalog = seen.campaign.read(self._path) if os.path.lexists(self._path) else None
        self._home = self._catalog.location.source.folder if self._catalog else self._home

    def in_effect(self, entries: list[str]) -> list[Mention]:
        own = entry_for(self._path).name
        return [*(each for each in self._seen.entries if each.name != own), *self.mentions(entries)]

    def entries(self) -> list[str]:
        if self._catalog:
            return self.as_entries(self._catalog.requires)
        book = self._seen.book.ruleset.catalogs[0]
        return (
            [book.id]
            if book.location.source.is_shipped
            else self.as_entries([entry_for(book.path)])
        )

    def saying(self, entries: list[str]) -> Changes:
        """A campaign that had no house rules takes them up at once, or nothing would change."""
        seen = self._seen
        draft = RuleDraft(
            self._catalog.location.source.path if self._catalog else self._path,
            seen.campaign.folder,
        )
        draft.begin(seen.book)
        draft.require_only(entries)
        return seen.campaign.adoption(
            self._path, [] if self._catalog else seen.fleet, draft.changes()
        )


def rule_list(seen: View | None = None) -> DesignsList:
    return DesignsList(design().path) if field("file") else CampaignsList(seen or view())


def _added(entries: list[str], entry: str) -> list[str]:
    """The GM's own catalogs stay last, so that they have the last word."""
    is_shipped = not entry.startswith("-") and entry.partition("/")[0] in shipped.catalogs()
    at = next(
        (n for n, each in enumerate(entries) if is_shipped and shipped.is_path(each)), len(entries)
    )
    return [*entries[:at], entry, *entries[at:]]


@edit(routes, "/switch")
def switch() -> Edit:
    name, on, listed = field("id"), bool(field("on")), rule_list()
    if not field("file") and name.partition("/")[0] not in shipped.catalogs():
        return switch_own_rule()
    entries = [each for each in listed.entries() if each.lstrip("-") != name]

    def is_on(some: list[str]) -> bool | None:
        try:
            return name in select(listed.in_effect(some), workspace().files()).on
        except InputError:
            return None

    if is_on(entries) != on:
        entry = name if on else f"-{name}"
        placed = _added(entries, entry)
        entries = placed if is_on(placed) == on else [*entries, entry]
    return Edit(listed.saying(entries), tells_effects=True)


def _refuse_if_required(listed: DesignsList, dropped: str, entries: list[str]) -> None:
    """Taking it off the list would then change nothing."""
    [entry], files = listed.mentions([dropped]), workspace().files()
    users = [
        other
        for other in entries
        for catalog in catalogs_named(listed.mentions([other]), files)
        if entry.name in (catalog.id, catalog.path) and not other.startswith(f"{dropped}/")
    ]
    if users:
        fix = "drop that first, or switch its amendments off below"
        raise refusal(f'"{dropped}" is required by {listing(users)}', None, fix)


def _required_by(listed: DesignsList, dropped: str) -> list[str]:
    """What the last catalog stood on takes its place."""
    *bases, _ = catalogs_named(listed.mentions([dropped]), workspace().files()) or [None]
    return [each.id for each in bases[-1:] if each and each.location.source.is_shipped]


@edit(routes, "/catalogs")
def catalogs() -> Edit:
    listed, dropped = rule_list(), field("drop")
    entries = [each for each in listed.entries() if each != dropped]
    if dropped:
        _refuse_if_required(listed, dropped, entries)
        entries = entries or _required_by(listed, dropped)
    if not (entries or field("file")):
        raise refusal("house rules must stand on some book", None)
    is_new = field("add") and field("add") not in entries
    entries = _added(entries, field("add")) if is_new else entries
    return Edit(listed.saying(entries), tells_effects=True)
