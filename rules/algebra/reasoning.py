"""What algebra can tell of formulas. Each answer is bounded, and is not sought twice."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from wainwright.rules.cache import disk
from wainwright.rules.formula.errors import FormulaError
from wainwright.rules.formula.parser import parse

if TYPE_CHECKING:
    import sympy

_MOST_TERMS = 200
_MOST_PIECES = 1000


def mean_the_same(versions: Sequence[str], other_versions: Sequence[str]) -> bool:
    """Whether two formulas are provably equal. Each is given as its versions, oldest first."""
    if list(versions) == list(other_versions):
        return True
    return _are_equal([*versions], [*other_versions])


def simplified(versions: Sequence[str]) -> str | None:
    """The last version with each `previous` put in, as one formula; None if that is too hard."""
    return _simplified([*versions])


@disk.cached_small
def _simplified(versions: list[str]) -> str | None:
    from wainwright.rules.algebra.printing import as_text

    expression, names = _folded(versions, in_base_units=False)
    return None if expression is None else as_text(expression, names)


def _folded(versions: Sequence[str], in_base_units: bool) -> "tuple[sympy.Basic | None, list[str]]":
    """The versions as one expression, or None; and its names, in the order written."""
    from wainwright.rules.algebra.atoms import TooHard, size_of
    from wainwright.rules.algebra.written import Simplified

    expression, names = None, []
    try:
        for text in filter(None, versions):
            reader = Simplified(text, expression, in_base_units)
            expression = reader.of(parse(text))
            names += reader.names
            if size_of(expression) > _MOST_PIECES:
                raise TooHard
    except (FormulaError, TooHard, TypeError):  # a text may only look like a formula
        return None, []
    return expression, names


@disk.cached_small
def _are_equal(versions: Sequence[str], other_versions: Sequence[str]) -> bool:
    import sympy

    first, _ = _folded(versions, in_base_units=True)
    second, _ = _folded(other_versions, in_base_units=True)
    if first is None or second is None:
        return False
    if first == second:
        return True
    if not (isinstance(first, sympy.Expr) and isinstance(second, sympy.Expr)):
        return False
    difference = first - second
    return bool(_terms(difference) <= _MOST_TERMS and difference.expand(power_exp=False) == 0)


def _terms(expression: "sympy.Basic") -> float:
    """An upper bound on the number of terms in the expression, if it were multiplied out."""
    counts = [_terms(argument) for argument in expression.args]
    if expression.is_Mul:
        return math.prod(counts)
    if expression.is_Pow and counts[0] > 1:
        exponent = abs(expression.exp) if expression.exp.is_Number else math.inf
        return (
            counts[0] ** math.ceil(exponent)
            if exponent <= 8 and counts[0] <= _MOST_TERMS
            else math.inf
        )
    return float(sum(counts) if expression.is_Add else max(counts, default=1))
