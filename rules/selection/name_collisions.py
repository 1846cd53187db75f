"""Names that the shipped catalogs gained after a saved catalog may have taken them.

Where one has, the shipped catalogs call their own by another name, and the saved catalog keeps the
plain one. Nobody lists the new names: they are whatever the first release lacked.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from wainwright.rules.cache.memory import LARGE, MEDIUM, memoized
from wainwright.rules.definitions.catalogs import Catalog, Definitions
from wainwright.rules.selection.renaming import Renaming
from wainwright.rules.sources.releases import first_release, releases


class _DefinedNames(NamedTuple):
    """The names that some catalogs define."""

    owners: set[str]
    members: dict[str, set[str]]  # for each name, the kinds that define it
    others: set[tuple[str, str, str]]  # a sort, an owner and a name, as a release lists them
    parents: dict[str, set[str]]

    @classmethod
    def by(cls, catalogs: Iterable[Catalog]) -> "_DefinedNames":
        names = cls(set(), {}, set(), {})
        for definitions in _definitions(catalogs):
            names.owners.update(
                [table.name for table in definitions.tables],
                [kind.name for kind in definitions.kinds],
            )
            for block in (
                *definitions.kinds,
                *(addition.block for addition in definitions.additions),
            ):
                names.parents.setdefault(block.name, set()).update(
                    parent.name for parent in block.extends
                )
            for entry in definitions.entries():
                names.members.setdefault(entry.name, set()).add(entry.kind)
            names.others.update(_others(definitions))
        return names


def _definitions(catalogs: Iterable[Catalog]) -> Iterator[Definitions]:
    for catalog in catalogs:
        yield from (catalog.definitions, *(amendment.adds for amendment in catalog.amendments))


def _others(definitions: Definitions) -> Iterator[tuple[str, str, str]]:
    yield from (("sections", "-", section.name) for section in definitions.sections)
    yield from (("states", "-", state.name) for state in definitions.states)
    for table in definitions.tables:
        yield from (("rows", table.name, name) for name in table.rows)
        yield from (("columns", table.name, name) for name in table.columns)
    for addition in definitions.additions:
        yield from (("rows", addition.block.name, name) for name in addition.row_names())
        yield from (("columns", addition.block.name, name) for name in addition.columns)


def with_collisions_renamed(catalogs: tuple[Catalog, ...]) -> tuple[Catalog, ...]:
    """The catalogs, with each later shipped name changed where a GM's catalog has taken it."""
    own = (catalog for catalog in catalogs if not catalog.location.source.is_shipped)
    return _with_collisions_renamed(catalogs) if any(_definitions(own)) else catalogs


@memoized(MEDIUM)
def _with_collisions_renamed(catalogs: tuple[Catalog, ...]) -> tuple[Catalog, ...]:
    shipped = tuple(catalog for catalog in catalogs if catalog.location.source.is_shipped)
    clash = _Clash(
        _shipped_names(shipped),
        _DefinedNames.by(catalog for catalog in catalogs if catalog not in shipped),
    )
    renaming = Renaming(clash.owners, clash.members(), clash.others())
    if not any(renaming):
        return catalogs
    return tuple(
        _renamed(catalog, renaming) if catalog in shipped else catalog for catalog in catalogs
    )


_shipped_names = memoized(LARGE)(_DefinedNames.by)


@memoized(LARGE)
def _renamed(catalog: Catalog, renaming: Renaming) -> Catalog:
    return renaming.catalog(catalog)


class _Clash:
    """Finds the names that both the shipped catalogs and a GM's own define."""

    def __init__(self, shipped: _DefinedNames, own: _DefinedNames) -> None:
        self._shipped, self._own = shipped, own
        self.owners = frozenset(filter(_is_a_later_owner, shipped.owners & own.owners))

    def _lineage(self, kind: str, is_own: bool = False) -> set[str]:
        """A kind and its ancestors. A GM's kind does not lead to the shipped one of its name."""
        lineage = [kind]
        for ancestor in lineage:
            is_theirs = is_own and ancestor in self.owners
            parents = set() if is_theirs else self._shipped.parents.get(ancestor, set())
            lineage += (
                parents | (self._own.parents.get(ancestor, set()) if is_own else set())
            ).difference(lineage)
        return set(lineage)

    def _is_new(self, kind: str, name: str) -> bool:
        return all(first_release("members", ancestor, name) for ancestor in self._lineage(kind))

    def members(self) -> frozenset[tuple[str, str]]:
        """The kind and the name of each shipped member that must be renamed."""
        names = filter(
            self._must_be_renamed, self._shipped.members.keys() & self._own.members.keys()
        )
        kinds = self._shipped.parents
        return frozenset(
            (kind, name) for name in names for kind in kinds if self._is_new(kind, name)
        )

    def _must_be_renamed(self, name: str) -> bool:
        new_in = {kind for kind in self._shipped.members[name] if self._is_new(kind, name)}
        # Whoever builds on a kind knows the members that it was released with.
        released_with = {
            kind
            for kind in new_in - self.owners
            if first_release("members", kind, name) == first_release("members", kind)
        }
        takers = [
            kind
            for kind in self._own.members[name]
            if released_with.isdisjoint(self._lineage(kind, True))
        ]
        if new_in == self._shipped.members[name]:
            return bool(takers)
        return any(
            taker in self._lineage(kind) or kind in self._lineage(taker, True)
            for taker in takers
            for kind in new_in - self.owners
        )

    def others(self) -> frozenset[tuple[str, str, str]]:
        both = self._shipped.others & self._own.others
        return frozenset(
            listed for listed in both if first_release(*listed) > first_release(*listed[:2])
        )


def _is_a_later_owner(name: str) -> bool:
    return all((sort, name) not in releases()[0] for sort in ("members", "rows"))
