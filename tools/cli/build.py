"""wain build"""

from typing import Any

import click

from wainwright.engine.loading.evaluator import Evaluator
from wainwright.engine.results.result import Result
from wainwright.engine.sheets.sheet import sheet_of
from wainwright.tools.cli import options
from wainwright.tools.cli.options import Asked
from wainwright.tools.formats import sheets

SHEET_FORMATS = ("markdown", "csv", "html")


@click.command()
@options.design_options
@options.formats(*SHEET_FORMATS)
@click.option("--all", "show_all", is_flag=True, help="List every input and value, part by part.")
@click.option("--states", is_flag=True, help="Add the load states, side by side.")
def build(design: str, asked: Asked, metric: bool, form: str, show_all: bool, states: bool) -> None:
    """Print the sheet of DESIGN, a file or a sample's name.

    The exit status is 1 if the design breaks a rule.
    """
    model = Evaluator.cached(asked.request(design))
    options.remark(model.compiled.notices)
    result = model.evaluate()
    print_sheet(result, form, metric, show_all, model if states else None)
    if not result.is_legal:
        raise SystemExit(options.RULE_BROKEN)


def print_sheet(
    result: Result,
    form: str,
    metric: bool,
    show_all: bool = False,
    states_of: Evaluator | None = None,
    more: dict[str, Any] | None = None,
) -> None:
    states = None
    if states_of:
        from wainwright.engine.sheets.states import side_by_side

        states = side_by_side(states_of)
    if form == "json":
        extra = {"states": states.as_json(metric)} if states else {}
        options.say_json(sheets.as_json(result, metric) | extra | (more or {}))
        return
    sheet = sheet_of(result, metric, show_all)
    if states:
        sheet.sections.append(states.as_section(metric))
    options.say(sheets.FORMATS[form](sheet))
