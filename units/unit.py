"""A unit, reduced to the numbers that convert it to base units and back."""

from typing import NamedTuple, TypeAlias

from wainwright.units.dimensions import DECLARED, NONE, Dimension, base_unit


class UnitError(ValueError):
    """A figure or unit that cannot be read."""

    def __init__(self, cause: str, fix: str = "") -> None:
        super().__init__(cause)
        self.cause = cause
        self.fix = fix


class UnknownWord(UnitError):
    """A word in a unit's text that names no unit."""

    def __init__(self, word: str, fix: str = "") -> None:
        super().__init__(f'"{word}" is not a unit', fix)
        self.word = word

    def __reduce__(self) -> tuple[type["UnknownWord"], tuple[str, str]]:
        return UnknownWord, (self.word, self.fix)


class Unit(NamedTuple):
    text: str
    factor: float = 1.0
    offset: float = 0.0
    dimension: Dimension = NONE
    declared: "tuple[Unit, ...]" = ()  # the ruleset's own units that its text uses

    def to_base(self, number: float) -> float:
        return number * self.factor + self.offset

    def from_base(self, number: float) -> float:
        """The figure in this unit, without the float noise of converting there and back."""
        figure = (number - self.offset) / self.factor
        return (round(figure, 9) if self.offset else float(f"{figure:.13g}")) + 0.0


# The units that a ruleset declares, each with its name for a text.
DeclaredUnits: TypeAlias = tuple[Unit, ...]

PLAIN = Unit("")


def declared_bases(dimension: Dimension) -> DeclaredUnits:
    """The ruleset's own units that the bases of a dimension are held in."""
    bases = (base for base, _ in dimension if base.startswith(DECLARED))
    return tuple(Unit(base_unit(base), dimension=((base, 1.0),)) for base in bases)
