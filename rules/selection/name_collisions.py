"""Names that the shipped catalogs gained after a saved catalog may have taken them.

Where one has, the newcomer steps aside: the shipped catalogs call it by another name, and the saved
catalog keeps the plain one. Nobody lists the newcomers: they are whatever the first release lacked.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from wainwright.rules.cache.memory import LARGE, MEDIUM, memoized
from wainwright.rules.definitions.catalogs import Catalog, Definitions
from wainwright.rules.selection.renaming import Renaming
from wainwright.rules.sources.releases import first_release, releases


class _DefinedNames(NamedTuple):
    """What some catalogs define."""

    owners: set[str]
    members: dict[str, set[str]]  # for each name, the kinds that define it
    others: set[tuple[str, str, str]]  # a sort, an owner and a name, as a release lists them
    parents: dict[str, set[str]]

    @classmethod
    def by(cls, catalogs: Iterable[Catalog]) -> "_DefinedNames":
        said = cls(set(), {}, set(), {})
        for definitions in _definitions(catalogs):
            said.owners.update(
                [t.name for t in definitions.tables], [k.name for k in definitions.kinds]
            )
            for block in (
                *definitions.kinds,
                *(addition.block for addition in definitions.additions),
            ):
                said.parents.setdefault(block.name, set()).update(m.name for m in block.extends)
            for entry in definitions.entries():
                said.members.setdefault(entry.name, set()).add(entry.kind)
            said.others.update(_others(definitions))
        return said


def _definitions(catalogs: Iterable[Catalog]) -> Iterator[Definitions]:
    for catalog in catalogs:
        yield from (catalog.definitions, *(amendment.adds for amendment in catalog.amendments))


def _others(said: Definitions) -> Iterator[tuple[str, str, str]]:
    yield from (("sections", "-", section.name) for section in said.sections)
    yield from (("states", "-", state.name) for state in said.states)
    for table in said.tables:
        yield from (("rows", table.name, name) for name in table.rows)
        yield from (("columns", table.name, name) for name in table.columns)
    for addition in said.additions:
        yield from (("rows", addition.block.name, name) for name in addition.row_names())
        yield from (("columns", addition.block.name, name) for name in addition.columns)


def with_room_made(catalogs: tuple[Catalog, ...]) -> tuple[Catalog, ...]:
    own = (catalog for catalog in catalogs if not catalog.location.source.is_shipped)
    return _with_room_made(catalogs) if any(_definitions(own)) else catalogs


@memoized(MEDIUM)
def _with_room_made(catalogs: tuple[Catalog, ...]) -> tuple[Catalog, ...]:
    shipped = tuple(catalog for catalog in catalogs if catalog.location.source.is_shipped)
    clash = _Clash(
        _said_as_shipped(shipped), _DefinedNames.by(c for c in catalogs if c not in shipped)
    )
    renaming = Renaming(clash.owners, clash.members(), clash.others())
    if not any(renaming):
        return catalogs
    return tuple(
        _renamed(catalog, renaming) if catalog in shipped else catalog for catalog in catalogs
    )


_said_as_shipped = memoized(LARGE)(_DefinedNames.by)


@memoized(LARGE)
def _renamed(catalog: Catalog, renaming: Renaming) -> Catalog:
    return renaming.catalog(catalog)


class _Clash:
    def __init__(self, shipped: _DefinedNames, own: _DefinedNames) -> None:
        self._shipped, self._own = shipped, own
        self.owners = frozenset(filter(_is_a_later_owner, shipped.owners & own.owners))

    def _lineage(self, kind: str, is_own: bool = False) -> set[str]:
        """A GM's kind does not lead to the shipped one whose name it has taken."""
        found = [kind]
        for each in found:
            is_theirs = is_own and each in self.owners
            parents = set() if is_theirs else self._shipped.parents.get(each, set())
            found += (
                parents | (self._own.parents.get(each, set()) if is_own else set())
            ).difference(found)
        return set(found)

    def _is_new(self, kind: str, name: str) -> bool:
        return all(first_release("members", each, name) for each in self._lineage(kind))

    def members(self) -> frozenset[tuple[str, str]]:
        """Each kind that has a member which must give way, with its name."""
        names = filter(self._gives_way, self._shipped.members.keys() & self._own.members.keys())
        kinds = self._shipped.parents
        return frozenset((k, name) for name in names for k in kinds if self._is_new(k, name))

    def _gives_way(self, name: str) -> bool:
        newcomers = {kind for kind in self._shipped.members[name] if self._is_new(kind, name)}
        # Whoever builds on a kind knows the members that it was released with.
        known = {
            kind
            for kind in newcomers - self.owners
            if first_release("members", kind, name) == first_release("members", kind)
        }
        takers = [k for k in self._own.members[name] if known.isdisjoint(self._lineage(k, True))]
        if newcomers == self._shipped.members[name]:
            return bool(takers)
        return any(
            taker in self._lineage(kind) or kind in self._lineage(taker, True)
            for taker in takers
            for kind in newcomers - self.owners
        )

    def others(self) -> frozenset[tuple[str, str, str]]:
        both = self._shipped.others & self._own.others
        return frozenset(each for each in both if first_release(*each) > first_release(*each[:2]))


def _is_a_later_owner(name: str) -> bool:
    return all((sort, name) not in releases()[0] for sort in ("members", "rows"))
