"""wain build"""

from typing import Any

import click

from wainwright.engine.loading import Evaluator, Request
from wainwright.engine.results import Result
from wainwright.rules.sources import InputError
from wainwright.tools.cli import options
from wainwright.tools.cli.main import QUOTE_IT
from wainwright.tools.cli.options import Asked, Strings
from wainwright.tools.formats import sheets
from wainwright.tools.formats.paper import Paper
from wainwright.tools.formats.renderers import rendered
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
    asked: Asked,
    metric: bool,
    form: str,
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
    if round_metric and form == "json" and not export:
        raise click.UsageError("JSON has exact figures, so it takes --metric, not --round-metric")
    models = [_model(request, is_one) for request in _requests(designs, asked)]
    if state:
        from wainwright.engine.sheets import in_state, state_named

        models = [
            in_state(model, state_named(model.compiled, state), is_labelled=True)
            for model in models
        ]
    results = [model.evaluate() for model in models]
    units = models[0].graph.book.ruleset.round_metric() if round_metric else metric
    paper = Paper(units, show_all, states, player, shares)
    if export:
        _print_export(models[0], export, form, units)
        options.remark(f"broken rule: {text}" for text in sheets.broken_rules(results[0], units))
    elif is_one:
        print_sheet(results[0], form, paper, models[0])
    elif form == "json":
        options.say_json(
            {"designs": [paper.as_json(*each) for each in zip(results, models, strict=True)]}
        )
    else:
        from wainwright.tools.formats import fleets

        entries = [
            fleets.entry_of(model.request.path, result, paper.sheet(result, model), units)
            for result, model in zip(results, models, strict=True)
        ]
        options.say(rendered(fleets.report_of(entries, booklet), form))
    if not all(result.is_legal for result in results):
        raise SystemExit(options.RULE_BROKEN)


def _print_export(model: Evaluator, name: str, form: str, metric: Metric) -> None:
    from wainwright.engine.aids import exported

    written = exported(*model.worked_out(), name, metric)
    if form != "text" and not (form == "json" and written.is_json):
        raise click.UsageError(f"--as {name} is not {form}; save it as FILE.{written.ending}")
    options.say(written.text)


def _requests(designs: Strings, asked: Asked) -> list[Request]:
    """A word after the first design may be the end of a figure that was not quoted."""
    try:
        return [asked.request(each) for each in options.design_files(designs)]
    except InputError as error:
        advice = (QUOTE_IT,) if designs[1:] and (asked.inputs or asked.pins) else ()
        raise InputError(*(p._replace(notes=p.notes + advice) for p in error.problems)) from None


def _model(request: Request, is_alone: bool) -> Evaluator:
    """Of several, each lets go of its graph, so that a fleet fits in memory."""
    model = Evaluator.cached(request)
    options.remark(model.compiled.notices)
    return model if is_alone else Evaluator(model.request, model.compiled, model.files)


def print_sheet(
    result: Result,
    form: str,
    paper: Paper,
    model: Evaluator | None = None,
    more: dict[str, Any] | None = None,
) -> None:
    if form == "json":
        options.say_json(paper.as_json(result, model) | (more or {}))
    else:
        options.say(rendered(sheets.report_of(paper.sheet(result, model)), form))
