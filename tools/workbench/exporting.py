"""One design on paper, or in a file to hand on."""

from typing import Any

from flask import Blueprint, Response

from wainwright.engine.aids import exported, exports_for
from wainwright.engine.loading import Built, Request, RulesWanted, typed_rules
from wainwright.engine.sheets import Sheet
from wainwright.rules.definitions import Amendment
from wainwright.rules.sources import refuse_any
from wainwright.tools.formats import sheets
from wainwright.tools.formats.renderers import for_people, rendered
from wainwright.tools.formats.sheet_options import SheetOptions
from wainwright.tools.workbench.context import design, field, in_the_state, is_metric, workspace
from wainwright.tools.workbench.downloads import download, download_report, printable
from wainwright.units.printing import Metric

routes = Blueprint("exporting", __name__, url_prefix="/design")


def _layouts(built: Built) -> list[Amendment]:
    """The optional amendments that change nothing but the sheet's layout."""
    ruleset = built.model.graph.book.ruleset
    off = (
        amendment
        for amendment in ruleset.amendments.values()
        if amendment.optional and amendment.id not in ruleset.on
    )
    return [
        amendment
        for amendment in off
        if not amendment.adds and {edit.words[0] for edit in amendment.edits} == {"sheet"}
    ]


def controls(built: Built) -> dict[str, Any]:
    """The context of the Print or download menu. `built` is in the state that is on show."""
    graph = built.model.graph
    exports = exports_for(graph)
    return {
        "renderers": for_people(),
        "exports": exports,
        "broken_rules": sheets.broken_rules(built.result, is_metric()) if exports else [],
        "layouts": _layouts(built),
        "has_round_metric": bool(graph.book.ruleset.aids.round_metric),
        "has_states": bool(built.model.compiled.states),
    }


def _asked() -> tuple[Built, Metric]:
    """The design in the layout and state that the menu asks for, and the units to print in."""
    built = design().built()
    refuse_any(built.result.failures())
    if more := [amendment.id for amendment in _layouts(built) if field(f"with-{amendment.id}")]:
        request = Request(design().path, RulesWanted(more=tuple(typed_rules(more))))
        built = Built.of(request, workspace().files(), built.model.graph)
    built = in_the_state(built, is_labelled=True)
    is_round = field("round_metric")
    return built, built.model.graph.book.ruleset.round_metric() if is_round else is_metric()


def _whole_sheet() -> Sheet:
    built, metric = _asked()
    wanted = (bool(field(key)) for key in ("states", "player", "shares"))
    return SheetOptions(metric, False, *wanted).sheet(built.result, built.model)


@routes.get("/download/<format_name>")
def saved_sheet(format_name: str) -> Response:
    sheet = _whole_sheet()
    return download_report(sheets.report_of(sheet), sheet.name, format_name)


@routes.get("/export")
def export() -> Response:
    built, metric = _asked()
    written = exported(built.model.graph, built.result, field("as"), metric)
    title = f"{built.result.compiled.name} {field('as')}"  # or it could take the sheet's file name
    return download(f"{written.text}\n", title, "text", written.ending)


@routes.get("/print")
def sheet_to_print() -> Response:
    return printable(rendered(sheets.report_of(_whole_sheet()), "html"))
