"""wain new, wain override and wain schema"""

import os

import click

from wainwright.engine import library
from wainwright.engine.audit.history import history_of
from wainwright.rules.files import Files
from wainwright.rules.problems import printable, refusal
from wainwright.rules.sources import Location, Source
from wainwright.tools.cli import options
from wainwright.tools.cli.options import Asked
from wainwright.tools.editing import starters
from wainwright.tools.editing.catalogs import CatalogFile, current_text
from wainwright.tools.editing.schema import schema_text


def _target(name: str) -> tuple[str, str]:
    """A file's path, and the name to call it by."""
    path = os.path.abspath(name if name.lower().endswith(".toml") else f"{name}.toml")
    return path, Source(path, "").name


@click.group()
def new() -> None:
    """Write a commented starting file. No file is ever replaced."""


@new.command("design")
@click.argument("file", default="design.toml")
@click.option(
    "--from",
    "original",
    metavar="SAMPLE",
    shell_complete=options.completer("designs"),
    help="Start as a copy of this.",
)
@click.option("--kind", default="", help="Start a blank design of this kind.")
@options.ruleset_options
@options.formats()
def new_design(file: str, original: str | None, kind: str, asked: Asked, form: str) -> None:
    """Start a design in FILE."""
    path, name = _target(file)
    if original:
        starters.copied_design(path, original, asked.choice(), Files()).save()
    else:
        starters.fresh_design(path, kind, asked.choice(), Files()).save()
    options.answer(form, {"file": path}, printable(f"Wrote {name}. Next: wain build {name}"))


@new.command("rules")
@click.argument("file", default="house-rules.toml")
@options.ruleset_options
@options.formats()
def new_rules(file: str, asked: Asked, form: str) -> None:
    """Start a catalog of house rules in FILE."""
    path, name = _target(file)
    starters.fresh_rules(path, asked.choice(), Files()).save()
    advice = f"Wrote {name}. Next: wain override ADDRESS --into {name}"
    options.answer(form, {"file": path}, printable(advice))


# Unknown options pass, so that VALUE may be negative.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("address", shell_complete=options.completer("addresses"))
@click.argument("value", required=False)
@click.option("--into", required=True, metavar="FILE", help="Your catalog, begun if need be.")
@click.option("--summary", default="", help="What the rule does, and why.")
@click.option("--id", "wanted_id", default="", help="Its id.  [default: from the address]")
@options.ruleset_options
@options.formats()
def override(
    address: str,
    value: str | None,
    into: str,
    summary: str,
    wanted_id: str,
    asked: Asked,
    form: str,
) -> None:
    """Add a house rule that sets ADDRESS to VALUE.

    Without VALUE it starts from the current formula or cell, for you to edit.
    """
    (path, name), files, choice = _target(into), Files(), asked.choice()
    if not os.path.exists(path):
        choice = library.choice_having(address, choice, files)
    catalog = CatalogFile.opened_or_begun(path, choice.entries(()), files)
    catalog.require(choice.entries(()))
    book, at = catalog.checked(files), Location.typed("ADDRESS", address)
    address = library.address_named(book, address, at)
    if not history_of(book, address):
        fix = f"wain show {address} lists what is in it"
        raise refusal(f'"{address}" is a whole kind or table', at, fix)
    text = current_text(book, address) if value is None else value
    amendment = catalog.override(address, text, summary, wanted_id)
    catalog.checked(files)
    catalog.save()
    document = {"file": path, "amendment": amendment, "address": address}
    options.answer(form, document, printable(f"Added {amendment} to {name}: {address} = {text}"))


@click.command()
def schema() -> None:
    """Print the JSON Schema of a catalog, for editors."""
    options.say(schema_text())
