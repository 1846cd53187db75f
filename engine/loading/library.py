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
    """The shipped catalogs: each after those it requires, and the usual one as early as can be."""
    catalogs = [
        read_catalog(path, files).catalog for path in shipped.shipped_catalog_paths().values()
    ]
    names = [catalog.id for catalog in sorted(catalogs, key=lambda catalog: not catalog.starter)]
    return list(select(typed_rules(names), files).catalogs)


def usual_catalog(files: Files) -> Catalog:
    """The shipped catalog that has a starter design."""
    catalogs = (
        read_catalog(path, files).catalog for path in shipped.shipped_catalog_paths().values()
    )
    return next(catalog for catalog in catalogs if catalog.starter)


def open_rulebook(wanted: RulesWanted, files: Files, or_every_catalog: bool = False) -> Rulebook:
    """The rulebook for `wanted`. If that names no rules of its own, the usual catalog stands in."""
    usual = []
    if wanted.instead is None:
        usual = shipped_catalogs(files) if or_every_catalog else [usual_catalog(files)]
    entries = wanted.entries(typed_rules([catalog.id for catalog in usual]))
    return checked_rulebook(select(entries, files))


def rules_with_address(address: str, wanted: RulesWanted, files: Files) -> RulesWanted:
    """`wanted` with a base: the usual catalog, or else the first that has this address."""
    if wanted.instead is not None:
        return wanted

    def candidates() -> Iterator[RulesWanted]:
        yield RulesWanted.of(usual_catalog(files).id)._replace(more=wanted.more)
        for catalog in shipped_catalogs(files):
            yield RulesWanted.of(catalog.id)._replace(more=wanted.more)

    matching = (
        rules_wanted
        for search in (find_address, meanings)  # an address before a label that reads the same
        for rules_wanted in candidates()
        if not address or search(open_rulebook(rules_wanted, files), address)
    )
    return next(matching, None) or next(candidates())
