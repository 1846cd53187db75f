"""Rules to look at when there is no design to say which."""

from collections.abc import Callable, Iterator, Sequence

from wainwright.engine.loading.request import RulesWanted, typed_rules
from wainwright.rules.browsing.addresses import find_address, meanings
from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.definitions.catalogs import Catalog
from wainwright.rules.definitions.records import Mention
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
    """The rulebook for `wanted`. If that names no rules of its own, its first base stands in."""
    usual: Sequence[Mention] = wanted.bases[0]
    if wanted.instead is None and not usual:
        shipped_ones = shipped_catalogs(files) if or_every_catalog else [usual_catalog(files)]
        usual = typed_rules([catalog.id for catalog in shipped_ones])
    return checked_rulebook(select(wanted.entries(usual), files))


def rules_with_address(address: str, wanted: RulesWanted, files: Files) -> RulesWanted:
    """`wanted` on the first of its bases that has this address, or else on its very first.

    Shipped rules that are no base of it are tried last, and only for an exact address.
    """
    if wanted.instead is not None:
        return wanted

    def candidates(base: tuple[Mention, ...]) -> Iterator[RulesWanted]:
        yield RulesWanted(base or tuple(typed_rules([usual_catalog(files).id])), wanted.more)
        for catalog in () if base else shipped_catalogs(files):
            yield RulesWanted.of(catalog.id)._replace(more=wanted.more)

    def has(search: Callable[[Rulebook, str], object], rules: RulesWanted) -> bool:
        return not address or bool(search(open_rulebook(rules, files), address))

    # An address comes before a label that reads the same.
    tries = [(base, search) for search in (find_address, meanings) for base in wanted.bases]
    tries += [] if () in wanted.bases else [((), find_address)]
    matching = (rules for base, search in tries for rules in candidates(base) if has(search, rules))
    return next(matching, None) or next(candidates(wanted.bases[0]))
