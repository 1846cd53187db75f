"""Changing the list of rules that a design names."""

import os
from collections.abc import Iterable

from flask import Blueprint

from wainwright.engine.loading.request import typed_rules
from wainwright.rules.definitions.records import Mention
from wainwright.rules.selection.select import catalogs_named, select
from wainwright.rules.sources import shipped
from wainwright.rules.sources.names import listing
from wainwright.rules.sources.problems import InputError, refusal
from wainwright.tools.editing.catalogs import entry_from
from wainwright.tools.editing.folders import has_heading
from wainwright.tools.workbench.context import design, field, workspace
from wainwright.tools.workbench.edits import Edit, edit

routes = Blueprint("rule_lists", __name__, url_prefix="/variants")


def as_entries(rules: Iterable[Mention]) -> list[str]:
    return [entry_from(os.path.dirname(design().path), entry) for entry in rules]


def own_entries() -> list[str] | None:
    """None if the design's file cannot be read so far."""
    try:
        return as_entries(design().file().as_read(workspace().files()).rules)
    except InputError:
        return None


def own_catalogs() -> list[str]:
    """The GM's catalogs, each a file or a folder, as entries of this design."""
    folder = workspace().contents()
    headed = [path for path in folder.catalogs if has_heading(path, folder.files)]
    return as_entries(typed_rules(list(dict.fromkeys(map(folder.catalog_of, headed)))))


def with_rules(entries: list[str]) -> Edit:
    file = design().file()
    file.set_input("rules", entries)
    return Edit(file.changes())


def _added(entries: list[str], entry: str) -> list[str]:
    """The GM's own catalogs stay last, so that they have the last word."""
    is_shipped = not entry.startswith("-") and entry.partition("/")[0] in shipped.catalogs()
    at = next(
        (n for n, each in enumerate(entries) if is_shipped and shipped.is_path(each)), len(entries)
    )
    return [*entries[:at], entry, *entries[at:]]


@edit(routes, "/switch")
def switch() -> Edit:
    name, on = field("id"), bool(field("on"))
    entries = [each for each in own_entries() or () if each.lstrip("-") != name]

    def is_on(listed: list[str]) -> bool | None:
        try:
            return name in select(design().rules_typed(listed), workspace().files()).on
        except InputError:
            return None

    if is_on(entries) != on:
        entry = name if on else f"-{name}"
        placed = _added(entries, entry)
        entries = placed if is_on(placed) == on else [*entries, entry]
    return with_rules(entries)


def _refuse_if_required(dropped: str, entries: list[str]) -> None:
    """Taking it off the list would then change nothing."""
    [entry], files = design().rules_typed([dropped]), workspace().files()
    users = [
        other
        for other in entries
        for catalog in catalogs_named(design().rules_typed([other]), files)
        if entry.name in (catalog.id, catalog.path) and not other.startswith(f"{dropped}/")
    ]
    if users:
        fix = "drop that first, or switch its amendments off below"
        raise refusal(f'"{dropped}" is required by {listing(users)}', None, fix)


def _required_by(dropped: str) -> list[str]:
    """What the last catalog stood on takes its place."""
    *bases, _ = catalogs_named(design().rules_typed([dropped]), workspace().files()) or [None]
    return [each.id for each in bases[-1:] if each and each.location.source.is_shipped]


@edit(routes, "/catalogs")
def catalogs() -> Edit:
    entries = [each for each in own_entries() or () if each != field("drop")]
    if field("drop"):
        _refuse_if_required(field("drop"), entries)
        entries = entries or _required_by(field("drop"))
    is_new = field("add") and field("add") not in entries
    return with_rules(_added(entries, field("add")) if is_new else entries)
