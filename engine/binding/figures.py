"""A graph's values. Given an earlier graph's, only those that a change reaches are worked out."""

import heapq
from collections.abc import Collection, Mapping
from typing import Any

from wainwright.engine.binding.bundles import GraphNode
from wainwright.engine.binding.ordering import Ordering
from wainwright.engine.binding.symbols import Symbols
from wainwright.rules.definitions.gaps import ABSENT


class Figures:
    def __init__(
        self,
        nodes: Mapping[int, GraphNode],
        touched: Mapping[int, GraphNode | None],
        ordering: Ordering,
        symbols: Symbols,
        earlier: "Figures | None",
        stand_ins: Mapping[str, Any] | None = None,
    ) -> None:
        """`stand_ins` take the place of the language's functions of those names."""
        self.changed: dict[int, Any] = {}  # each node whose value is new, with what it was
        self.namespace: dict[str, Any] = (
            dict(earlier.namespace)
            if earlier
            else {"__builtins__": symbols.scope, **(stand_ins or {})}
        )
        stale = set(ordering.remade)
        for number in touched if earlier else nodes:
            node = nodes.get(number)
            if node is None or node.assignment is None:
                was = self.namespace.pop(f"v{number}", ABSENT)
                if node:
                    self.namespace[f"v{number}"] = node.value
                stale.update(self._spread(number, was, ordering))
        if earlier:
            self._catch_up(stale, ordering)
        else:
            for step in ordering.steps:
                step.run(self.namespace)

    def _catch_up(self, stale: set[int], ordering: Ordering) -> None:
        waiting, done = sorted((ordering.level_of[number], number) for number in stale), set[int]()
        while waiting:
            if (number := heapq.heappop(waiting)[1]) not in done:
                step = ordering.step_of[number]
                before = {each: self.value(each) for each in step.numbers}
                step.run(self.namespace)
                done.update(before)
                for each, was in before.items():
                    for reader in self._spread(each, was, ordering):
                        heapq.heappush(waiting, (ordering.level_of[reader], reader))

    def value(self, number: int) -> Any:
        return self.namespace.get(f"v{number}", ABSENT)

    def _spread(self, number: int, was: Any, ordering: Ordering) -> Collection[int]:
        """The nodes that must be worked out again. A change stops where a value is as it was."""
        now = self.value(number)
        if type(now) is type(was) and now == was:
            return ()
        self.changed[number] = was
        return ordering.readers_of(number)
