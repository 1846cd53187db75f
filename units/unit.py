"""A unit, reduced to the numbers that convert it to base units and back."""

from collections.abc import Iterable
from typing import NamedTuple

from wainwright.units.dimensions import NONE, Dimension


class UnitError(ValueError):
    """A figure or unit that cannot be read."""

    def __init__(self, cause: str, fix: str = "") -> None:
        super().__init__(cause)
        self.cause = cause
        self.fix = fix


class Unit(NamedTuple):
    text: str
    factor: float = 1.0
    offset: float = 0.0
    dimension: Dimension = NONE

    def to_base(self, number: float) -> float:
        return number * self.factor + self.offset

    def from_base(self, number: float) -> float:
        """The figure in this unit, without the float noise of converting there and back."""
        figure = (number - self.offset) / self.factor
        return (round(figure, 9) if self.offset else float(f"{figure:.13g}")) + 0.0


PLAIN = Unit("")

_known = {"": PLAIN}


def unit_named(text: str) -> Unit:
    """The unit written as `text`, such as `lb/sf`. Raises UnitError."""
    if text not in _known:
        from wainwright.units.registry import measure

        _known[text] = measure(text)
    return _known[text]


def remember(units: Iterable[Unit]) -> None:
    """Take units that an earlier run measured, so that this one need not load pint."""
    _known.update((unit.text, unit) for unit in units if unit.text)


def measured() -> list[Unit]:
    return list(_known.values())
