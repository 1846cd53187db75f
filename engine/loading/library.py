"""Rules to look at when there is no design to say which."""

from collections.abc import Iterator

from wainwright.engine.loading.request import RulesWanted, typed_rules
from wainwright.rules.browsing.addresses import find_address, meanings
from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.definitions.catalogs import Catalog
from wainwright.rules.reading.catalogs import read_catalog
from wainwright.rules.review.validation import checked_rulebook
from wainwright.rules.selection.selecting import select
from wainwright.rules.sources import shipped
from wainwright.rules.sources.files import Files


def shipped_catalogs(files: Files) -> list[Catalog]:
    """Each after those that it requires, and the usual one as early as it can be."""
    catalogs = [
        read_catalog(path, files).catalog for path in shipped.shipped_catalog_paths().values()
    ]
    names = [catalog.id for catalog in sorted(catalogs, key=lambda each: not each.starter)]
    return list(select(typed_rules(names), files).catalogs)


def usual_catalog(files: Files) -> Catalog:
    """The shipped catalog that has a starter design."""
    catalogs = (
        read_catalog(path, files).catalog for path in shipped.shipped_catalog_paths().values()
    )
    return next(catalog for catalog in catalogs if catalog.starter)


def open_rulebook(wanted: RulesWanted, files: Files, or_every_catalog: bool = False) -> Rulebook:
    """Where `wanted` names no rules of its own, the usual catalog stands in."""
    usual = []
    if wanted.instead is None:
        usual = shipped_catalogs(files) if or_every_catalog else [usual_catalog(files)]
    return checked_rulebook(select(wanted.entries(typed_rules([c.id for c in usual])), files))


def rules_with_address(address: str, wanted: RulesWanted, files: Files) -> RulesWanted:
    """`wanted` made whole: with the usual catalog, or else the first that has this address."""
    if wanted.instead is not None:
        return wanted

    def candidates() -> Iterator[RulesWanted]:
        yield RulesWanted.of(usual_catalog(files).id)._replace(more=wanted.more)
        yield from (
            RulesWanted.of(c.id)._replace(more=wanted.more) for c in shipped_catalogs(files)
        )

    having = (
        rules_wanted
        for finds in (find_address, meanings)  # an address before a label that reads the same
        for rules_wanted in candidates()
        if not address or finds(open_rulebook(rules_wanted, files), address)
    )
    return next(having, None) or next(candidates())
