"""Dice, such as `3d+2` or `6dx9(2)`. As a figure, they are so many six-sided dice on average."""

import math
import re
from typing import Any, NamedTuple, Self

_SIDES = 6
_PER_DIE = (_SIDES + 1) / 2
_NUMBER = r"\d{1,12}(?:\.\d{1,6})?"
_WRITTEN = re.compile(
    rf"(?P<count>\d{{1,9}})d(?P<sides>[1-9]\d{{0,3}})?(?P<adds>[-+]\d{{1,9}})?"
    rf"(?:[x*](?P<multiplier>{_NUMBER}))?(?:\((?P<divisor>{_NUMBER})\))?"
)
_WORD_END = re.compile(r"[\s\[;/]|,(?!\d)|$")
_LONGEST_ROLL = 80
_PLAIN_SIGNS = str.maketrans(
    {"\N{MULTIPLICATION SIGN}": "x", "\N{MINUS SIGN}": "-", "\N{EN DASH}": "-", " ": None}
)


class Notation(NamedTuple):
    """A roll as it is written: so many dice, plus the adds, times the multiplier."""

    rolled: float
    adds: float = 0.0
    multiplier: float = 1.0
    divisor: float = 1.0  # in brackets after the rest; it is no part of the roll
    sides: int = _SIDES

    def __str__(self) -> str:
        return (
            f"{self.rolled:.12g}d{self.sides if self.sides != _SIDES else ''}"
            + (f"{self.adds:+.12g}" if self.adds else "")
            + (f"\N{MULTIPLICATION SIGN}{self.multiplier:.12g}" if self.multiplier != 1 else "")
            + (f"({self.divisor:.12g})" if self.divisor != 1 else "")
        )


class Dice(float):
    """A figure that keeps its notation when scaled. Other arithmetic leaves a plain figure."""

    notation: Notation

    def __new__(cls, notation: Notation) -> Self:
        roll = notation.rolled * (notation.sides + 1) / 2 + notation.adds
        dice = super().__new__(cls, roll * notation.multiplier / _PER_DIE)
        dice.notation = notation
        return dice

    def __reduce__(self) -> tuple[Any, ...]:
        return Dice, (self.notation,)

    def __eq__(self, other: object) -> bool:
        """Notations must match too, so a new divisor is a change. Formulas do not use this test."""
        is_alike = not isinstance(other, Dice) or other.notation == self.notation
        return is_alike and float.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = float.__hash__

    def _scaled(self, other: Any, product: Any, power: int) -> Any:
        if type(other) is not float or other <= 0 or not math.isfinite(product):
            return product
        return Dice(self.notation._replace(multiplier=self.notation.multiplier * other**power))

    def __mul__(self, other: Any) -> Any:
        return self._scaled(other, float.__mul__(self, other), 1)

    def __truediv__(self, other: Any) -> Any:
        return self._scaled(other, float.__truediv__(self, other), -1)

    __rmul__ = __mul__


def read_dice(text: str) -> Dice | None:
    """The dice that are all of `text`, or None if it is something else."""
    without_commas = re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", text.strip().lower())
    match = _WRITTEN.fullmatch(without_commas.translate(_PLAIN_SIGNS))
    if not match or float(match["divisor"] or 1) == 0:
        return None
    count, adds, multiplier, divisor = (
        match[group] for group in ("count", "adds", "multiplier", "divisor")
    )
    figures = float(count), float(adds or 0), float(multiplier or 1), float(divisor or 1)
    return Dice(Notation(*figures, int(match["sides"] or _SIDES)))


def first_roll(text: str) -> Dice:
    """The roll that a text begins with, as in "3d + 2 cutting"; or no dice."""
    ends = [match.start() for match in _WORD_END.finditer(text[:_LONGEST_ROLL])]
    rolls = (read_dice(text[:end]) for end in reversed(ends))
    return next((roll for roll in rolls if roll is not None), Dice(Notation(0)))


def notation_of(figure: float) -> Notation:
    """A figure's own notation; or for a plain figure, the nearest that needs no multiplier."""
    if isinstance(figure, Dice):
        return figure.notation
    count = max(math.floor(figure + 0.5), int(figure > 0))
    return Notation(count, math.floor((figure - count) * _PER_DIE + 0.5))
