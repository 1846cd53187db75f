"""wain build"""

from typing import Any

import click

from wainwright.engine.loading import Evaluator, Request
from wainwright.engine.results import Result
from wainwright.rules.sources import InputError
from wainwright.tools.cli import options
from wainwright.tools.cli.main import QUOTE_IT
from wainwright.tools.cli.options import SharedOptions, Strings
from wainwright.tools.formats import sheets
from wainwright.tools.formats.renderers import rendered
from wainwright.tools.formats.sheet_options import SheetOptions
from wainwright.units.printing import Metric


@click.command()
@click.argument("designs", nargs=-1, required=True, shell_complete=options.completer("designs"))
@options.ruleset_options
@options.change_options
@options.report_formats()
@click.option("--round-metric", is_flag=True, help="Print metric by the game's round conversion.")
@click.option("--all", "show_all", is_flag=True, help="List every input and value, part by part.")
@click.option("--states", is_flag=True, help="Add the load states, side by side.")
@options.once("--state", metavar="NAME", help="Print it in that state, and say so in its name.")
@click.option("--shares", is_flag=True, help="Add where its main figures go.")
@click.option("--player", is_flag=True, help="Leave out waivers, pins and notes.")
@click.option("--booklet", is_flag=True, help="Print contents, and then each design's sheet.")
@options.once("--as", "export", metavar="FORM", help="Write it in a form that its rules define.")
def build(
    designs: Strings,
    shared: SharedOptions,
    metric: bool,
    format_name: str,
    round_metric: bool,
    show_all: bool,
    states: bool,
    state: str | None,
    shares: bool,
    player: bool,
    booklet: bool,
    export: str | None,
) -> None:
    """Print the sheet of a design, which is a file or a sample's name.

    Given several, or a folder, print one table of their headline figures. The exit status is 1 if
    a design breaks a rule.
    """
    is_one = not (designs[1:] or booklet or options.is_a_folder(designs[0]))
    if export and (not is_one or show_all or states or shares):
        raise click.UsageError("--as writes one design, in a layout of its own")
    if state and states:
        raise click.UsageError("give either --state or --states")
    if round_metric and format_name == "json" and not export:
        raise click.UsageError("JSON has exact figures, so it takes --metric, not --round-metric")
    models = [_model(request, is_one) for request in _requests(designs, shared)]
    if state:
        from wainwright.engine.sheets import in_state, state_named

        models = [
            in_state(model, state_named(model.compiled, state), is_labelled=True)
            for model in models
        ]
    results = [model.evaluate() for model in models]
    units = models[0].graph.book.ruleset.round_metric() if round_metric else metric
    sheet_options = SheetOptions(units, show_all, states, player, shares)
    if export:
        _print_export(models[0], export, format_name, units)
        options.remark(f"broken rule: {text}" for text in sheets.broken_rules(results[0], units))
    elif is_one:
        print_sheet(results[0], format_name, sheet_options, models[0])
    elif format_name == "json":
        pairs = zip(results, models, strict=True)
        options.say_json({"designs": [sheet_options.as_json(*pair) for pair in pairs]})
    else:
        from wainwright.tools.formats import fleets

        entries = [
            fleets.entry_of(model.request.path, result, sheet_options.sheet(result, model), units)
            for result, model in zip(results, models, strict=True)
        ]
        options.say(rendered(fleets.report_of(entries, booklet), format_name))
    if not all(result.is_legal for result in results):
        raise SystemExit(options.RULE_BROKEN)


def _print_export(model: Evaluator, name: str, format_name: str, metric: Metric) -> None:
    from wainwright.engine.aids import exported

    written = exported(*model.worked_out(), name, metric)
    if format_name != "text" and not (format_name == "json" and written.is_json):
        raise click.UsageError(
            f"--as {name} is not {format_name}; save it as FILE.{written.ending}"
        )
    options.say(written.text)


def _requests(designs: Strings, shared: SharedOptions) -> list[Request]:
    """A request for each design. A later word may really be the end of an unquoted figure."""
    try:
        return [shared.request(design) for design in options.design_files(designs)]
    except InputError as error:
        advice = (QUOTE_IT,) if designs[1:] and (shared.inputs or shared.pins) else ()
        raise InputError(
            *(problem._replace(notes=problem.notes + advice) for problem in error.problems)
        ) from None


def _model(request: Request, is_alone: bool) -> Evaluator:
    """The design's model. One of several lets go of its graph, so that a fleet fits in memory."""
    model = Evaluator.cached(request)
    options.remark(model.compiled.notices)
    return model if is_alone else Evaluator(model.request, model.compiled, model.files)


def print_sheet(
    result: Result,
    format_name: str,
    sheet_options: SheetOptions,
    model: Evaluator | None = None,
    more: dict[str, Any] | None = None,
) -> None:
    if format_name == "json":
        options.say_json(sheet_options.as_json(result, model) | (more or {}))
    else:
        options.say(rendered(sheets.report_of(sheet_options.sheet(result, model)), format_name))
