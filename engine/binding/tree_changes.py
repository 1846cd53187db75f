"""Which facts about a tree of parts differ from an earlier graph's."""

from collections.abc import Callable

from wainwright.engine.binding.facts import (
    DesignNameFact,
    GivenFact,
    HistoryFact,
    LineageFact,
    SearchFact,
    ShapeFact,
    search_basis,
    shape_of,
)
from wainwright.engine.binding.parts import Part
from wainwright.engine.binding.path_resolver import PathResolver


class TreeSnapshot:
    """The facts about a finished tree, with the resolver that answers questions about it."""

    def __init__(self, parts: list[Part], resolver: PathResolver) -> None:
        self._parts = parts
        self._resolver = resolver
        self._shapes = {part.path: shape_of(part) for part in parts}
        self._search_bases = [search_basis(part) for part in parts]
        self._given = {GivenFact(part.path, name, False) for part in parts for name in part.given}
        self._given |= {GivenFact(part.path, name, True) for part in parts for name in part.pins}

    def changes_since(self, earlier: "TreeSnapshot") -> set[object]:
        """The facts that were otherwise in an earlier tree.

        The resolver takes over the earlier one's questions, since reused bundles rest on them.
        """
        moved = {path for path, _ in self._shapes.items() ^ earlier._shapes.items()}
        is_renamed = self._parts[0].label != earlier._parts[0].label
        return {
            *([DesignNameFact()] if is_renamed else []),
            *(self._given ^ earlier._given),
            *self._changed_histories(earlier),
            *self._changed_searches(earlier, moved),
            *map(LineageFact, moved),
            *(ShapeFact(path) for path in moved if self._details(path) != earlier._details(path)),
        }

    def _details(self, path: str) -> object:
        shape = self._shapes.get(path)
        return shape and shape.details

    def _changed_histories(self, earlier: "TreeSnapshot") -> list[HistoryFact]:
        changed = []
        for fact, old_member in earlier._resolver.histories.items():
            kind = self._resolver.book.kinds.get(fact.kind)
            member = kind.member(fact.name) if kind else None
            self._resolver.histories[fact] = member
            if member is not old_member:
                changed.append(fact)
        return changed

    def _changed_searches(self, earlier: "TreeSnapshot", moved: set[str]) -> list[SearchFact]:
        """The searches whose results differ. `moved` has the parts that came, went or changed."""
        resolver, old_results = self._resolver, earlier._resolver.search_results
        if not moved and self._search_bases == earlier._search_bases:
            resolver.search_results = old_results | resolver.search_results
            return []
        holders = {part.path: part for part in self._parts}
        is_unaffected = self._test_for_unaffected(earlier, moved)
        changed = []
        for search, old_paths in old_results.items():
            holder = holders.get(search.holder)
            if is_unaffected(search):
                resolver.search_results.setdefault(search, old_paths)
            elif (
                not holder
                or old_paths != [part.path for part in resolver.run_search(holder, search)]
                or moved.intersection(old_paths)
            ):
                changed.append(search)
        return changed

    def _test_for_unaffected(
        self, earlier: "TreeSnapshot", moved: set[str]
    ) -> Callable[[SearchFact], bool]:
        """A test for the searches by kind that no part which came, went or moved could answer."""
        order = [path for path in self._shapes if path not in moved]
        old_order = [path for path in earlier._shapes if path not in moved]
        is_in_order = order == old_order
        shapes = (tree._shapes.get(path) for tree in (self, earlier) for path in moved)
        moved_kinds = frozenset().union(*(shape.lineage for shape in shapes if shape))
        return lambda search: (
            is_in_order
            and search.reach in ("parts", "inside")
            and search.holder not in moved
            and bool(search.kinds)
            and moved_kinds.isdisjoint(search.kinds)
        )
