"""Roots, logarithms, remainders and the like."""

import math

from wainwright.rules.definitions.gaps import Undefined
from wainwright.rules.definitions.types import NUMBER, Type
from wainwright.rules.functions.function import (
    Arguments,
    Array,
    Function,
    Numpy,
    one_unit,
    plain_numbers,
)
from wainwright.rules.functions.rounding import FORGIVEN, MOST_FORGIVEN, floor, floor_of_array


def sqrt(number: float) -> float:
    if number < 0.0:
        raise Undefined("takes a root of a negative number")
    return math.sqrt(number)


SQRT = Function(
    "sqrt",
    arity=(1,),
    typing=lambda arguments: arguments.raised(arguments.amount(0), 1 / 2),
    scalar=sqrt,
    array=lambda np, number: np.sqrt(number),
    symbolic=lambda algebra, number: algebra.sympy.sqrt(number),
    wording="\N{SQUARE ROOT}({0:bare})",
    is_smooth=True,
)

CBRT = Function(
    "cbrt",
    arity=(1,),
    typing=lambda arguments: arguments.raised(arguments.amount(0), 1 / 3),
    scalar=math.cbrt,
    array=lambda np, number: np.cbrt(number),
    symbolic=lambda algebra, number: algebra.sympy.cbrt(number),
    wording="cube root of ({0:bare})",
    is_smooth=True,
)


def _positive(number: float) -> float:
    if number <= 0.0:
        raise Undefined("takes the logarithm of zero or less")
    return number


def log10(number: float) -> float:
    return math.log10(_positive(number))


LOG10 = Function(
    "log10",
    arity=(1,),
    typing=plain_numbers,
    scalar=log10,
    array=lambda np, number: np.log10(number),
    symbolic=lambda algebra, number: algebra.sympy.log(number, 10),
    wording="logarithm of ({0:bare})",
    is_smooth=True,
)


def ln(number: float) -> float:
    return math.log(_positive(number))


# The checker writes log(x, base) as log(x) / log(base).
LOG = Function(
    "log",
    arity=(1, 2),
    typing=plain_numbers,
    scalar=ln,
    array=lambda np, number: np.log(number),
    symbolic=lambda algebra, number: algebra.sympy.log(number),
    wording="natural logarithm of ({0:bare})",
    is_smooth=True,
)

EXP = Function(
    "exp",
    arity=(1,),
    typing=plain_numbers,
    scalar=math.exp,
    array=lambda np, number: np.exp(number),
    symbolic=lambda algebra, number: algebra.finite(algebra.sympy.exp(number)),
    is_smooth=True,
)


def magnitude(number: float) -> float:
    return abs(number)


ABS = Function(
    "abs",
    arity=(1,),
    typing=one_unit,
    scalar=magnitude,
    array=lambda np, number: np.abs(number),
    symbolic=lambda algebra, number: algebra.sympy.Abs(number),
    wording="size of ({0:bare})",
    may_be_idle=True,
)


def mod(number: float, divisor: float) -> float:
    rest = number - floor(number / divisor) * divisor
    return 0.0 if abs(rest) <= min(FORGIVEN * abs(number), MOST_FORGIVEN * abs(divisor)) else rest


def _mod_of_array(np: Numpy, number: Array, divisor: Array) -> Array:
    rest = number - floor_of_array(np, np.divide(number, divisor)) * divisor
    slack = np.minimum(FORGIVEN * abs(number), MOST_FORGIVEN * abs(divisor))
    return np.where(abs(rest) <= slack, 0.0, rest)


MOD = Function(
    "mod",
    arity=(2,),
    typing=one_unit,
    scalar=mod,
    array=_mod_of_array,
    symbolic=lambda algebra, number, divisor: algebra.sympy.Mod(number, divisor),
    wording="remainder of ({0:sum} / {1:product})",
)


def _two_ends_and_a_share(arguments: Arguments) -> Type:
    *ends, share = map(arguments.figure, range(3))
    arguments.require(share, NUMBER, "the share of a blend is a plain number")
    return arguments.common_type(ends, "cannot blend {} with {}")


def blend(start: float, end: float, share: float) -> float:
    return start + share * (end - start)


BLEND = Function(
    "blend",
    arity=(3,),
    typing=_two_ends_and_a_share,
    scalar=blend,
    array=lambda _, *arguments: blend(*arguments),
    symbolic=lambda _, *arguments: blend(*arguments),
    wording="({2:sum} of the way from {0:sum} to {1:sum})",
    is_smooth=True,
    may_be_idle=True,
)
