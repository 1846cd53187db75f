"""Which kinds could be where: below, above or inside which others."""

import functools
from collections.abc import Callable, Iterable, Mapping
from typing import TypeAlias

from wainwright.rules.assembly.kinds import Kind
from wainwright.rules.assembly.members import Member
from wainwright.rules.cache.memory import MEDIUM, memoized

Kinds: TypeAlias = frozenset[str]


@memoized(MEDIUM)
def _answers_for(outlines: tuple[object, ...]) -> dict[tuple[str, Kinds], Kinds]:
    """Most amendments move no kind, and so can share what has been worked out."""
    return {}


class Hierarchy:
    def __init__(self, kinds: Mapping[str, Kind]) -> None:
        self._kinds = kinds
        self._slots = {name: kind.slots for name, kind in kinds.items()}
        self._answers = _answers_for(tuple(kind.outline for kind in kinds.values()))
        self._members: dict[tuple[str, Kinds], list[Member]] = {}

    @functools.cached_property
    def _descendants(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {name: set() for name in self._kinds}
        for name, kind in self._kinds.items():
            for ancestor in kind.lineage:
                found[ancestor].add(name)
        return found

    def _answer(self, question: str, kinds: Kinds, find: Callable[[], Iterable[str]]) -> Kinds:
        if (question, kinds) not in self._answers:
            self._answers[question, kinds] = frozenset(find())
        return self._answers[question, kinds]

    def descendants(self, kinds: Kinds) -> Kinds:
        """These kinds, and all that extend them."""
        return self._answer(
            "descendants", kinds, lambda: (d for k in kinds for d in self._descendants.get(k, ()))
        )

    def children(self, kinds: Kinds) -> Kinds:
        def find() -> Kinds:
            slots = frozenset().union(*(self._slots[kind] for kind in self.descendants(kinds)))
            return self.descendants(slots)

        return self._answer("children", kinds, find)

    def parents(self, kinds: Kinds) -> Kinds:
        def find() -> Iterable[str]:
            fitting = {a for kind in self.descendants(kinds) for a in self._kinds[kind].lineage}
            return (name for name, slots in self._slots.items() if not slots.isdisjoint(fitting))

        return self._answer("parents", kinds, find)

    def inside(self, kinds: Kinds) -> Kinds:
        return self._answer(
            "inside", kinds, lambda: self._reach(self.children(kinds), self.children)
        )

    def roots(self, kinds: Kinds) -> Kinds:
        def find() -> Iterable[str]:
            above = self._reach(self.descendants(kinds), self.parents)
            return [name for name in above if self._kinds[name].root] or above

        return self._answer("roots", kinds, find)

    def _reach(self, start: Kinds, step: Callable[[Kinds], Kinds]) -> Kinds:
        """All that repeated steps lead to. A root is complete in itself, so steps stop there."""
        reached, edge = start, start
        while edge := step(frozenset(k for k in edge if not self._kinds[k].root)) - reached:
            reached |= edge
        return reached

    def members_named(self, kinds: Kinds, name: str) -> list[Member]:
        """Each distinct member so named, among these kinds and their descendants."""
        if (name, kinds) not in self._members:
            found = (self._kinds[kind].member(name) for kind in sorted(self.descendants(kinds)))
            self._members[name, kinds] = list(dict.fromkeys(filter(None, found)))
        return self._members[name, kinds]

    def member_names(self, kinds: Kinds) -> set[str]:
        return {name for kind in self.descendants(kinds) for name in self._kinds[kind].members}
