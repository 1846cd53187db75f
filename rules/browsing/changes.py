"""A change as a GM says it, such as "20% less", and as a formula says it."""

from typing import Literal, NamedTuple, TypeAlias

from wainwright.rules.formula import nodes
from wainwright.rules.formula.errors import FormulaError
from wainwright.rules.formula.parser import for_brackets, parse
from wainwright.units.unit import PLAIN

Way: TypeAlias = Literal["is", "more", "less", "plus", "minus", "at most", "at least"]
_BOUNDS: dict[str, Way] = {"min": "at most", "max": "at least"}


class Adjustment(NamedTuple):
    """A change to a figure: which way it goes, and by how much."""

    way: Way
    amount: str  # for more and less, the number of percent; otherwise a figure or formula

    def formula(self, earlier: str = "previous") -> str:
        if self.way in ("more", "less"):
            share = float(self.amount) / 100
            return f"{earlier} * {1 + (share if self.way == 'more' else -share):.12g}"
        if self.way in ("plus", "minus"):
            is_a_sum = isinstance(tree_of(self.amount), nodes.Sum)
            amount = f"({for_brackets(self.amount)})" if is_a_sum else self.amount
            return f"{earlier} {'+' if self.way == 'plus' else '-'} {amount}"
        functions = {way: function for function, way in _BOUNDS.items()}
        if self.way in functions:
            return f"{functions[self.way]}({earlier}, {for_brackets(self.amount)})"
        return self.amount

    def in_words(self) -> str:
        if self.way in ("more", "less"):
            return f"{self.amount}% {self.way}"
        if self.way in ("plus", "minus"):
            return f"{self.amount} {'more' if self.way == 'plus' else 'less'}"
        return self.amount if self.way == "is" else f"{self.way} {self.amount}"


def tree_of(text: str) -> nodes.Node | None:
    """The tree of a formula, or None if `text` is no formula, as a bare text is not."""
    try:
        return parse(text)
    except FormulaError:
        return None


def text_at(text: str, node: nodes.Node) -> str:
    return text[slice(*node.span)]


def change_in(text: str, earlier: str = "previous") -> Adjustment:
    """The adjustment that a formula makes to `earlier`. Any other formula is an "is"."""
    match tree_of(text):
        case nodes.Product(
            value="**", args=(nodes.Name(value=name), nodes.Number(value=factor))
        ) if name == earlier and factor.unit == PLAIN and factor.number != 1:
            way: Way = "more" if factor.number > 1 else "less"
            return Adjustment(way, f"{round(abs(factor.number - 1) * 100, 9):.12g}")
        case nodes.Sum(
            value="++" | "+-" as signs, args=(nodes.Name(value=name), nodes.Number() as term)
        ) if name == earlier and term.value.unit.text != "%":
            return Adjustment("plus" if signs == "++" else "minus", text_at(text, term))
        case nodes.Call(value=function, args=(nodes.Name(value=name), bound)) if (
            name == earlier and function in _BOUNDS
        ):
            return Adjustment(_BOUNDS[function], text_at(text, bound))
    return Adjustment("is", text)
