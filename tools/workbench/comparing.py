"""Comparisons and charts. Each has an address of its own, from which it can be printed or saved."""

import re
from typing import Any

from flask import Blueprint, Response, request

from wainwright.engine.audit import compare_rulesets
from wainwright.engine.loading import Evaluator
from wainwright.engine.search import Grid, has_doubtful_commas
from wainwright.rules.sources import as_question, refusal, refuse_any
from wainwright.tools.editing.forms.typed_figures import as_formula
from wainwright.tools.formats import comparisons, sweeps
from wainwright.tools.formats.renderers import for_people
from wainwright.tools.workbench.context import (
    design,
    field,
    html,
    is_metric,
    is_typed_in_metric,
    workspace,
)
from wainwright.tools.workbench.downloads import download, download_report
from wainwright.tools.workbench.rules_in_view import rules_in_view
from wainwright.tools.workbench.rulesets import AS_SAVED, Rulesets

routes = Blueprint("comparing", __name__)

_MOST_POINTS = 100_000
_NUMBER = re.compile(r"-?\d+(?:,\d{3})*(?:\.\d+)?")
_ROUND_POINTS = 21


def _shown(template: str, title: str, **context: Any) -> str:
    """A comparison or a chart, as a fragment of the Variants view or as a page by itself."""
    context |= {"query": request.query_string.decode(), "route": request.path}
    if "X-Fragment" in request.headers:
        return html(template, is_alone=False, **context)
    return html("by_itself.html", inner=template, title=title, is_alone=True, **context)


def _report() -> comparisons.ComparisonReport:
    in_view = rules_in_view()
    choices = Rulesets(in_view)
    if len(names := choices.chosen()) < 2:
        raise refusal("tick at least two rulesets", None)
    designs = in_view.fleet if field("fleet") or not field("file") else [design().path]
    if not designs:
        raise refusal("there is no design here to compare them on", None)

    keeps_house_rules = bool(field("keep-r"))

    def compare() -> list[Any]:
        requests = (
            [choices.request(path, name, keeps_house_rules) for name in names] for path in designs
        )
        return [*compare_rulesets(requests, workspace().files())]

    compared = workspace().cached(
        "comparison", (names, keeps_house_rules, designs, workspace().campaign.stamp), compare
    )
    return comparisons.ComparisonReport(
        [choices.heading(name, keeps_house_rules) for name in names], compared, is_metric()
    )


@routes.get("/compare")
def side_by_side() -> str:
    report = _report()
    formats = {renderer.name: renderer.phrase or renderer.label for renderer in for_people()}
    return _shown("side_by_side.html", comparisons.title_of(report), report=report, formats=formats)


@routes.get("/compare/<format_name>")
def saved_comparison(format_name: str) -> Response:
    report = _report()
    return download_report(comparisons.report_of(report), comparisons.title_of(report), format_name)


def _varied(model: Evaluator, name: str, values: str) -> str:
    """An axis as PATH=VALUES. Bare figures are in the units that the page had at the time."""
    declared = model.compiled.slot(model.path_named(name, of_input=True)).type
    has_a_unit = re.search(r"[^\W\d]|[$%]", re.sub(r"\b(to|by|step)\b", "", values))
    if not (has_a_unit or has_doubtful_commas(values)):
        metric = is_typed_in_metric()
        values = _NUMBER.sub(lambda match: as_formula(declared, match[0], metric), values)
    return f"{name}={values}"


def _sweep() -> tuple[sweeps.SweepReport, Grid]:
    own, choices = design().built().model, Rulesets(rules_in_view())
    names, keeps_house_rules = choices.chosen("chart-") or [AS_SAVED], bool(field("keep-chart-r"))
    varied = [
        _varied(own, field(f"vary{axis}"), field(f"range{axis}"))
        for axis in (1, 2)
        if field(f"vary{axis}")
    ]
    if not varied:
        raise refusal("choose an input to vary", None)
    models = [
        Evaluator.bound(
            choices.request(design().path, name, keeps_house_rules), workspace().files(), own.graph
        )
        for name in names
    ]
    shown = [path for path in map(field, ("show1", "show2")) if path]
    grid = Grid(models, varied, shown, _ROUND_POINTS, in_round_steps=True)
    refuse_any(map(as_question, grid.unit_warnings))
    if grid.size > _MOST_POINTS:
        fix = "take fewer values, or larger steps"
        raise refusal(f"a chart takes at most {_MOST_POINTS:,} points", None, fix)
    titles = [choices.heading(name, keeps_house_rules) for name in names]
    report = sweeps.SweepReport(
        own.compiled.name, titles, grid.slots, grid.titles, grid.varied, grid.size, is_metric()
    )
    return report, grid


@routes.get("/chart")
def chart() -> str:
    report, grid = _sweep()
    drawn = sweeps.drawn(report, (points for _, points in grid.chunks(False)))
    return _shown("chart.html", **drawn)


@routes.get("/chart/<any(html, spreadsheet):format_name>")
def saved_chart(format_name: str) -> Response:
    report, grid = _sweep()
    [whole] = sweeps.FORMATS[format_name](report, (points for _, points in grid.chunks(False)))
    return download(whole, sweeps.title_of(report), format_name)
