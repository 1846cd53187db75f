"""wain new and wain schema"""

import os

import click

from wainwright.rules.sources import printable, refusal
from wainwright.tools.cli import options, saving
from wainwright.tools.cli.options import SharedOptions
from wainwright.tools.editing.campaign.campaigns import Campaign
from wainwright.tools.editing.campaign.file_names import avoid_reserved_name
from wainwright.tools.editing.campaign.folder_rules import on_folders_rules
from wainwright.tools.editing.campaign.folders import Folder, is_sample
from wainwright.tools.editing.drafts.schema import schema_text
from wainwright.tools.editing.drafts.starters import title_of
from wainwright.tools.editing.edits import Edit
from wainwright.tools.editing.intentions.starting import StartDesign, StartRules


def toml_path(name: str) -> str:
    """The absolute path of the file that a name stands for, with .toml added if it lacks it."""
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
def new_design(
    file: str, original: str | None, kind: str | None, shared: SharedOptions, format_name: str
) -> None:
    """Start a design in FILE."""
    path = avoid_reserved_name(toml_path(file))
    folder = Folder.around(path)
    name = folder.name(path)
    if original and kind:
        raise refusal("give either --from or --kind", None)
    if (home := folder.catalog_of(path, or_likely=False)) != path and not is_sample(path):
        message = f"{folder.name(home)} is a catalog's folder, where a design would break it"
        raise refusal(message, None, "put the design beside that folder, or in its samples/")
    wanted = shared.rules_wanted()
    campaign = Campaign.of(path) if wanted.instead is None else None
    wanted = wanted if original else on_folders_rules(wanted, folder)
    start = StartDesign(
        path, title_of(toml_path(file)), original or "", kind or "", wanted, campaign
    )
    edit = Edit(start, folder)
    options.remark(saving.harm_lines(edit.save()))
    rules = edit.outcome.house_rules
    under = f", under the house rules in {folder.name(rules)}" if rules else ""
    options.answer(
        format_name, {"file": path}, printable(f"Wrote {name}{under}. Next: wain build {name}")
    )


@new.command("rules")
@click.argument("file", default="house-rules.toml")
@options.ruleset_options
@options.formats()
def new_rules(file: str, shared: SharedOptions, format_name: str) -> None:
    """Start a catalog of house rules in FILE."""
    path = toml_path(file)
    folder = Folder.around(path)
    name = folder.name(path)
    Edit(StartRules(path, on_folders_rules(shared.rules_wanted(), folder)), folder).save()
    advice = f"Wrote {name}. Next: wain override ADDRESS --into {name}"
    options.answer(format_name, {"file": path}, printable(advice))


@click.command()
@options.output
def schema() -> None:
    """Print the JSON Schema of a catalog, for editors."""
    options.say(schema_text())
