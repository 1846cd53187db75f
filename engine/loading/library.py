"""Rules to look at when there is no design to say which."""

import re
from collections.abc import Iterator

from wainwright.engine.loading.request import RulesWanted, typed_rules
from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.definitions.catalogs import Catalog
from wainwright.rules.reading.catalogs import read_catalog
from wainwright.rules.review.verdicts import checked_rulebook
from wainwright.rules.selection.select import select
from wainwright.rules.sources import shipped
from wainwright.rules.sources.files import Files
from wainwright.rules.sources.locations import Location
from wainwright.rules.sources.names import find, suggest
from wainwright.rules.sources.problems import refusal


def shipped_catalogs(files: Files) -> list[Catalog]:
    """Each after those that it requires, and the usual one as early as it can be."""
    catalogs = [read_catalog(path, files).catalog for path in shipped.catalogs().values()]
    names = [catalog.id for catalog in sorted(catalogs, key=lambda each: not each.starter)]
    return list(select(typed_rules(names), files).catalogs)


def usual_catalog(files: Files) -> Catalog:
    """The shipped catalog that has a starter design."""
    catalogs = (read_catalog(path, files).catalog for path in shipped.catalogs().values())
    return next(catalog for catalog in catalogs if catalog.starter)


def rulebook(wanted: RulesWanted, files: Files, or_every_catalog: bool = False) -> Rulebook:
    """Where `wanted` names no rules of its own, the usual catalog stands in."""
    usual = []
    if wanted.instead is None:
        usual = shipped_catalogs(files) if or_every_catalog else [usual_catalog(files)]
    return checked_rulebook(select(wanted.entries(typed_rules([c.id for c in usual])), files))


def rules_having(address: str, wanted: RulesWanted, files: Files) -> RulesWanted:
    """`wanted` made whole: with the usual catalog, or else the first that has this address."""
    if wanted.instead is not None:
        return wanted

    def candidates() -> Iterator[RulesWanted]:
        yield RulesWanted.of(usual_catalog(files).id)._replace(more=wanted.more)
        yield from (
            RulesWanted.of(c.id)._replace(more=wanted.more) for c in shipped_catalogs(files)
        )

    having = (
        each for each in candidates() if not address or find_address(rulebook(each, files), address)
    )
    return next(having, None) or next(candidates())


def addresses(book: Rulebook, owner: str) -> list[str]:
    if owner in book.kinds:
        return [f"{owner}.{name}" for name in book.kinds[owner].members]
    table = book.tables[owner]
    return [f"{owner}.{row}.{column}" for row in table.rows for column in table.columns]


def find_address(book: Rulebook, typed: str) -> str | None:
    """A kind, table, member or cell, however it was quoted or spelled."""
    text = re.sub(r"[\"'\u2018\u2019\u201c\u201d]", "", typed).strip()
    owner = find(text.partition(".")[0], [*book.kinds, *book.tables])
    if owner is None or "." not in text:
        return owner
    known = addresses(book, owner)
    return find(text, known) or find(re.sub(r"(?<=\.)[A-Za-z]+(?=\d+(\.|$))", "", text), known)


def address_named(book: Rulebook, typed: str, location: Location) -> str:
    if address := find_address(book, typed):
        return address
    owner = find_address(book, typed.partition(".")[0])
    known = addresses(book, owner) if owner else [*book.kinds, *book.tables]
    fix = suggest(typed if owner else typed.partition(".")[0], known)
    hint = "wain why DESIGN PATH prints the address of the rule behind any value"
    raise refusal(f'there is nothing at "{typed}" in these rules', location, fix, hint)


def rule_named(book: Rulebook, typed: str, location: Location) -> str:
    """The address of one member or cell."""
    address = address_named(book, typed, location)
    if "." not in address:
        fix = f"wain show {address} lists what is in it"
        raise refusal(f'"{address}" is a whole kind or table', location, fix)
    return address
