"""Fit TOML to a shape. msgspec does it at speed; only what it refuses is walked, to say why."""

from collections.abc import Collection
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from wainwright.rules.definitions.actions import RuleAction
from wainwright.rules.sources.locations import Location
from wainwright.rules.sources.names import find, suggest
from wainwright.rules.sources.problems import InputError, Problem

Shape = TypeVar("Shape")

_UNFIT = object()
_SORTS: dict[type[inspect.Type], tuple[tuple[type, ...], str]] = {
    inspect.StrType: ((str,), "text in quotes"),
    inspect.LiteralType: ((str,), "text in quotes"),
    inspect.BoolType: ((bool,), "true or false"),
    inspect.IntType: ((int,), "a whole number"),
    inspect.FloatType: ((int, float), "a number"),
    inspect.ListType: ((list,), "a list in [ ]"),
    inspect.DictType: ((dict,), "a table in { }"),
    inspect.StructType: ((dict,), "a table in { }"),
}


def fitted(data: object, shape: type[Shape], location: Location, problems: list[Problem]) -> Shape:
    """`data` as a `shape`, less whatever does not fit, which goes to `problems`."""
    try:
        return msgspec.convert(data, shape)
    except msgspec.ValidationError:
        misfits: list[Problem] = []
        pruned = _pruned(data, inspect.type_info(shape), location, misfits)
    if pruned is _UNFIT:
        raise InputError(*misfits)
    problems += misfits
    return msgspec.convert(pruned, shape)


def _pruned(data: Any, shape: inspect.Type, location: Location, problems: list[Problem]) -> Any:
    """`data` less whatever does not fit `shape`, or _UNFIT if none of it can be kept."""
    options = shape.types if isinstance(shape, inspect.UnionType) else (shape,)
    if any(isinstance(option, inspect.AnyType) for option in options):
        return data
    options = tuple(option for option in options if type(option) in _SORTS)
    match next((option for option in options if type(data) in _SORTS[type(option)][0]), None):
        case None:
            wanted = " or ".join(dict.fromkeys(_SORTS[type(option)][1] for option in options))
            problems.append(Problem(f"this should be {wanted}", location))
        case inspect.LiteralType(values=values):
            words = [str(value) for value in values]
            if word := find(data, words):
                return word
            problems.append(Problem(f'"{data}" is not a choice', location, (suggest(data, words),)))
        case inspect.FloatType() if abs(data) > 1e308:
            problems.append(Problem("this is too large a number", location))
        case inspect.ListType(item_type=inner):
            items = [_pruned(item, inner, location.at(n), problems) for n, item in enumerate(data)]
            return [item for item in items if item is not _UNFIT]
        case inspect.DictType(value_type=inner):
            entries = {key: _pruned(data[key], inner, location.at(key), problems) for key in data}
            return {key: item for key, item in entries.items() if item is not _UNFIT}
        case inspect.StructType() as struct:
            return _pruned_fields(data, struct, location, problems)
        case _:
            return data
    return _UNFIT


def _pruned_fields(
    data: dict[str, Any], shape: inspect.StructType, location: Location, problems: list[Problem]
) -> Any:
    fields = {field.encode_name: field for field in shape.fields}
    kept = {}
    reported = len(problems)
    for key, item in _joined(data, fields).items():
        name = find(key, fields)
        if name is None or name in kept:
            message = f'"{key}" is given twice' if name else f'"{key}" is not a key here'
            fix = "" if name else suggest(key, fields)
            if location.keys[-2:] == (RuleAction.ADD.key, "sheet"):
                fix = f'a section is changed with set, as in set."sheet.{key}.columns.TL" = "..."'
            problems.append(Problem(message, location.at(key), (fix,), on_key=True))
        elif (item := _pruned(item, fields[name].type, location.at(key), problems)) is not _UNFIT:
            kept[name] = item
    missing = [name for name, field in fields.items() if field.required and name not in kept]
    if missing and len(problems) == reported:
        problems.append(Problem(f'this needs "{missing[0]}"', location, on_key=True))
    return _UNFIT if missing else kept


def _joined(data: dict[str, Any], names: Collection[str]) -> dict[str, Any]:
    """`data`, with tables such as [Amendment.a] and [amendment.b] joined, unless they overlap."""
    joined: dict[str, Any] = {}
    firsts: dict[str, str] = {}
    for key, item in data.items():
        first = firsts.setdefault(find(key, names) or key, key)
        earlier = joined.get(first)
        if isinstance(earlier, dict) and isinstance(item, dict) and earlier.keys().isdisjoint(item):
            joined[first] = earlier | item
        else:
            joined[key] = item
    return joined
