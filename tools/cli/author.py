"""wain new and wain schema"""

import os

import click

from wainwright.rules.sources.files import Files
from wainwright.rules.sources.problems import printable, refusal
from wainwright.tools.cli import options
from wainwright.tools.cli.options import Asked
from wainwright.tools.editing import starters
from wainwright.tools.editing.campaigns import Campaign
from wainwright.tools.editing.folders import Folder, is_sample
from wainwright.tools.editing.schema import schema_text


def target(name: str) -> str:
    return os.path.abspath(name if name.lower().endswith(".toml") else f"{name}.toml")


@click.group()
def new() -> None:
    """Write a commented starting file. No file is ever replaced."""


@new.command("design")
@click.argument("file", default="design.toml")
@options.once(
    "--from",
    "original",
    metavar="SAMPLE",
    shell_complete=options.completer("designs"),
    help="Start as a copy of this.",
)
@options.once("--kind", help="Start a blank design of this kind.")
@options.ruleset_options
@options.formats()
def new_design(file: str, original: str | None, kind: str | None, asked: Asked, form: str) -> None:
    """Start a design in FILE."""
    path = target(file)
    folder = Folder.around(path)
    name = folder.name(path)
    if original and kind:
        raise refusal("give either --from or --kind", None)
    if (home := folder.catalog_of(path, or_likely=False)) != path and not is_sample(path):
        message = f"{folder.name(home)} is a catalog's folder, where a design would break it"
        raise refusal(message, None, "put the design beside that folder, or in its samples/")
    wanted = asked.rules_wanted()
    if original:
        started = starters.copied_design(path, original, wanted, Files())
    else:
        started = starters.fresh_design(path, kind or "", wanted, Files())
    rules = Campaign.of(path).enlist(started) if wanted.instead is None else None
    started.save()
    under = f", under the house rules in {folder.name(rules)}" if rules else ""
    options.answer(form, {"file": path}, printable(f"Wrote {name}{under}. Next: wain build {name}"))


@new.command("rules")
@click.argument("file", default="house-rules.toml")
@options.ruleset_options
@options.formats()
def new_rules(file: str, asked: Asked, form: str) -> None:
    """Start a catalog of house rules in FILE."""
    path = target(file)
    folder = Folder.around(path)
    name = folder.name(path)
    starters.fresh_rules(
        path, asked.rules_wanted(), Files(), folder.catalog_of(path) != path
    ).save()
    advice = f"Wrote {name}. Next: wain override ADDRESS --into {name}"
    options.answer(form, {"file": path}, printable(advice))


@click.command()
@options.output
def schema() -> None:
    """Print the JSON Schema of a catalog, for editors."""
    options.say(schema_text())
