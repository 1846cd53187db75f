"""Members that the shipped catalogs gained after some catalog had taken their names.

Such a member says `since`. It steps aside: throughout the shipped catalogs it goes by another
name, and the older catalog keeps the plain one.
"""

import functools
from collections.abc import Iterator, Mapping

from wainwright.rules.definitions import Catalog, Definitions, Entry


@functools.lru_cache(maxsize=64)
def names_yielded(catalogs: tuple[Catalog, ...]) -> Mapping[str, str]:
    """For each newcomer whose name is taken, the name that it goes by."""
    others = [catalog for catalog in catalogs if not catalog.location.source.is_shipped]
    taken = {entry.name for catalog in others for entry in _entries(catalog)}
    for said in (said for catalog in others for said in _definitions(catalog)):
        taken |= {table.name for table in said.tables} | {kind.name for kind in said.kinds}
    return {
        entry.name: f"{entry.name}_since_{entry.keys['since'].replace('.', '_')}"
        for catalog in catalogs
        if taken and catalog not in others
        for entry in _entries(catalog)
        if "since" in entry.keys and entry.name in taken
    }


def _definitions(catalog: Catalog) -> list[Definitions]:
    return [catalog.definitions, *(amendment.adds for amendment in catalog.amendments)]


def _entries(catalog: Catalog) -> Iterator[Entry]:
    return (entry for said in _definitions(catalog) for entry in said.entries())
