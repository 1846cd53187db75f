"""A piece of generated Python, with what is known of it, so that nothing has to read the source."""

from collections.abc import Iterable
from typing import Any, NamedTuple

# Traits. They are plain bits, since an enum's operators would slow all binding by a tenth.
MAY_FAIL = 1  # it does more than name a value
JUMPS = 2  # it is not smooth: it has a branch, a step or a clamp
BRANCHES = 4  # it uses Python's own if, and, or or not
READS_TEXT = 8  # what it gives depends on the wording of some text


class Code(NamedTuple):
    """An expression, as a template with a `{}` for each node or constant that it names.

    Like parts have the same templates, so each template is stored and compiled once.
    """

    template: str
    symbols: tuple[int, ...] = ()  # one for each `{}`; see `name_of`
    traits: int = 0
    constant: Any = None  # its value, if that is the same in every run

    @property
    def source(self) -> str:
        return self.template.format(*map(name_of, self.symbols))

    @property
    def reads(self) -> frozenset[int]:
        return nodes_among(self.symbols)


TRUE, FALSE = Code("True", constant=True), Code("False", constant=False)
NOTHING = Code("ABSENT")


def name_of(symbol: int) -> str:
    """A symbol's name in the source. Nodes are numbered from 0 up, and constants from -1 down."""
    return f"v{symbol}" if symbol >= 0 else f"k{-symbol}"


def nodes_among(symbols: Iterable[int]) -> frozenset[int]:
    """The symbols that are nodes, and not constants."""
    return frozenset([symbol for symbol in symbols if symbol >= 0])


def made_of(template: str, pieces: Iterable[Code], traits: int = 0) -> Code:
    """Code whose `template` holds the templates of `pieces`, each once and in this order."""
    symbols: list[int] = []
    for piece in pieces:
        symbols += piece.symbols
        traits |= piece.traits
    return Code(template, tuple(symbols), traits | MAY_FAIL)
