"""wain show, wain rules and wain rulebook"""

import os
from typing import TYPE_CHECKING, Any

import click

from wainwright.rules import shipped
from wainwright.rules.files import Files
from wainwright.rules.names import find
from wainwright.rules.problems import printable
from wainwright.rules.sources import Location
from wainwright.tools.cli import options
from wainwright.tools.cli.options import Strings
from wainwright.tools.formats import tabular

if TYPE_CHECKING:
    from wainwright.rules.rulebook import Rulebook


def _rulebook(rules: Strings, also: Strings, without: Strings, every: bool = False) -> "Rulebook":
    """With no rules named: `every` shipped catalog, or else the usual one."""
    from wainwright.engine import library

    files, listed = Files(), options.listed_rules(rules)
    base = []
    if not listed or listed[0].name.startswith(("+", "-")):
        catalogs = (
            library.shipped_catalogs(files)
            if every and not listed
            else [library.usual_catalog(files)]
        )
        base = [catalog.id for catalog in catalogs]
    book = library.rulebook_for(listed, options.switches(also, without), base, files)
    options.remark(f"note: {notice}" for notice in book.ruleset.notices)
    return book


def _answer(form: str, document: Any, text: str) -> None:
    if form == "json":
        options.say_json(document)
    else:
        options.say(text)


@click.command()
@click.argument("name", required=False, shell_complete=options.completer("addresses"))
@options.ruleset_options
@options.formats()
@click.option("--all", "everything", is_flag=True, help="Print all of a kind's formulas.")
def show(
    name: str | None, rules: Strings, also: Strings, without: Strings, form: str, everything: bool
) -> None:
    """Show a kind, a table, an address and its history, a catalog, an amendment or a sample.

    With no NAME, list the catalogs, samples and kinds. "sheet" lists the sheet's sections.
    """
    from wainwright.engine import library
    from wainwright.engine.audit.amendments import listings
    from wainwright.engine.audit.history import history_of
    from wainwright.tools.formats import amendment_lists, definitions

    if not name or name in shipped.catalogs():
        return _answer(
            form, *_contents(_rulebook([name] if name else rules, also, without, every=True), name)
        )
    name = options.unquoted(name)
    if name.partition(".")[0] == "sheet":
        book = _rulebook(rules, also, without)
        sections = {
            n: {"title": s.title, "columns": list(s.columns)} for n, s in book.sections.items()
        }
        return _answer(form, {"sections": sections}, definitions.sections_text(book))
    if "/" in name:
        found = listings(_rulebook(rules, also, without, every=True), [name])
        if exact := [each for each in found if each.amendment.id == name.lower()]:
            return _answer(
                form, amendment_lists.listing_json(exact[0]), amendment_lists.listing_text(exact[0])
            )
    sample = shipped.samples().get(find(name, shipped.samples()) or "")
    if rules or sample:
        book = _rulebook(rules, also, without)
    else:
        book = library.rulebook_having(
            lambda b: library.find_address(b, name), options.switches(also, without), Files()
        )
    if sample and not library.find_address(book, name):
        text = Files().read(sample).decode()
        return _answer(form, {"sample": name, "text": text}, printable(text).rstrip())
    address = library.address_named(book, name, Location.typed("NAME", name))
    if kind := book.kinds.get(address):
        return _answer(
            form, definitions.kind_json(book, kind), definitions.kind_text(book, kind, everything)
        )
    if table := book.tables.get(address):
        return _answer(form, definitions.table_json(table), definitions.table_text(table))
    history = history_of(book, address)
    return _answer(
        form, definitions.history_json(address, history), definitions.history_text(address, history)
    )


def _contents(book: "Rulebook", only: str | None) -> tuple[dict[str, Any], str]:
    catalogs = [catalog for catalog in book.ruleset.catalogs if only in (None, catalog.id)]
    from wainwright.tools.formats.definitions import writable_kinds

    samples, writable = shipped.samples(), writable_kinds(book)
    document = {
        catalog.id: {
            "title": catalog.title,
            "author": catalog.author,
            "amendments": len(catalog.amendments),
            "samples": [
                name for name, path in samples.items() if path.startswith(catalog.path + os.sep)
            ],
            "kinds": sorted(
                n for n, k in book.kinds.items() if k.origin.catalog == catalog.id and n in writable
            ),
            "tables": sorted(n for n, t in book.tables.items() if t.origin.catalog == catalog.id),
        }
        for catalog in catalogs
    }
    lines = []
    for catalog in catalogs:
        about = [
            catalog.author,
            f"amendments: {len(catalog.amendments)}" if catalog.amendments else "",
        ]
        about += [catalog.source, catalog.note] if only else []
        lines += [f"{tabular.bold(catalog.id)}  {tabular.one_line(catalog.title)}"]
        lines += (
            [tabular.dim(tabular.paragraph("; ".join(filter(None, about))))] if any(about) else []
        )
        for heading in ("samples", "kinds", *(["tables"] if only else [])):
            if names := document[catalog.id][heading]:
                lines.append(tabular.paragraph(f"{heading}: {', '.join(names)}", "  ", "    "))  # type: ignore[arg-type]
        lines.append("")
    return {"catalogs": document}, "\n".join(
        [*lines, "Next: wain build SAMPLE, wain show KIND or wain rules WORDS"]
    )


@click.command("rules")
@click.argument("words", nargs=-1)
@options.ruleset_options
@options.formats()
@click.option("--all", "everything", is_flag=True, help="Print each one in full, however many.")
def rules(
    words: Strings, rules: Strings, also: Strings, without: Strings, form: str, everything: bool
) -> None:
    """List amendments, or search them by word, page or address.

    Given --rules twice or more, show how the rules themselves differ.
    """
    from wainwright.engine.audit.amendments import differences, listings
    from wainwright.tools.formats import amendment_lists

    if len(rules) < 2:
        found = listings(_rulebook(rules, also, without, every=True), words)
        text = amendment_lists.listings_text(found, everything)
        return _answer(form, {"amendments": list(map(amendment_lists.listing_json, found))}, text)
    books = [_rulebook([listed], also, without) for listed in rules]
    differing = [
        each
        for each in differences(books)
        if all(w.lower() in " ".join([each.address, *each.amendments]) for w in words)
    ]
    names = {name for each in differing for name in each.amendments}
    behind = {
        each.amendment.id: each
        for book in books
        for each in listings(book)
        if each.amendment.id in names
    }
    lines = []
    for address, texts, amendments in differing:
        lines.append(f"{tabular.bold(address)}  {tabular.dim(', '.join(amendments))}")
        lines += tabular.aligned(
            [[v, t or "(not there)"] for v, t in zip(rules, texts, strict=True)], right=False
        )
    document = {
        "variants": list(rules),
        "differences": [{"address": a, "formulas": t, "amendments": by} for a, t, by in differing],
        "amendments": list(map(amendment_lists.listing_json, behind.values())),
    }
    return _answer(form, document, "\n".join(lines) or "These rules do not differ.")


@click.command()
@options.ruleset_options
def rulebook(rules: Strings, also: Strings, without: Strings) -> None:
    """Print the rules as one HTML page, with every formula, table and amendment."""
    from wainwright.engine.audit.amendments import listings
    from wainwright.tools.formats.pages import render

    book = _rulebook(rules, also, without)
    options.say(render("rulebook.html", book=book, listings=listings(book)))
