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
    """The shared memo for these outlines. Most amendments move no kind, and so can share one."""
    return {}


class Hierarchy:
    """Answers which kinds can extend, hold or be held by which others."""

    def __init__(self, kinds: Mapping[str, Kind]) -> None:
        self._kinds = kinds
        self._slots = {name: kind.slots for name, kind in kinds.items()}
        self._answers = _answers_for(tuple(kind.outline for kind in kinds.values()))
        self._members: dict[tuple[str, Kinds], list[Member]] = {}

    @functools.cached_property
    def _descendants(self) -> dict[str, set[str]]:
        descendants: dict[str, set[str]] = {name: set() for name in self._kinds}
        for name, kind in self._kinds.items():
            for ancestor in kind.lineage:
                descendants[ancestor].add(name)
        return descendants

    def _answer(self, question: str, kinds: Kinds, find: Callable[[], Iterable[str]]) -> Kinds:
        if (question, kinds) not in self._answers:
            self._answers[question, kinds] = frozenset(find())
        return self._answers[question, kinds]

    def descendants(self, kinds: Kinds) -> Kinds:
        """These kinds, and all that extend them."""
        return self._answer(
            "descendants",
            kinds,
            lambda: (
                descendant for kind in kinds for descendant in self._descendants.get(kind, ())
            ),
        )

    def children(self, kinds: Kinds) -> Kinds:
        """The kinds that one of `kinds` could hold directly."""

        def find() -> Kinds:
            slots = frozenset().union(*(self._slots[kind] for kind in self.descendants(kinds)))
            return self.descendants(slots)

        return self._answer("children", kinds, find)

    def parents(self, kinds: Kinds) -> Kinds:
        """The kinds that could directly hold one of `kinds`."""

        def find() -> Iterable[str]:
            fitting = {
                ancestor
                for kind in self.descendants(kinds)
                for ancestor in self._kinds[kind].lineage
            }
            return (name for name, slots in self._slots.items() if not slots.isdisjoint(fitting))

        return self._answer("parents", kinds, find)

    def inside(self, kinds: Kinds) -> Kinds:
        """The kinds that could be within one of `kinds`, at any depth."""
        return self._answer(
            "inside", kinds, lambda: self._reach(self.children(kinds), self.children)
        )

    def roots(self, kinds: Kinds) -> Kinds:
        """The kinds that could be at the top of a design that has one of `kinds`."""

        def find() -> Iterable[str]:
            above = self._reach(self.descendants(kinds), self.parents)
            return [name for name in above if self._kinds[name].root] or above

        return self._answer("roots", kinds, find)

    def _reach(self, start: Kinds, step: Callable[[Kinds], Kinds]) -> Kinds:
        """The kinds that repeated steps lead to. Steps stop at a root, which is complete."""
        reached, frontier = start, start
        while (
            frontier := step(frozenset(kind for kind in frontier if not self._kinds[kind].root))
            - reached
        ):
            reached |= frontier
        return reached

    def members_named(self, kinds: Kinds, name: str) -> list[Member]:
        """Each distinct member called `name`, among these kinds and their descendants."""
        if (name, kinds) not in self._members:
            members = (self._kinds[kind].member(name) for kind in sorted(self.descendants(kinds)))
            self._members[name, kinds] = list(dict.fromkeys(filter(None, members)))
        return self._members[name, kinds]

    def member_names(self, kinds: Kinds) -> set[str]:
        return {name for kind in self.descendants(kinds) for name in self._kinds[kind].members}
