"""A graph's values. Given an earlier graph's, only those that a change reaches are worked out."""

from collections.abc import Mapping
from typing import Any

from wainwright.engine.binding.bundles import Node
from wainwright.engine.binding.ordering import Ordering
from wainwright.engine.binding.symbols import Symbols
from wainwright.engine.running.gaps import ABSENT


class Figures:
    def __init__(
        self,
        nodes: Mapping[int, Node],
        touched: Mapping[int, Node | None],
        ordering: Ordering,
        symbols: Symbols,
        earlier: "Figures | None",
    ) -> None:
        self.moved: dict[int, Any] = {}  # each node whose value is new, with what it was
        self.namespace: dict[str, Any] = (
            dict(earlier.namespace) if earlier else {"__builtins__": symbols.scope}
        )
        stale = set(ordering.remade if earlier else nodes)
        for number in touched if earlier else nodes:
            node = nodes.get(number)
            if node is None or node.assignment is None:
                was = self.namespace.pop(f"v{number}", ABSENT)
                if node:
                    self.namespace[f"v{number}"] = node.value
                stale |= self._spread(number, was, ordering)
        for step in ordering.affected if earlier else ordering.steps:
            numbers = [each.number for each in step.assignments]
            if not stale.isdisjoint(numbers):
                before = list(map(self.value, numbers))
                step.run(self.namespace)
                for number, was in zip(numbers, before, strict=True) if earlier else ():
                    stale |= self._spread(number, was, ordering)

    def value(self, number: int) -> Any:
        return self.namespace.get(f"v{number}", ABSENT)

    def _spread(self, number: int, was: Any, ordering: Ordering) -> frozenset[int]:
        """The nodes that must be worked out again. A change stops where a value is as it was."""
        now = self.value(number)
        if type(now) is type(was) and now == was:
            return frozenset()
        self.moved[number] = was
        return ordering.readers_of(number)
