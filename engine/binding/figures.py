"""A graph's values. Given an earlier graph's, only those that a change reaches are worked out."""

import heapq
from collections.abc import Collection, Mapping
from typing import Any

from wainwright.engine.binding.bundles import GraphNode
from wainwright.engine.binding.ordering import Ordering
from wainwright.engine.binding.symbols import Symbols
from wainwright.rules.definitions.gaps import ABSENT


class Figures:
    """The value of every node of a graph, held in the namespace that its code runs in."""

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
        self.changed: dict[int, Any] = {}  # each node whose value is new, with its old value
        self.namespace: dict[str, Any]
        if earlier:
            self.namespace = dict(earlier.namespace)
        else:
            self.namespace = {"__builtins__": symbols.scope, **(stand_ins or {})}
        stale = set(ordering.rebuilt)
        for number in touched if earlier else nodes:
            node = nodes.get(number)
            if node is None or node.assignment is None:  # it is gone, or is a parameter
                old_value = self.namespace.pop(f"v{number}", ABSENT)
                if node:
                    self.namespace[f"v{number}"] = node.value
                stale.update(self._propagate(number, old_value, ordering))
        if earlier:
            self._recompute(stale, ordering)
        else:
            for step in ordering.steps:
                step.run(self.namespace)

    def _recompute(self, stale: set[int], ordering: Ordering) -> None:
        """Run the stale steps and all that their changes reach, lowest level first."""
        waiting = sorted((ordering.level_of[number], number) for number in stale)  # a heap
        done: set[int] = set()
        while waiting:
            if (number := heapq.heappop(waiting)[1]) not in done:
                step = ordering.step_of[number]
                old_values = {member: self.value(member) for member in step.numbers}
                step.run(self.namespace)
                done.update(old_values)
                for member, old_value in old_values.items():
                    for reader in self._propagate(member, old_value, ordering):
                        heapq.heappush(waiting, (ordering.level_of[reader], reader))

    def value(self, number: int) -> Any:
        return self.namespace.get(f"v{number}", ABSENT)

    def _propagate(self, number: int, old_value: Any, ordering: Ordering) -> Collection[int]:
        """Record a node's change and return its readers; or return none if it is unchanged."""
        new_value = self.value(number)
        if type(new_value) is type(old_value) and new_value == old_value:
            return ()
        self.changed[number] = old_value
        return ordering.readers_of(number)
