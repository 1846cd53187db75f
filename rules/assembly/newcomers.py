"""Members that the shipped catalogs gained after some saved catalog may have taken their names.

Where one has, the newcomer steps aside: throughout the shipped catalogs it goes by another name,
and the saved catalog keeps the plain one.
"""

import functools
from collections.abc import Iterator, Mapping

from wainwright.rules.definitions.catalogs import Catalog


@functools.lru_cache(maxsize=64)
def names_yielded(catalogs: tuple[Catalog, ...]) -> Mapping[str, str]:
    """For each newcomer whose name is taken, the name that it goes by."""
    others = [catalog for catalog in catalogs if not catalog.location.source.is_shipped]
    taken = {name for catalog in others for name in _names_in(catalog)}
    return {
        name: f"{name}_as_shipped"
        for catalog in catalogs
        if catalog not in others
        for name in catalog.newcomers & taken
    }


def _names_in(catalog: Catalog) -> Iterator[str]:
    for said in (catalog.definitions, *(amendment.adds for amendment in catalog.amendments)):
        yield from (entry.name for entry in said.entries())
        yield from (table.name for table in said.tables)
        yield from (kind.name for kind in said.kinds)
