"""The variants view: amendments as switches, rulesets side by side, and sweeps."""

import os
from dataclasses import replace
from typing import Any

from flask import Blueprint

from wainwright.engine import library
from wainwright.engine.audit.blame import may_matter
from wainwright.engine.audit.compare import compare
from wainwright.engine.model import Model
from wainwright.engine.request import Choice, Request, typed_rules
from wainwright.engine.search.grid import Grid
from wainwright.rules import shipped
from wainwright.rules.definitions import Amendment, Catalog
from wainwright.rules.names import listing, natural_order
from wainwright.rules.problems import InputError, refusal
from wainwright.rules.records import Mention
from wainwright.rules.ruleset import Ruleset
from wainwright.rules.selection import select
from wainwright.rules.switching import Switchboard
from wainwright.tools.editing.catalogs import entry_from
from wainwright.tools.editing.designs import DesignFile
from wainwright.tools.formats import comparisons, sweeps
from wainwright.tools.workbench.context import design, field, go_to, html, is_metric, update
from wainwright.tools.workbench.effects import effects

routes = Blueprint("variants", __name__, url_prefix="/variants")

_MOST_POINTS = 100_000


def _on_offer(ruleset: Ruleset) -> list[Catalog]:
    """The shipped catalogs that are not loaded, but could be with no new base."""
    loaded = {catalog.id for catalog in ruleset.catalogs}
    return [
        catalog
        for catalog in library.shipped_catalogs(design().workspace.files())
        if catalog.id not in loaded and catalog.requires and _bases(catalog) <= loaded
    ]


def _bases(catalog: Catalog) -> set[str]:
    required = select(typed_rules([catalog.id]), design().workspace.files())
    return {name for name, others in required.requires.items() if not others}


def _with_offers(ruleset: Ruleset) -> Ruleset:
    """The same amendments on, with those of the catalogs on offer known but off."""
    own = [catalog.path for catalog in ruleset.catalogs]
    offered = [catalog.path for catalog in _on_offer(ruleset) if not catalog.definitions]
    at = next(
        (n for n, c in enumerate(ruleset.catalogs) if c.id not in shipped.catalogs()), len(own)
    )
    paths = [*own[:at], *offered, *own[at:]]
    return replace(select(typed_rules(paths), design().workspace.files()), on=ruleset.on)


def _by_page(catalog: Catalog) -> list[Amendment]:
    return sorted(
        catalog.amendments,
        key=lambda each: (
            not each.origin.page,
            natural_order(each.origin.page.removeprefix("c. ")),
        ),
    )


def _entries(graph_rules: tuple[Mention, ...]) -> list[str]:
    return [entry_from(os.path.dirname(design().path), entry) for entry in graph_rules]


@routes.get("")
def page() -> str:
    built = design().built()
    graph = built.model.graph
    ruleset, entries = graph.book.ruleset, _entries(graph.design.rules)
    loaded = {catalog.path for catalog in ruleset.catalogs}
    workspace = design().workspace
    own = [workspace.path(name) for name in workspace.contents()[1]]
    offers = [catalog.id for catalog in _on_offer(ruleset)]
    offers += _entries(tuple(typed_rules([path for path in own if path not in loaded])))
    return html(
        "variants.html",
        ruleset=_with_offers(ruleset),
        by_page=_by_page,
        entries=entries,
        offers=offers,
        notices=ruleset.notices,
        inputs=[path for path, sort in built.given_inputs().items() if sort != "part"],
        headlines=built.result.headlines(),
    )


