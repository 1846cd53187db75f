"""Rounding. It forgives one part in a billion, and halves go away from zero."""

import math

from wainwright.rules.definitions.gaps import Undefined
from wainwright.rules.definitions.types import NUMBER, Type
from wainwright.rules.functions.function import (
    Algebra,
    Arguments,
    Array,
    Expression,
    Function,
    Numpy,
    Rounding,
)
from wainwright.units.naming import usual_unit
from wainwright.units.unlimited import Unlimited

FORGIVEN = 1e-9
# However large a number, rounding never forgives more than this.
MOST_FORGIVEN = 1e-4


def _to_a_step(arguments: Arguments) -> Type:
    name, amounts = arguments.name, [arguments.amount(index) for index in range(len(arguments))]
    result = arguments.common_type(amounts, "this rounds {}, but its step is {}")
    if len(amounts) == 1 and result.unit.dimension:
        fix = f"write {name}(..., 1 {usual_unit(result.unit).text})"
        arguments.refuse(f"rounding {result.describe()} needs a step", fix)
    for step in amounts[1:]:
        places = arguments.constant(step)
        if step.type == NUMBER and isinstance(places, float) and places in (2, 3, 4):
            message = f"this rounds to a multiple of {places:g}, and not to so many places"
            fix = f"for {places:g} decimal places, write {name}(..., {10.0**-places:g})"
            arguments.warn(step, message, fix)
    return result


def floor(number: float, step: float = 1.0) -> float:
    if isinstance(number, Unlimited):
        return number
    step = abs(step)
    steps = number / step
    return math.floor(steps + min(FORGIVEN * abs(steps), MOST_FORGIVEN)) * step


def floor_of_array(np: Numpy, number: Array, step: Array = 1.0) -> Array:
    step = abs(step)
    steps = np.divide(number, step)
    return np.floor(steps + np.minimum(FORGIVEN * abs(steps), MOST_FORGIVEN)) * step


FLOOR = Function(
    "floor",
    arity=(1, 2),
    typing=_to_a_step,
    scalar=floor,
    array=floor_of_array,
    symbolic=lambda algebra, x, step=1: abs(step) * algebra.sympy.floor(x / abs(step)),
    rounding=Rounding("rounded down to {}", "rounded down to a whole number"),
    may_be_idle=True,
)


def ceil(number: float, step: float = 1.0) -> float:
    return -floor(-number, step)


CEIL = Function(
    "ceil",
    arity=(1, 2),
    typing=_to_a_step,
    scalar=ceil,
    array=lambda np, number, step=1.0: -floor_of_array(np, -number, step),
    symbolic=lambda algebra, x, step=1: abs(step) * algebra.sympy.ceiling(x / abs(step)),
    rounding=Rounding("rounded up to {}", "rounded up to a whole number"),
    may_be_idle=True,
)


def nearest(number: float, step: float = 1.0) -> float:
    if isinstance(number, Unlimited):
        return number
    return math.copysign(floor(abs(number) + abs(step) / 2, step), number)


def nearest_of_array(np: Numpy, number: Array, step: Array = 1.0) -> Array:
    return np.copysign(floor_of_array(np, abs(number) + abs(step) / 2, step), number)


def _nearest_in_sympy(algebra: Algebra, number: Expression, step: Expression = 1) -> Expression:
    sympy, steps = algebra.sympy, number / abs(step)
    return abs(step) * (sympy.sign(steps) * sympy.floor(abs(steps) + sympy.S.Half))


ROUND = Function(
    "round",
    arity=(1, 2),
    typing=_to_a_step,
    scalar=nearest,
    array=nearest_of_array,
    symbolic=_nearest_in_sympy,
    rounding=Rounding("to the nearest {}", "to the nearest whole number"),
    may_be_idle=True,
)


def _to_figures(arguments: Arguments) -> Type:
    figure, *unit = (arguments.amount(index) for index in range(0, len(arguments), 2))
    arguments.require(arguments.amount(1), NUMBER, "the number of figures is a plain number")
    result = arguments.common_type([figure, *unit], "this rounds {}, but its unit is {}")
    if result.unit.dimension and not unit:
        fix = f"write significant(..., 2, 1 {usual_unit(result.unit).text})"
        arguments.refuse(f"rounding {result.describe()} needs its unit", fix)
    return result


def significant(number: float, digits: float, unit: float = 1.0) -> float:
    if isinstance(number, Unlimited) or not number:
        return number
    if not (size := abs(number / unit)):
        raise Undefined("takes the logarithm of zero or less")
    place = floor(math.log10(size)) + 1 - nearest(digits)
    return float(f"{nearest(number / unit, math.pow(10.0, place)):.15g}") * unit


def _significant_of_array(np: Numpy, number: Array, digits: Array, unit: Array = 1.0) -> Array:
    size = abs(np.where(number == 0, 1.0, number / unit))
    place = floor_of_array(np, np.log10(size)) + 1 - nearest_of_array(np, digits)
    return nearest_of_array(np, number / unit, 10.0**place) * unit


def _significant_in_sympy(
    algebra: Algebra, number: Expression, digits: Expression, unit: Expression = 1
) -> Expression:
    def of_numbers(number: Expression, digits: Expression) -> Expression | None:
        if not (number.is_number and digits.is_number and number.is_finite):
            return None
        place = math.floor(math.log10(abs(number)) + 1e-12) + 1 - digits if number else 0
        return _nearest_in_sympy(algebra, number, algebra.sympy.Integer(10) ** place)

    return algebra.opaque("Significant", of_numbers)(number / unit, digits) * unit


SIGNIFICANT = Function(
    "significant",
    arity=(2, 3),
    typing=_to_figures,
    scalar=significant,
    array=_significant_of_array,
    symbolic=_significant_in_sympy,
    rounding=Rounding("to {} significant figures"),
    may_be_idle=True,
)
