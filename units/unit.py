"""A unit, reduced to the numbers that convert it to base units and back."""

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
