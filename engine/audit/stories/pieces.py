"""What a story is made of: an evaluated formula, pruned to the pieces that mattered."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

from wainwright.rules.definitions.types import Type


@dataclass(frozen=True, kw_only=True)
class Piece:
    """A stretch of a formula, and its value in one design."""

    value: Any
    type: Type
    reasons: "tuple[Piece, ...]" = ()  # the tests that chose it
    through: tuple[str, ...] = ()  # the values that were folded into it
    author: str = ""  # the value whose formula it is the whole of

    @property
    def inner(self) -> "tuple[Piece, ...]":
        return ()

    def after(self, *others: "Piece") -> Self:
        """This piece, standing for `others` too, and so with their reasons."""
        reasons = tuple(reason for other in others for reason in other.reasons)
        through = tuple(path for other in others for path in other.through)
        return replace(self, reasons=reasons + self.reasons, through=through + self.through)


@dataclass(frozen=True)
class ConstantPiece(Piece):
    """A figure with no working to show."""


@dataclass(frozen=True)
class FactPiece(Piece):
    """Something plain about the design, such as which parts it has."""

    words: str


@dataclass(frozen=True)
class NamedPiece(Piece):
    """Another value, by its name. Its formula is told further down."""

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
    """`piece`, and all that it is made of, in reading order."""
    waiting = [piece]
    while waiting:
        yield (piece := waiting.pop())
        waiting += reversed(piece.inner)


def size(piece: Piece) -> int:
    """How many figures a piece is written with."""
    return sum(not part.inner for part in within(piece))


def influences(piece: Piece, share: float = 1.0) -> Iterator[tuple[str, float]]:
    """The path of each value that `piece` names, with roughly how much of `piece` hangs on it."""
    if isinstance(piece, NamedPiece):
        yield piece.path, share
    has_shares = isinstance(piece, SumPiece) and isinstance(piece.value, float) and piece.value
    for operand in piece.inner:
        fraction = min(1.0, abs(operand.value / piece.value)) if has_shares else 1.0
        yield from influences(operand, share * fraction)
    for cause in (*piece.reasons, *(piece.keys if isinstance(piece, CellPiece) else ())):
        yield from influences(cause, share / 2)