@routes.get("/effects")
def switch_effects() -> dict[str, Any]:
    """For a few amendments at a time, so that the page stays quick to answer."""
    built = design().last_built()
    ruleset = _with_offers(built.model.graph.book.ruleset)
    regions = {}
    for name in ruleset.in_order(field("ids").split(",")):
        board = Switchboard(ruleset)
        board.switch_off([name]) if name in ruleset.on else board.switch_on(name)
        found, reason = [], ""
        if any(
            may_matter(ruleset.amendments[each], built.model.graph)
            for each in board.on ^ ruleset.on
        ):
            outcome = design().bench().under(ruleset, frozenset(board.on))
            reason = outcome.reason
            if outcome.result is not None:
                reason = next((failure.message for failure in outcome.result.failures()), "")
                found = effects(built.result, outcome.result, is_metric())
        if (ruleset.on - board.on) & built.model.graph.needed:
            found, reason = [], "the design uses what it adds"
        regions[f"effect-{name}"] = html(
            "effect.html",
            effects=found,
            reason=reason,
            is_on=name in ruleset.on,
            also=board.notices(),
        )
    return {"regions": regions}


def _save_rules(file: DesignFile, entries: list[str]) -> dict[str, Any]:
    file.set_input("rules", entries)
    design().commit(file)
    return go_to()


def _added(entries: list[str], entry: str) -> list[str]:
    """The GM's own catalogs stay last, so that they have the last word."""
    is_shipped = not entry.startswith("-") and entry.partition("/")[0] in shipped.catalogs()
    at = next(
        (n for n, each in enumerate(entries) if is_shipped and shipped.is_path(each)), len(entries)
    )
    return [*entries[:at], entry, *entries[at:]]


@routes.post("/switch")
def switch() -> dict[str, Any]:
    file, name, on = design().for_editing(field("stamp")), field("id"), bool(field("on"))
    entries = [
        e for e in _entries(design().last_built().model.graph.design.rules) if e.lstrip("-") != name
    ]

    def is_on(listed: list[str]) -> bool | None:
        try:
            return (
                name
                in select(design().rules_typed(",".join(listed)), design().workspace.files()).on
            )
        except InputError:
            return None

    if is_on(entries) != on:
        entry = name if on else f"-{name}"
        entries = (
            _added(entries, entry) if is_on(_added(entries, entry)) == on else [*entries, entry]
        )
    return _save_rules(file, entries)


def _refuse_if_required(dropped: str, entries: list[str]) -> None:
    """Taking it off the list would then change nothing."""
    left = select(design().rules_typed(",".join(entries)), design().workspace.files())
    [entry] = design().rules_typed(dropped)
    names = {each.id for each in left.catalogs if entry.name in (each.id, each.path)}
    if users := [name for name, required in left.requires.items() if names & required]:
        fix = "drop that first, or switch its amendments off below"
        raise refusal(f'"{dropped}" is required by {listing(users)}', None, fix)


@routes.post("/catalogs")
def catalogs() -> dict[str, Any]:
    file = design().for_editing(field("stamp"))
    entries = [
        e for e in _entries(design().last_built().model.graph.design.rules) if e != field("drop")
    ]
    if field("drop"):
        _refuse_if_required(field("drop"), entries)
    return _save_rules(file, _added(entries, field("add")) if field("add") else entries)


@routes.post("/compare")
def side_by_side() -> dict[str, Any]:
    lists = [text for text in map(field, ("first", "second", "third")) if text]
    if len(lists) < 2:
        raise refusal("give at least two rulesets", None)
    requests = [
        Request(design().path, Choice.listing(design().rules_typed(text))) for text in lists
    ]
    report = comparisons.Report(lists, [compare(requests, design().workspace.files())], is_metric())
    return update(comparison=html("side_by_side.html", report=report))


@routes.post("/sweep")
def sweep() -> dict[str, Any]:
    model: Model = design().last_built().model
    varied = [f"{field(f'vary{n}')}={field(f'range{n}')}" for n in (1, 2) if field(f"vary{n}")]
    if not varied:
        raise refusal("choose an input to vary", None)
    grid = Grid([model], varied, [path for path in map(field, ("show1", "show2")) if path], 25)
    if grid.size > _MOST_POINTS:
        raise refusal(
            f"a chart takes at most {_MOST_POINTS:,} points", None, "for more, use wain sweep"
        )
    report = sweeps.SweepReport(
        model.compiled.name, [], grid.slots, grid.varied, grid.size, is_metric()
    )
    return update(
        chart=html(
            "chart.html", **sweeps.drawn(report, (points for _, points in grid.chunks(False)))
        )
    )
