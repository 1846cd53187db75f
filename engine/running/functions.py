"""The operators and totals that generated code calls, for single figures."""

import math
from typing import Any

from wainwright.engine.running.phrases import Hole, Phrase, PhraseForm
from wainwright.rules.definitions.gaps import (
    ABSENT,
    Failure,
    Missing,
    NotThere,
    Undefined,
    raise_if_gap,
)
from wainwright.rules.definitions.types import TEXT
from wainwright.rules.functions.rounding import FORGIVEN, nearest
from wainwright.rules.sources import limits

_INFINITY = math.inf


def need(value: Any, cause: str) -> Any:
    """The value, unless it is ABSENT: then NotThere is raised with this message."""
    if value is ABSENT:
        raise NotThere(cause)
    return value


def applies(value: Any) -> bool:
    if isinstance(value, Failure):
        raise_if_gap(value)
    return value is not ABSENT


def is_there(value: Any) -> bool:
    """Whether an earlier formula gave a value: false if it read a dash, or what does not apply."""
    return not isinstance(value, Missing) and applies(value)


def above(a: float, b: float) -> bool:
    """Whether `a` is more than `b` by more than a rounding error."""
    gap = a - b
    if 0.0 < gap < _INFINITY:
        return gap > FORGIVEN * abs(a)
    if -_INFINITY < gap <= 0.0:
        return False
    raise OverflowError


def below(a: float, b: float) -> bool:
    return above(b, a)


def at_least(a: float, b: float) -> bool:
    return not above(b, a)


def at_most(a: float, b: float) -> bool:
    return not above(a, b)


def equal(a: float, b: float) -> bool:
    return not (above(a, b) or above(b, a))


def same(a: Any, b: Any) -> bool:
    raise_if_gap(a, b)
    return str(a) == str(b)


def larger(a: float, b: float) -> float:
    gap = a - b
    if 0.0 <= gap < _INFINITY:
        return a
    if -_INFINITY < gap < 0.0:
        return b
    raise OverflowError


def smaller(a: float, b: float) -> float:
    return -larger(-a, -b)


def power(base: float, exponent: float) -> float:
    try:
        return math.pow(base, exponent)
    except ValueError:
        raise Undefined(
            "takes a root of a negative number" if base else "divides by zero"
        ) from None


def within(number: float, least: float, most: float, whole: bool, cause: str) -> float:
    """The number, once it is found to be within an input's limits. A whole one is rounded."""
    if (
        below(number, least)
        or above(number, most)
        or (whole and not equal(number, nearest(number)))
    ):
        raise Undefined(cause)
    return nearest(number) if whole else number


def present(items: tuple[Any, ...]) -> list[Any]:
    return [item for item in items if item is not ABSENT]


def total(*items: Any) -> float:
    return math.fsum(present(items))


def product(*items: Any) -> float:
    return float(math.prod(present(items), start=1.0))


def count(*items: Any) -> float:
    return float(len(present(items)))


def most(*items: Any) -> float:
    figures = present(items)
    if not figures:
        raise NotThere("takes the least or greatest of nothing", "add a plain figure: max(0, ...)")
    best: float = figures[0]
    for item in figures:
        best = larger(best, item)
    return best


def least(*items: Any) -> float:
    return -most(*[-item for item in present(items)])


def any_of(*items: Any) -> bool:
    return any([bool(item) for item in present(items)])  # noqa: C419 - every gap must spread


def all_of(*items: Any) -> bool:
    return all([bool(item) for item in present(items)])  # noqa: C419


def phrase(wording: PhraseForm, *values: Any) -> Phrase:
    raise_if_gap(*values)
    inner = [value for value in values if isinstance(value, Phrase)]
    words = [text for text in (*wording.pieces, *values) if isinstance(text, str)]
    size = len(values) + sum(map(len, words)) + sum(inner_phrase.size for inner_phrase in inner)
    depth = 1 + max([inner_phrase.depth for inner_phrase in inner], default=0)
    if size > limits.TEXT_CHARACTERS:
        raise Undefined(f"is past the limit of {limits.TEXT_CHARACTERS:,} characters for a text")
    if depth > limits.LEVELS:
        raise Undefined(f"puts texts in texts past the limit of {limits.LEVELS} levels")
    return Phrase(wording, values, size, depth)


def join(*items: Any) -> Phrase | str:
    texts = present(items)
    raise_if_gap(*texts)
    texts = [text for text in texts if (text.runs() if isinstance(text, Phrase) else text)]
    if not texts:
        return ""
    pieces = ("", *[", "] * (len(texts) - 1), "")
    return phrase(PhraseForm(pieces, (Hole(TEXT),) * len(texts)), *texts)
