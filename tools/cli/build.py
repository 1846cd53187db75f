"""wain build"""

from typing import TYPE_CHECKING, Any, NamedTuple

import click

from wainwright.engine.loading.evaluator import Evaluator
from wainwright.engine.loading.request import Request
from wainwright.engine.results.result import Result
from wainwright.engine.sheets.sheet import Sheet, sheet_of
from wainwright.rules.sources.problems import InputError
from wainwright.tools.cli import options
from wainwright.tools.cli.main import QUOTE_IT
from wainwright.tools.cli.options import Asked, Strings
from wainwright.tools.formats import sheets

if TYPE_CHECKING:
    from wainwright.engine.sheets.states import States

SHEET_FORMATS = ("markdown", "csv", "html")


class Paper(NamedTuple):
    """How a sheet is wanted."""

    metric: bool
    show_all: bool = False
    with_states: bool = False
    for_players: bool = False

    def _states(self, model: Evaluator | None) -> "States | None":
        if not (self.with_states and model):
            return None
        from wainwright.engine.sheets.states import side_by_side

        return side_by_side(model)

    def sheet(self, result: Result, model: Evaluator | None) -> Sheet:
        sheet = sheet_of(result, self.metric, self.show_all, self.for_players)
        if states := self._states(model):
            sheet.sections.append(states.as_section(self.metric))
        return sheet

    def as_json(self, result: Result, model: Evaluator | None) -> dict[str, Any]:
        states = self._states(model)
        extra = {"states": states.as_json(self.metric)} if states else {}
        return sheets.as_json(result, self.metric, self.for_players) | extra


@click.command()
@click.argument("designs", nargs=-1, required=True, shell_complete=options.completer("designs"))
@options.ruleset_options
@options.change_options
@options.formats(*SHEET_FORMATS)
@click.option("--all", "show_all", is_flag=True, help="List every input and value, part by part.")
@click.option("--states", is_flag=True, help="Add the load states, side by side.")
@click.option("--player", is_flag=True, help="Leave out waivers, pins and notes.")
@click.option("--booklet", is_flag=True, help="Print contents, and then each design's sheet.")
def build(
    designs: Strings,
    asked: Asked,
    metric: bool,
    form: str,
    show_all: bool,
    states: bool,
    player: bool,
    booklet: bool,
) -> None:
    """Print the sheet of a design, which is a file or a sample's name.

    Given several, or a folder, print one table of their headline figures. The exit status is 1 if
    a design breaks a rule.
    """
    paper = Paper(metric, show_all, states, player)
    is_one = not (designs[1:] or booklet or options.is_a_folder(designs[0]))
    models = [_model(each, is_one) for each in _requests(designs, asked)]
    results = [model.evaluate() for model in models]
    if is_one:
        print_sheet(results[0], form, paper, models[0])
    elif form == "json":
        options.say_json(
            {"designs": [paper.as_json(*each) for each in zip(results, models, strict=True)]}
        )
    else:
        from wainwright.tools.formats import fleets

        entries = [
            fleets.entry_of(model.request.path, result, paper.sheet(result, model), metric)
            for result, model in zip(results, models, strict=True)
        ]
        options.say(fleets.FORMATS[form](entries, booklet))
    if not all(each.is_legal for each in results):
        raise SystemExit(options.RULE_BROKEN)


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
        options.say(sheets.FORMATS[form](paper.sheet(result, model)))
