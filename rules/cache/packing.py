"""Pickling that is quick to load."""

import io
import pickle
from collections.abc import Sequence
from typing import Any, TypeVar, cast

Item = TypeVar("Item")


class _Packer(pickle.Pickler):
    def reducer_override(self, value: object) -> Any:
        """Have a named tuple made again in C, without a call to its own `__new__`."""
        if isinstance(value, tuple) and type(value).__reduce__ is tuple.__reduce__:
            return tuple.__new__, (type(value), tuple(value))
        return NotImplemented


def packed(value: object) -> bytes:
    """A pickle of `value` that is slower to make than a plain one, and quicker to load."""
    _Packer(body := io.BytesIO()).dump(value)
    return body.getvalue()


class LazySequence(Sequence[Item]):
    """A sequence that few runs want. Once cached, it stays packed until it is read."""

    def __init__(self, items: tuple[Item, ...] | bytes) -> None:
        self._contents = items

    def _items(self) -> tuple[Item, ...]:
        if isinstance(self._contents, bytes):
            self._contents = cast(tuple[Item, ...], pickle.loads(self._contents))
        return self._contents

    def __getitem__(self, index: Any) -> Any:
        return self._items()[index]

    def __len__(self) -> int:
        return len(self._items())

    def __reduce__(self) -> tuple[Any, ...]:
        return LazySequence, (packed(self._items()),)
