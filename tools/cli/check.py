"""wain check"""

import click

from wainwright.engine.request import Request
from wainwright.tools.cli import options
from wainwright.tools.cli.main import UNUSABLE_INPUT
from wainwright.tools.cli.options import Strings


@click.command()
@click.argument("files", nargs=-1, required=True, shell_complete=options.completer("designs"))
@options.ruleset_options
@options.formats()
def check(files: Strings, rules: Strings, also: Strings, without: Strings, form: str) -> None:
    """Find every problem in some catalogs or designs, and run the catalogs' examples.

    The exit status is 2 for an error, and 1 for a failing example or a broken rule.
    """
    from wainwright.engine.checkup import Checkup

    asked = Request("", more_rules=options.switches(also, without)).with_rules(
        options.listed_rules(rules)
    )
    checkup = Checkup()
    for name in files:
        checkup.check(name, asked)
    if form == "json":
        problems, notes = ([p.as_json() for p in ps] for ps in (checkup.problems, checkup.notes))
        options.say_json(
            {"problems": problems, "notes": notes, "examples_passed": checkup.examples_passed}
        )
    else:
        options.remark([*checkup.problems, *checkup.notes])
        counts = [f"{_counted(len(checkup.problems), 'problem')} found"]
        counts += [f"{_counted(checkup.examples_passed, 'example')} passed"] * bool(
            checkup.examples_passed
        )
        options.say(f"{'; '.join(counts)}.")
    levels = {problem.level for problem in checkup.problems}
    if levels & {"error", "failure", "rule"}:
        raise SystemExit(UNUSABLE_INPUT if "error" in levels else options.RULE_BROKEN)


def _counted(count: int, noun: str) -> str:
    return f"{count or 'No'} {noun}{'s' * (count != 1)}"
