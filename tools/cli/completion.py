"""What the shell offers when Tab is pressed."""

import os
from collections.abc import Iterable

import click
from click.shell_completion import CompletionItem

from wainwright.engine.loading.evaluator import Evaluator
from wainwright.engine.loading.request import Request, RulesWanted
from wainwright.rules.sources import shipped
from wainwright.rules.sources.files import Files
from wainwright.rules.sources.problems import InputError, printable


def completions(sort: str, context: click.Context, typed: str) -> list[CompletionItem]:
    before, last = "", typed
    if sort == "rules":
        last = typed.rpartition(",")[2].lstrip("+-")
        before = typed[: len(typed) - len(last)]
    try:
        names = [name for name in _candidates(sort, context, last) if name.startswith(last)]
    except InputError:
        names = []
    if sort in ("rules", "designs") and not names:
        return [CompletionItem(typed, type="file")]
    return [CompletionItem(before + printable(name)) for name in names]


def _candidates(sort: str, context: click.Context, typed: str) -> Iterable[str]:
    if sort == "designs":
        return [
            *shipped.samples(),
            *sorted(name for name in os.listdir() if name.endswith(".toml")),
        ]
    if sort == "paths":
        design = context.params.get("design") or next(iter(context.args), None)
        return (
            Evaluator.cached(Request(shipped.design_path(design, os.getcwd()))).compiled.paths()
            if design
            else []
        )
    if sort == "rules":
        from wainwright.rules.reading.catalogs import read_catalog

        path = shipped.catalogs().get(typed.partition("/")[0]) if "/" in typed else None
        return (
            [amendment.id for amendment in read_catalog(path, Files()).catalog.amendments]
            if path
            else shipped.catalogs()
        )
    from wainwright.engine.loading import library
    from wainwright.rules.browsing import addresses

    book = library.rulebook(RulesWanted(), Files())
    owner = addresses.find_address(book, typed.partition(".")[0]) if "." in typed else None
    return addresses.addresses(book, owner) if owner else sorted([*book.kinds, *book.tables])
