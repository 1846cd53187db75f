"""The campaign's designs: their list, what can be done to a whole one, and their papers."""

import math
import time
from typing import Any

from flask import Blueprint, Response

from wainwright.engine.sheets import sheet_of
from wainwright.rules.browsing import Topic, search_among
from wainwright.rules.definitions import Origin
from wainwright.rules.sources import natural_order, refusal
from wainwright.tools.editing.intentions import library
from wainwright.tools.editing.intentions.intention import Outcome
from wainwright.tools.formats import fleets
from wainwright.tools.formats.renderers import rendered, renderers
from wainwright.tools.workbench.context import field, first_page, html, is_metric, workspace
from wainwright.tools.workbench.downloads import download, printable
from wainwright.tools.workbench.edits import Action, edit
from wainwright.tools.workbench.rules_in_view import rules_in_view

routes = Blueprint("library", __name__, url_prefix="/library")
_COLUMNS = 6
_WAIT = 0.5  # seconds of building, after which the list is shown as far as it goes


def _entry(path: str, for_players: bool = False) -> fleets.FleetEntry | None:
    if built := workspace().built(path):
        sheet = sheet_of(built.result, is_metric(), for_players=for_players)
        return fleets.entry_of(workspace().name(path), built.result, sheet, is_metric())
    return None


def _in_order(entries: list[fleets.FleetEntry]) -> list[fleets.FleetEntry]:
    label, is_down = field("sort"), bool(field("down"))
    by_name = sorted(entries, key=lambda entry: natural_order(entry.sheet.name.casefold()))
    if label == "Standing":
        return sorted(by_name, key=lambda entry: entry.standing, reverse=is_down)
    if label in ("", "Name"):
        return by_name[::-1] if is_down else by_name

    def size(entry: fleets.FleetEntry) -> float:
        """The sort key. Designs that lack the figure come last, in either direction."""
        figure = entry.figures.get(label)
        return (-figure.size if is_down else figure.size) if figure else math.inf

    return sorted(by_name, key=size)


def _entries_so_far() -> dict[str, fleets.FleetEntry | None]:
    """The entry of each design that has been tried, by its path; None if it does not build."""
    key = workspace().campaign.stamp, is_metric()
    entries: dict[str, fleets.FleetEntry | None] = workspace().cached("library", key, dict)
    return entries


@routes.get("")
def listing() -> str:
    designs, entries = workspace().contents().designs, _entries_so_far()
    pages: dict[str, str] = workspace().cached("first pages", workspace().campaign.stamp, dict)
    until = time.monotonic() + _WAIT
    for path in (design for design in designs if design not in entries):
        entries[path], pages[workspace().name(path)] = _entry(path), first_page(path)
        if time.monotonic() > until:
            break
    return html(
        "library.html",
        tables=fleets.stat_tables(
            _in_order([entry for entry in entries.values() if entry]), _COLUMNS
        ),
        pages=pages,
        unbuilt=[workspace().name(path) for path, entry in entries.items() if entry is None],
        waiting=[workspace().name(path) for path in designs if path not in entries],
        sort=field("sort") or "Name",
        is_down=bool(field("down")),
    )


@routes.get("/search")
def search() -> dict[str, list[str]]:
    """The files of the designs that the words find, by name, file, kind or standing."""
    entries, listed = _entries_so_far(), []
    for path in workspace().contents().designs:
        file, entry = workspace().name(path), entries.get(path)
        words = (entry.sheet.name, entry.sheet.kind, entry.standing) if entry else ()
        listed.append(Topic(file, "design", file, Origin(), aliases=words))
    best = search_among(rules_in_view().book, field("q"), listed)
    return {"keys": [topic.address for topic in best]}


@edit(routes, "/act")
def act() -> Action[Any]:
    if field("action") not in library.ACTIONS:
        raise refusal("now choose Copy, Make a variant or Rename", None)
    intention = library.ACTIONS[field("action")](workspace().path(field("design")), field("title"))

    def page_of(outcome: Outcome) -> str:
        return first_page(outcome.design)

    return Action(intention, next_page=page_of if field("action") in ("copy", "variant") else None)


@routes.get("/papers")
def papers() -> Response:
    designs, for_players = workspace().contents().designs, bool(field("player"))
    by_path = {path: _entry(path, for_players) for path in designs}
    if unbuilt := [workspace().title(path) for path, entry in by_path.items() if entry is None]:
        raise refusal(f"{unbuilt[0]} does not build", None, "open it and mend it first")
    format_name = field("as") if field("as") in renderers() else ""
    entries = _in_order([entry for entry in by_path.values() if entry])
    text = rendered(fleets.report_of(entries, bool(field("booklet"))), format_name or "html")
    return download(text, "designs", format_name) if format_name else printable(text)
