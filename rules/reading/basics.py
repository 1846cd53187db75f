"""The small pieces that tables, kinds and amendments are all made of."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from wainwright.rules.definitions.records import Mention, Origin, Scalar, Setting
from wainwright.rules.definitions.types import NUMBER, TEXT, YES_NO, Type
from wainwright.rules.reading import shapes
from wainwright.rules.sources.locations import Location
from wainwright.rules.sources.names import RESERVED, normalized, spoken
from wainwright.rules.sources.problems import refusal
from wainwright.units.known import unit_named
from wainwright.units.unit import DeclaredUnits, Unit, UnitError

_NAME = re.compile(r"[^\W\d]\w*")
_NAMED_TYPES = {
    "number": NUMBER,
    "whole": Type("number", whole=True),
    "text": TEXT,
    "yes/no": YES_NO,
}


def origin_of(shape: shapes.Described | shapes.Amendment, within: Origin) -> Origin:
    """A block's origin. Chapter, page and confidence carry down from `within`; remarks do not."""
    return Origin(
        within.catalog,
        within.amendment,
        str(shape.page or within.page),
        shape.confidence or within.confidence,
        shape.note or "",
        shape.ruling or "",
        shape.alternative or "",
        (isinstance(shape, shapes.Kind | shapes.Table) and shape.chapter) or within.chapter,
        shape.unstated or "",
    )


def valid_name(name: str, location: Location, taken: frozenset[str] = frozenset()) -> str:
    if not _NAME.fullmatch(name):
        fix = "a name is letters, digits and _, and starts with a letter"
        raise refusal(f'"{name}" cannot be used in a formula', location, fix, on_key=True)
    if name in taken:
        message = f'"{name}" is a word of the language'
        raise refusal(message, location, "choose another name", on_key=True)
    return name


def with_capitals(written: Iterable[str]) -> dict[str, str]:
    """A label for each name that is written with a capital, so that it is shown with that."""
    return {normalized(name): spoken(name.strip()) for name in written if name != name.lower()}


def mentions(
    names: list[str] | str, location: Location, amendment: str = ""
) -> tuple[Mention, ...]:
    if isinstance(names, str):
        return (Mention(names, location, amendment),)
    return tuple(Mention(name, location.at(index), amendment) for index, name in enumerate(names))


def flatten_table(
    tree: Mapping[str, Any], location: Location, words: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], Any, Location]]:
    """Each dotted key in full, so that `"a.b" = 1` and `a.b = 1` are the same."""
    for key, value in tree.items():
        if isinstance(value, dict) and value:
            yield from flatten_table(value, location.at(key), (*words, *key.split(".")))
        else:
            yield (*words, *key.split(".")), value, location.at(key)


def settings(tree: Mapping[str, Any], location: Location) -> tuple[Setting, ...]:
    return tuple(
        Setting(".".join(words), value, at) for words, value, at in flatten_table(tree, location)
    )


def valid_unit_name(name: str, location: Location) -> str:
    if name.lower() in RESERVED or name.lower() in _NAMED_TYPES:
        message = f'"{name}" is a word of the language'
        raise refusal(message, location, "choose another name", on_key=True)
    return name


def scalar(value: object, location: Location) -> Scalar:
    if isinstance(value, str | bool):
        return value
    if not isinstance(value, int | float):
        raise refusal("this should be a figure, a formula or a word", location)
    if abs(value) > 1e308 or math.isnan(value):
        raise refusal("this is not a usable number", location)
    return float(value)


def read_unit(text: str, location: Location, units: DeclaredUnits | None) -> Unit:
    try:
        return unit_named(re.sub(r"\s*([*/])\s*", r"\1", text.strip()), units)
    except UnitError as error:
        raise refusal(error.cause, location, error.fix) from None


def type_named(text: str, location: Location, units: DeclaredUnits | None) -> Type:
    """The type that a unit, or a word such as "text", stands for."""
    return _NAMED_TYPES.get(text) or Type("number", read_unit(text, location, units))


def read_type(shape: shapes.Typed, location: Location, units: DeclaredUnits | None) -> Type | None:
    part = shape.part if isinstance(shape, shapes.Input) else None
    numeric = shape.type in ("number", "whole")
    declarations = [shape.unit, shape.choice, part, None if numeric and shape.unit else shape.type]
    if sum(word is not None for word in declarations) > 1:
        raise refusal("give only one of unit, choice, type and part", location, on_key=True)
    if part is not None:
        return Type("part", kinds=frozenset([part]))
    if shape.choice is not None and not shape.choice:
        raise refusal("there is nothing to choose from", location.at("choice"))
    if isinstance(shape.choice, str):
        return Type("text", table=shape.choice)
    if shape.choice:
        return Type("text", choices=tuple(map(normalized, shape.choice)))
    if shape.unit is not None:
        declared = type_named(shape.unit, location.at("unit"), units)
        return declared._replace(whole=shape.type == "whole")
    return _NAMED_TYPES[shape.type] if shape.type else None
