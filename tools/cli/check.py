"""wain check"""

import os

import click

from wainwright.rules.sources import shipped_catalog_paths
from wainwright.tools.cli import options
from wainwright.tools.cli.main import UNUSABLE_INPUT
from wainwright.tools.cli.options import SharedOptions, Strings


@click.command()
@click.argument("files", nargs=-1, required=True, shell_complete=options.completer("designs"))
@options.ruleset_options
@options.formats()
def check(files: Strings, shared: SharedOptions, format_name: str) -> None:
    """Find every problem in some catalogs or designs, and run the catalogs' examples.

    A folder is either one catalog, or a campaign: then all that is in it is checked.
    The exit status is 2 for an error, and 1 for a failing example or a broken rule.
    """
    from wainwright.engine.checkup import Checkup
    from wainwright.tools.editing.campaign.checking import check_folder

    checkup = Checkup()
    for name in files:
        if os.path.isdir(name) and name not in shipped_catalog_paths():
            check_folder(checkup, os.path.abspath(name), shared.rules_wanted())
        else:
            checkup.check(name, shared.rules_wanted())
    document = {
        "problems": [problem.as_json() for problem in checkup.problems],
        "notes": [note.as_json() for note in checkup.notes],
        "examples_passed": checkup.examples_passed,
    }
    summary = f"{_counted(len(checkup.problems), 'problem')} found"
    if checkup.examples_passed:
        summary += f"; {_counted(checkup.examples_passed, 'example')} passed"
    options.remark([*checkup.problems, *checkup.notes] if format_name == "text" else [])
    options.answer(format_name, document, f"{summary}.")
    levels = {problem.level for problem in checkup.problems}
    if levels & {"error", "failure", "rule"}:
        raise SystemExit(UNUSABLE_INPUT if "error" in levels else options.RULE_BROKEN)


def _counted(count: int, noun: str) -> str:
    return f"{count or 'No'} {noun}{'s' if count != 1 else ''}"
