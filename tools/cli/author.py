"""wain new, wain override and wain schema"""

import os

import click

from wainwright.engine.request import typed_rules
from wainwright.rules import shipped
from wainwright.rules.files import Files
from wainwright.rules.names import find, suggest
from wainwright.rules.problems import printable, refusal
from wainwright.rules.records import Mention
from wainwright.rules.sources import Location, Source
from wainwright.tools.cli import options
from wainwright.tools.cli.options import Strings


def _target(name: str) -> str:
    return os.path.abspath(name if name.lower().endswith(".toml") else f"{name}.toml")


def _entries(rules: Strings, also: Strings, without: Strings, base: list[str]) -> list[Mention]:
    listed = options.listed_rules(rules) or []
    adds_to_base = not listed or listed[0].name.startswith(("+", "-"))
    return [*(typed_rules(base) if adds_to_base else ()), *listed, *options.switches(also, without)]


def _report(form: str, path: str, sentence: str, **more: str) -> None:
    if form == "json":
        options.say_json({"file": path, **more})
    else:
        options.say(printable(sentence))


def _named(path: str) -> str:
    return Source(path, "").name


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
@click.option("--kind", help="Start a blank design of this kind.")
@options.ruleset_options
@options.formats()
def new_design(
    file: str,
    original: str | None,
    kind: str | None,
    rules: Strings,
    also: Strings,
    without: Strings,
    form: str,
) -> None:
    """Start a design in FILE."""
    from wainwright.engine import library
    from wainwright.tools.editing import starters
    from wainwright.tools.editing.catalogs import entry_from
    from wainwright.tools.formats.definitions import top_kinds

    path, files = _target(file), Files()
    usual = library.usual_catalog(files)
    book = None
    if not original and (rules or also or kind):
        more = options.switches(also, without)
        book = library.rulebook_having(lambda b: not kind or find(kind, b.kinds), more, files)
        if rules:
            book = library.rulebook_for(options.listed_rules(rules), more, [usual.id], files)
    if book and (kind or usual.id not in [each.id for each in book.ruleset.catalogs]):
        if not (
            name := find(kind, book.kinds)
            if kind
            else next((k.name for k in top_kinds(book)), None)
        ):
            raise refusal(
                f'there is no kind "{kind}"',
                Location.typed("--kind", kind or ""),
                suggest(kind or "", book.kinds),
            )
        base = [each.id for each in book.ruleset.catalogs if each.id in shipped.catalogs()][-1:]
        design = starters.blank_design(
            path, book, book.kinds[name], _entries(rules, also, without, base)
        )
    else:
        source = original or usual.starter
        design = starters.copied_design(
            path, shipped.design_path(source, os.getcwd()), source, files
        )
        if rules or also or without:
            entries = _entries(rules, also, without, list(design.document.get("rules", [])))
            design.set_input(
                "rules", [entry_from(os.path.dirname(path), entry) for entry in entries]
            )
    design.save()
    _report(form, path, f"Wrote {_named(path)}. Next: wain build {_named(path)}")


@new.command("rules")
@click.argument("file", default="house-rules.toml")
@options.ruleset_options
@options.formats()
def new_rules(file: str, rules: Strings, also: Strings, without: Strings, form: str) -> None:
    """Start a catalog of house rules in FILE."""
    from wainwright.engine import library
    from wainwright.tools.editing.catalogs import CatalogFile
    from wainwright.tools.editing.starters import starting_rules

    path, files = _target(file), Files()
    entries = _entries(rules, also, without, [library.usual_catalog(files).id])
    book = library.rulebook_for(None, entries, [], files)
    CatalogFile(path, starting_rules(path, book, entries), is_saved=False).save()
    _report(form, path, f"Wrote {_named(path)}. Next: wain override ADDRESS --into {_named(path)}")


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("address", shell_complete=options.completer("addresses"))
@click.argument("value", required=False)
@click.option(
    "--into", required=True, metavar="FILE", help="Your catalog. It is begun if it does not exist."
)
@click.option("--summary", default="", help="What the rule does, and why.")
@click.option("--id", "name", default="", help="The amendment's id.  [default: from the address]")
@options.ruleset_options
@options.formats()
def override(
    address: str,
    value: str | None,
    into: str,
    summary: str,
    name: str,
    rules: Strings,
    also: Strings,
    without: Strings,
    form: str,
) -> None:
    """Add a house rule that sets ADDRESS to VALUE.

    Without VALUE it starts from the current formula or cell, for you to edit.
    """
    from wainwright.engine import library
    from wainwright.engine.audit.history import history_of
    from wainwright.tools.editing.catalogs import CatalogFile, current_text

    path, files = _target(into), Files()
    entries = _entries(rules, also, without, [])
    if not rules and not os.path.exists(path):
        book = library.rulebook_having(
            lambda each: library.find_address(each, address), entries, files
        )
        entries[:0] = typed_rules(
            [c.id for c in book.ruleset.catalogs if c.id in shipped.catalogs()][-1:]
        )
    catalog = CatalogFile.opened_or_begun(path, entries, files)
    catalog.require(entries)
    book, at = catalog.checked(files), Location.typed("ADDRESS", address)
    address = library.address_named(book, address, at)
    if not history_of(book, address):
        raise refusal(
            f'"{address}" is a whole kind or table', at, f"wain show {address} lists what is in it"
        )
    old = current_text(book, address)
    amendment = catalog.override(address, old if value is None else value, summary, name)
    catalog.checked(files)
    catalog.save()
    told = f"Added {amendment} to {_named(path)}: {address} = {old if value is None else value}"
    _report(form, path, told, amendment=amendment, address=address)


@click.command()
def schema() -> None:
    """Print the JSON Schema of a catalog, for editors."""
    from wainwright.tools.editing.schema import schema_text

    options.say(schema_text())
