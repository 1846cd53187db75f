"""The functions of an angle."""

import math

from wainwright.rules.definitions.types import NUMBER, Type
from wainwright.rules.functions.function import Arguments, Array, Function, Numpy

# No float is quite a right angle, but its cosine should be 0 all the same.
_NOISE = 1e-15


def _of_an_angle(arguments: Arguments) -> Type:
    arguments.radians(0)
    return NUMBER


def _snapped(ratio: float, radians: float) -> float:
    return 0.0 if abs(ratio) < _NOISE * abs(radians) else ratio


def _snapped_array(np: Numpy, ratios: Array, radians: Array) -> Array:
    return np.where(np.abs(ratios) < _NOISE * np.abs(radians), 0.0, ratios)


def sin(radians: float) -> float:
    return _snapped(math.sin(radians), radians)


def _sin_of_array(np: Numpy, radians: Array) -> Array:
    return _snapped_array(np, np.sin(radians), radians)


SIN = Function(
    "sin",
    arity=(1,),
    typing=_of_an_angle,
    scalar=sin,
    array=_sin_of_array,
    symbolic=lambda algebra, radians: algebra.sympy.sin(radians),
    is_smooth=True,
)


def cos(radians: float) -> float:
    return _snapped(math.cos(radians), radians)


def _cos_of_array(np: Numpy, radians: Array) -> Array:
    return _snapped_array(np, np.cos(radians), radians)


COS = Function(
    "cos",
    arity=(1,),
    typing=_of_an_angle,
    scalar=cos,
    array=_cos_of_array,
    symbolic=lambda algebra, radians: algebra.sympy.cos(radians),
    is_smooth=True,
)


def tan(radians: float) -> float:
    return sin(radians) / cos(radians)


TAN = Function(
    "tan",
    arity=(1,),
    typing=_of_an_angle,
    scalar=tan,
    array=lambda np, radians: _sin_of_array(np, radians) / _cos_of_array(np, radians),
    symbolic=lambda algebra, radians: algebra.finite(algebra.sympy.tan(radians)),
)
