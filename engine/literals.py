"""What a design or a caller gives for an input, read as that input's type."""

import math
import re
from typing import Any, NamedTuple

from wainwright.rules.names import find, listing, nearest
from wainwright.rules.problems import InputError, Problem, refusal
from wainwright.rules.records import Scalar
from wainwright.rules.sources import Location
from wainwright.rules.types import NUMBER, Type
from wainwright.units.naming import describe, likely_fix
from wainwright.units.printing import print_figure
from wainwright.units.reading import EATEN_DOLLAR, Figure, read_figure
from wainwright.units.unit import PLAIN, UnitError, unit_named

_YES_NO = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}
_LOOKS_LIKE_FORMULA = re.compile(r"[(\[']|\w\.[^\W\d]")


class InputSpec(NamedTuple):
    name: str
    type: Type
    choices: tuple[str, ...] = ()
    least: float = -math.inf
    most: float = math.inf

    @property
    def takes_any_number(self) -> bool:
        return self.type == NUMBER and self.least == -math.inf and self.most == math.inf

    def bounds(self) -> str:
        """What a figure must be, such as `a whole number, at least 1`."""
        words = ["a whole number"] if self.type.whole else []
        for word, limit in (("at least", self.least), ("at most", self.most)):
            words += (
                [f"{word} {print_figure(limit, self.type.unit)}"] if math.isfinite(limit) else []
            )
        return ", ".join(words)

    def allows(self, number: float) -> bool:
        slack = 1e-9 * abs(number)
        in_unit = self.type.unit.from_base(number) if self.type.whole else 0.0
        return self.least - slack <= number <= self.most + slack and in_unit.is_integer()


def read_literal(spec: InputSpec, given: Any, location: Location) -> Scalar | None:
    """The value, with figures in base units; or None if `given` is a formula."""
    if isinstance(given, list | dict | tuple) or given is None:
        raise refusal(f'"{spec.name}" takes one value: {spec.type.describe()}', location)
    if spec.type.sort == "number":
        return _number(spec, given, location)
    text = str(given).strip()
    if spec.type.sort == "yes/no":
        if text.lower() in _YES_NO:
            return _YES_NO[text.lower()]
        if isinstance(given, str) and not text.isalnum():
            return None
        raise refusal(f'"{spec.name}" is a yes or no', location, "write true or false")
    if not spec.type.is_choice:
        return str(given)
    if choice := find(text, spec.choices) or find(text.removesuffix("."), spec.choices):
        return choice
    if _LOOKS_LIKE_FORMULA.search(text):
        return None
    near = nearest(text, spec.choices)
    notes = (f'did you mean "{near}"?' if near else "", f"the choices are {listing(spec.choices)}")
    raise refusal(f'"{text}" is not a choice for "{spec.name}"', location, *notes)


def _number(spec: InputSpec, given: Any, location: Location) -> float | None:
    try:
        figure = _figure(spec.name, given)
    except UnitError as error:
        raise refusal(error.cause, location, error.fix) from None
    if figure is None:
        return None
    wanted = spec.type.unit
    is_bare = figure.unit is PLAIN
    if is_bare and wanted.text and (figure.number or wanted.offset):
        example = print_figure(wanted.to_base(figure.number), wanted, digits=12)
        is_typed_price = wanted.text.startswith("$") and not location.source.is_file
        fix = EATEN_DOLLAR if is_typed_price else f'write it as in "{example}"'
        raise refusal(f'"{spec.name}" needs a unit', location, fix)
    if not is_bare and figure.unit.dimension != wanted.dimension:
        message = f'"{spec.name}" is {describe(wanted)}, but this is {describe(figure.unit)}'
        label = f"{figure.unit.text}, where {wanted.text or 'no unit'} is wanted"
        raise InputError(
            Problem(message, location, (likely_fix(figure.unit, wanted),), label=label)
        )
    if not spec.allows(figure.base):
        raise refusal(f'"{spec.name}" must be {spec.bounds()}', location)
    return figure.base


def _figure(name: str, given: Any) -> Figure | None:
    if isinstance(given, str):
        # People put the name before the number: TL7, DR 10, SM+5.
        return read_figure(re.sub(rf"^\s*{re.escape(name)} *(?=[-+]?\d+$)", "", given, flags=re.I))
    unit = PLAIN
    if hasattr(given, "unit_items"):
        from wainwright.units.registry import unit_text

        given, unit = given.magnitude, unit_named(unit_text(given))
    if isinstance(given, bool) or not hasattr(given, "__float__"):
        raise UnitError(f'"{name}" is a figure, but this is not')
    if not abs(given) <= 1e308 or not math.isfinite(unit.to_base(float(given))):
        raise UnitError("this is not a usable number")
    return Figure(float(given), unit)
