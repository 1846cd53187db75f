"""A piece of generated Python, with what is known of it, so that nothing has to read the source."""

from collections.abc import Iterable
from typing import Any, NamedTuple

# Traits. They are plain bits, since an enum's operators would slow all binding by a tenth.
MAY_FAIL = 1  # it does more than name a value
JUMPS = 2  # it is not smooth: it has a branch, a step or a clamp
BRANCHES = 4  # it uses Python's own if, and, or or not
READS_TEXT = 8  # what it gives depends on the wording of some text


class Code(NamedTuple):
    source: str
    reads: frozenset[int] = frozenset()  # the nodes that it names
    traits: int = 0
    constant: Any = None  # its value, if that is the same in every run


TRUE, FALSE = Code("True", constant=True), Code("False", constant=False)
NOTHING = Code("ABSENT")


def made_of(source: str, pieces: Iterable[Code], traits: int = 0) -> Code:
    """`source` has the sources of these pieces in it."""
    reads: frozenset[int] = frozenset()
    for piece in pieces:
        reads |= piece.reads
        traits |= piece.traits
    return Code(source, reads, traits | MAY_FAIL)
