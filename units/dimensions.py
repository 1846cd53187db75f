"""Dimensions as plain tuples, so that they are cheap to compare, and to cache without pint."""

from typing import TypeAlias

Dimension: TypeAlias = tuple[tuple[str, float], ...]

NONE: Dimension = ()
ANGLE: Dimension = (("rotation", 1.0),)  # in whole turns
DICE: Dimension = (("dice", 1.0),)
MONEY: Dimension = (("money", 1.0),)
TEMPERATURE_DIFFERENCE: Dimension = (("temperature", 1.0),)
# A point on a scale, such as -40 F. It is no multiple of anything, so it has a dimension apart.
TEMPERATURE: Dimension = (("temperature point", 1.0),)
# The dimension of a ruleset's own unit has this before the unit's name.
DECLARED = "declared_"
# For each other dimension, the unit in which its figures are held.
_BASE_UNITS = {
    "length": "ft", "mass": "lb", "time": "s", "money": "$", "rotation": "rev", "temperature": "dF",
    "dice": "dice",
}  # fmt: skip

_SMALL_DENOMINATORS = 5040


def base_unit(base: str) -> str:
    """The unit in which figures of one base dimension are held."""
    return base.removeprefix(DECLARED) if base.startswith(DECLARED) else _BASE_UNITS[base]


def _snapped(exponent: float) -> float:
    """Undo float error, so that the cube of a cube root is a whole power again."""
    nearest = round(exponent * _SMALL_DENOMINATORS, 0) / _SMALL_DENOMINATORS
    return nearest if abs(nearest - exponent) < 1e-9 else exponent


def multiplied(left: Dimension, right: Dimension, exponent: float = 1.0) -> Dimension:
    """The dimension of `left * right ** exponent`."""
    if not right:
        return left
    powers = dict(left)
    for base, power in right:
        powers[base] = _snapped(powers.get(base, 0.0) + power * exponent)
    return tuple(sorted((base, power) for base, power in powers.items() if power))
