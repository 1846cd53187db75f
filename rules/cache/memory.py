"""The one owner of every memo that depends on a catalog or a design.

A memo's key is all of its function's arguments, which are immutable. A function that reads files
is given their contents, or records what it read in a `FileSnapshot`.
"""

import functools
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, ParamSpec, TypeAlias, TypeVar

Parameters = ParamSpec("Parameters")
Value = TypeVar("Value")
# Each memo with its weight, by function and then by arguments.
Generation: TypeAlias = defaultdict[object, dict[object, tuple[Any, int]]]

# Weights, each about a kilobyte.
SMALL, MEDIUM, LARGE, HUGE = 1, 200, 2_000, 20_000
_BOUND = 200_000
_MISSING = object()


class Memory:
    """A store of memos, of at most `bound` in weight.

    They are in two generations. When the younger has half the weight, the older is dropped, but for
    what has been used since.
    """

    def __init__(self, bound: int = _BOUND) -> None:
        self._bound = bound
        self._weight = 0
        self._younger: Generation = defaultdict(dict)
        self._older: Generation = defaultdict(dict)

    @staticmethod
    def current() -> "Memory":
        return _current.get()

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Make this the current Memory of this thread for a block. Otherwise threads share one."""
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)

    def get(self, table: object, key: object, default: object = None) -> Any:
        """The memo under `key`, or else `default`. Using a memo makes it young again."""
        memo = self._younger[table].get(key)
        if memo is None and (memo := self._older[table].pop(key, None)):
            self.put(table, key, *memo)
        return memo[0] if memo else default

    def put(self, table: object, key: object, value: object, weight: int = SMALL) -> None:
        if self._weight + weight > self._bound // 2:
            self._older, self._younger, self._weight = self._younger, defaultdict(dict), 0
        self._younger[table][key] = value, weight
        self._weight += weight


_current = ContextVar("memory", default=Memory())  # noqa: B039 - it is meant to be shared


def memoized(
    weight: int | Callable[..., int] = SMALL,
) -> Callable[[Callable[Parameters, Value]], Callable[Parameters, Value]]:
    """Remember a function's results in the current Memory. `weight` may go by the arguments."""

    def decorate(function: Callable[..., Value]) -> Callable[..., Value]:
        @functools.wraps(function, updated=())
        def remembering(*arguments: object, **named: object) -> Any:
            memory, key = _current.get(), (arguments, *named.items()) if named else arguments
            if (value := memory.get(function, key, _MISSING)) is _MISSING:
                value = function(*arguments, **named)
                own_weight = weight(*arguments, **named) if callable(weight) else weight
                memory.put(function, key, value, own_weight)
            return value

        return remembering

    return decorate
