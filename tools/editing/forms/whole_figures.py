"""A change to a figure that is a whole number, and how its formula keeps it so."""

from wainwright.rules.browsing import Adjustment, change_in, text_at, tree_of
from wainwright.rules.checking import Rulebook, is_whole
from wainwright.rules.formula import nodes


def kept_whole(
    book: Rulebook, kind: str, name: str, change: Adjustment, earlier: str = "previous"
) -> str:
    """The formula for a change to a kind's figure. A share of a whole figure is rounded."""
    formula = change.formula(earlier)
    is_a_share = _may_leave_a_fraction(formula, earlier) and kind in book.kinds
    return f"round({formula})" if is_a_share and is_whole(book, kind, name) else formula


def unrounded(book: Rulebook, kind: str, name: str, formula: str, earlier: str = "previous") -> str:
    """A saved formula, without any rounding that `kept_whole` would put back."""
    match tree_of(formula):
        case nodes.Call(value="round", args=(argument,)):
            inner = text_at(formula, argument)
            if kept_whole(book, kind, name, change_in(inner, earlier), earlier) == formula:
                return inner
    return formula


def _may_leave_a_fraction(formula: str, earlier: str) -> bool:
    match tree_of(formula):
        case nodes.Product(value=signs, args=(nodes.Name(value=name), by)) if name == earlier:
            return signs != "**" or not text_at(formula, by).isdecimal()
    return False
