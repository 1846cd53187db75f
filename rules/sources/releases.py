"""Which release of the shipped catalogs first had each name."""

import functools
import os
from typing import TypeAlias

from wainwright.rules.sources.locations import SHIPPED, is_shipped
from wainwright.rules.sources.names import natural_order

# By sort ("members", "rows", "columns", "sections" or "states") and owner.
Names: TypeAlias = dict[tuple[str, str], frozenset[str]]


@functools.cache
def releases() -> list[Names]:
    """The names in each release, oldest first."""
    folder, names_by_release = os.path.join(SHIPPED, "_released"), []
    for name in sorted((n for n in os.listdir(folder) if n.endswith(".txt")), key=natural_order):
        with open(os.path.join(folder, name), encoding="utf-8") as file:
            lines = (line.split() for line in file if not line.startswith("#"))
            names_by_release.append(
                {(sort, owner): frozenset(names) for sort, owner, *names in lines}
            )
    return names_by_release


def first_text_of(sample: str) -> str | None:
    """The path of a shipped sample as it was first released, if it has changed since."""
    path = os.path.join(SHIPPED, "_released", "0.1.0", os.path.basename(sample))
    return path if is_shipped(sample) and os.path.isfile(path) else None


def first_release(sort: str, owner: str, name: str = "") -> int:
    """The first release, from 0, with `name` or else its owner; one past the last if none."""
    has = (
        (sort, owner) in release and (not name or name in release[sort, owner])
        for release in releases()
    )
    return next((number for number, is_there in enumerate(has) if is_there), len(releases()))
