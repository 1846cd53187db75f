"""The variants view: amendments as switches, rulesets side by side, and sweeps."""

from dataclasses import replace
from typing import Any

from flask import Blueprint

from wainwright.engine.audit.compare import compare
from wainwright.engine.audit.switches import switched
from wainwright.engine.audit.walks import may_show
from wainwright.engine.caching.rulebooks import rulebooks_of
from wainwright.engine.loading.evaluator import Evaluator
from wainwright.engine.loading.request import Request, RulesWanted, typed_rules
from wainwright.engine.search.grid import Grid
from wainwright.rules.definitions.catalogs import Amendment, Catalog
from wainwright.rules.selection.switching import Switchboard
from wainwright.rules.sources.names import natural_order
from wainwright.rules.sources.problems import InputError, refusal, refuse_any
from wainwright.rules.sources.readings import as_question
from wainwright.rules.sources.words import gist
from wainwright.tools.formats import comparisons, sweeps
from wainwright.tools.formats.effects import effects
from wainwright.tools.workbench.context import design, field, html, is_metric, regions, workspace
from wainwright.tools.workbench.offers import Offers
from wainwright.tools.workbench.rule_lists import as_entries, own_catalogs

routes = Blueprint("variants", __name__, url_prefix="/variants")

_MOST_POINTS = 100_000


def _by_page(catalog: Catalog) -> list[Amendment]:
    return sorted(
        catalog.amendments,
        key=lambda each: (
            not each.origin.page,
            natural_order(each.origin.page.removeprefix("c. ")),
        ),
    )


def _titles(offers: Offers, entries: list[str]) -> dict[str, str]:
    """Of those entries that name a shipped catalog, or an amendment."""
    found = {each.id: each.label for each in (*offers.ruleset.catalogs, *offers.catalogs)}
    for name, each in offers.ruleset.amendments.items():
        found |= {name: each.label, f"-{name}": f"Without: {each.label}"}
    return {entry: found[entry] for entry in entries if entry in found}


@routes.get("")
def page() -> str:
    reading = design().now()
    built = reading.required()
    graph = built.model.graph
    ruleset, entries = graph.book.ruleset, as_entries(graph.design.rules)
    loaded = as_entries(typed_rules([catalog.path for catalog in ruleset.catalogs]))
    offers = [catalog.id for catalog in reading.offers.catalogs]
    offers += [entry for entry in own_catalogs() if entry not in loaded]
    return html(
        "variants.html",
        ruleset=reading.offers.ruleset,
        by_page=_by_page,
        entries=entries,
        switches=[each for each in entries if each.lstrip("-") in ruleset.amendments],
        offers=offers,
        notices=ruleset.notices,
        titles=_titles(reading.offers, [*entries, *offers]),
        inputs=built.titles(path for path, sort in built.given_inputs().items() if sort != "part"),
        headlines=built.titles(built.result.headlines()),
    )


@routes.get("/effects")
def switch_effects() -> dict[str, Any]:
    """For a few amendments at a time, so that the page stays quick to answer."""
    reading = design().now()
    built, ruleset = reading.required(), reading.offers.ruleset
    graph = built.model.graph
    found = {}
    for name in ruleset.in_order(field("ids").split(",")):
        board = Switchboard(ruleset)
        board.switch_off([name]) if name in ruleset.on else board.switch_on(name)
        moved, changes, reason = (
            [ruleset.amendments[each] for each in board.on ^ ruleset.on],
            [],
            "",
        )
        if (ruleset.on - board.on) & graph.needed:
            reason = "the design uses what it adds"
        elif any(may_show(each, graph) for each in moved):
            try:
                after = switched(graph, replace(ruleset, on=frozenset(board.on)))
                changes = effects(built.result, after, is_metric()) if after else []
            except InputError as error:
                reason = error.problems[0].message
        found[f"effect-{name}"] = html(
            "effect.html",
            effects=changes,
            reason=reason,
            is_on=name in ruleset.on,
            also=board.notices(),
        )
    rulebooks_of(ruleset.catalogs).keep()
    return regions(**found) | {"stamp": reading.stamp}


@routes.post("/compare")
def side_by_side() -> dict[str, Any]:
    lists = [text for text in map(field, ("first", "second", "third")) if text]
    if len(lists) < 2:
        raise refusal("give at least two rulesets", None)
    offers = design().now().offers
    ids = {gist(each.label): each.id for each in (*offers.ruleset.catalogs, *offers.catalogs)}
    named = (
        [
            each.strip() if each.strip()[:1] in "+-." else ids.get(gist(each), each.strip())
            for each in text.split(",")
            if each.strip()
        ]
        for text in lists
    )
    requests = [
        Request(design().path, RulesWanted.listing(design().rules_typed(each))) for each in named
    ]
    report = comparisons.Report(lists, [*compare([requests], workspace().files())], is_metric())
    return regions(comparison=html("side_by_side.html", report=report))


@routes.post("/sweep")
def sweep() -> dict[str, Any]:
    model: Evaluator = design().built().model
    varied = [f"{field(f'vary{n}')}={field(f'range{n}')}" for n in (1, 2) if field(f"vary{n}")]
    if not varied:
        raise refusal("choose an input to vary", None)
    grid = Grid([model], varied, [path for path in map(field, ("show1", "show2")) if path], 25)
    refuse_any(map(as_question, grid.readings))
    if grid.size > _MOST_POINTS:
        raise refusal(
            f"a chart takes at most {_MOST_POINTS:,} points",
            None,
            "take fewer values, or larger steps",
        )
    report = sweeps.SweepReport(
        model.compiled.name, [], grid.slots, grid.titles, grid.varied, grid.size, is_metric()
    )
    return regions(
        chart=html(
            "chart.html", **sweeps.drawn(report, (points for _, points in grid.chunks(False)))
        )
    )
