"""The operations on a TOML file, and what each means for its parsed data. None sees any text."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias, assert_never

from wainwright.rules.sources import Keys


@dataclass(frozen=True)
class Add:
    """A new key, with any tables that lead to it; or a new item at an index of a list."""

    keys: Keys
    value: object
    before: str | None = None  # a key of the same table; otherwise it comes last
    as_block: bool = False  # under a [heading] of its own, where it can have one


@dataclass(frozen=True)
class Replace:
    """Another value for a key or an item that is not a table."""

    keys: Keys
    value: object


@dataclass(frozen=True)
class Drop:
    """The removal of a key or an item, with the comments that it owns or without them."""

    keys: Keys
    with_comments: bool = True


@dataclass(frozen=True)
class Rename:
    """Another name for the last of `keys`. Its value stays in its place."""

    keys: Keys
    name: str


@dataclass(frozen=True)
class Move:
    """A move of a value with its comments. `target` is as it will be once the source has gone."""

    source: Keys
    target: Keys
    before: str | None = None
    keeps_source: bool = False


@dataclass(frozen=True)
class Comment:
    """Lines to go above a value. The data stays as it is."""

    keys: Keys
    lines: Sequence[str]


Operation: TypeAlias = Add | Replace | Drop | Rename | Move | Comment


def is_under(keys: Keys, outer: Keys) -> bool:
    """Whether `keys` are `outer`, or lead through it."""
    return keys[: len(outer)] == outer


def value_at(data: Any, keys: Keys) -> Any:
    for key in keys:
        data = data[key]
    return data


def nested(keys: Keys, value: object) -> Any:
    """The tables and lists that would have just this value at these keys."""
    for key in reversed(keys):
        value = [value] if isinstance(key, int) else {key: value}
    return value


def apply(operation: Operation, data: dict[str, Any]) -> None:
    """Carry out an operation on parsed data, in place."""
    match operation:
        case Add(keys, value, before):
            _add(data, keys, copy.deepcopy(value), before)
        case Replace(keys, value):
            value_at(data, keys[:-1])[keys[-1]] = copy.deepcopy(value)
        case Drop(keys):
            del value_at(data, keys[:-1])[keys[-1]]
        case Rename(keys, name):
            _add(data, (*keys[:-1], name), value_at(data, keys), str(keys[-1]))
            apply(Drop(keys), data)
        case Move(source, target, before, keeps_source):
            value = value_at(data, source)
            if not keeps_source:
                apply(Drop(source), data)
            apply(Add(target, value, before), data)
        case Comment():
            pass
        case _:
            assert_never(operation)


def _add(holder: Any, keys: Keys, value: object, before: str | None) -> None:
    key = keys[0]
    if keys[1:] and (key in holder if isinstance(holder, Mapping) else isinstance(key, int)):
        _add(holder[key], keys[1:], value, before)
    elif isinstance(key, int):
        holder.insert(key, value)
    else:
        assert key not in holder, keys
        later = [*holder][[*holder].index(before) :] if before in holder else []
        holder[key] = nested(keys[1:], value)
        for later_key in later:
            holder[later_key] = holder.pop(later_key)
