"""What the shell offers when Tab is pressed."""

import os
from collections.abc import Iterable

import click
from click.shell_completion import CompletionItem

from wainwright.engine.loading import Evaluator, Request, RulesWanted
from wainwright.rules.sources import (
    Files,
    InputError,
    design_path,
    printable,
    sample_paths,
    shipped_catalog_paths,
)


def completions(sort: str, context: click.Context, typed: str) -> list[CompletionItem]:
    """The names of this `sort` that start as `typed` does; or else the shell's own files."""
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
            *sample_paths(),
            *sorted(name for name in os.listdir() if name.endswith(".toml")),
        ]
    if sort == "paths":
        design = context.params.get("design") or next(iter(context.args), None)
        return (
            Evaluator.cached(Request(design_path(design, os.getcwd()))).compiled.paths()
            if design
            else []
        )
    if sort == "rules":
        from wainwright.rules.reading import read_catalog

        path = shipped_catalog_paths().get(typed.partition("/")[0]) if "/" in typed else None
        return (
            [amendment.id for amendment in read_catalog(path, Files()).catalog.amendments]
            if path
            else shipped_catalog_paths()
        )
    from wainwright.engine.loading import open_rulebook
    from wainwright.rules.browsing import addresses_in, find_address

    book = open_rulebook(RulesWanted(), Files())
    owner = find_address(book, typed.partition(".")[0]) if "." in typed else None
    return addresses_in(book, owner) if owner else sorted([*book.kinds, *book.tables])
