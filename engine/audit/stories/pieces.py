"""A formula as it played out in one design: only the branches taken, each piece with its value."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

from wainwright.rules.definitions.types import Type


@dataclass(frozen=True, kw_only=True)
class Piece:
    value: Any
    type: Type
    reasons: "tuple[Piece, ...]" = ()  # the tests that chose it
    through: tuple[str, ...] = ()  # the values that were folded into it
    author: str = ""  # the value whose formula it is the whole of

    @property
    def inner(self) -> "tuple[Piece, ...]":
        return ()

    def after(self, *others: "Piece") -> Self:
        """Standing for `others` too, and so with their reasons."""
        reasons = tuple(reason for other in others for reason in other.reasons)
        through = tuple(each for other in others for each in other.through)
        return replace(self, reasons=reasons + self.reasons, through=through + self.through)


@dataclass(frozen=True)
class ConstantPiece(Piece):
    pass


@dataclass(frozen=True)
class FactPiece(Piece):
    """Something plain about the design, such as which parts it has."""

    words: str


@dataclass(frozen=True)
class NamedPiece(Piece):
    path: str
    is_item: bool = False  # one part's share of a total, and so known by the part's name


@dataclass(frozen=True)
class GivenPiece(Piece):
    """What the design gives or pins."""

    path: str
    is_pin: bool = False


@dataclass(frozen=True)
class CellPiece(Piece):
    table: str
    row: str
    column: str
    keys: tuple[Piece, ...]


@dataclass(frozen=True)
class CompoundPiece(Piece):
    operands: tuple[Piece, ...]

    @property
    def inner(self) -> tuple[Piece, ...]:
        return self.operands


@dataclass(frozen=True)
class SumPiece(CompoundPiece):
    signs: str
    label: str = ""  # of a total over parts


@dataclass(frozen=True)
class ProductPiece(CompoundPiece):
    signs: str


@dataclass(frozen=True)
class CallPiece(CompoundPiece):
    function: str


def within(piece: Piece) -> Iterator[Piece]:
    """It, and all that it is made of, in reading order."""
    waiting = [piece]
    while waiting:
        yield (piece := waiting.pop())
        waiting += reversed(piece.inner)


def size(piece: Piece) -> int:
    return sum(not each.inner for each in within(piece))


def sway(piece: Piece, share: float = 1.0) -> Iterator[tuple[str, float]]:
    """Each value that it names, with roughly how much of it hangs on that."""
    if isinstance(piece, NamedPiece):
        yield piece.path, share
    for each in piece.inner:
        is_a_share = isinstance(piece, SumPiece) and isinstance(piece.value, float) and piece.value
        yield from sway(
            each, share * min(1.0, abs(each.value / piece.value)) if is_a_share else share
        )
    for each in (*piece.reasons, *(piece.keys if isinstance(piece, CellPiece) else ())):
        yield from sway(each, share / 2)
