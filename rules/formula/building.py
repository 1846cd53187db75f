"""The grammar's rules, each turned into a node as it is parsed."""

import itertools
import math
import re
from typing import Any

from lark import Token, Transformer

from wainwright.rules.formula import nodes
from wainwright.rules.formula.errors import FormulaError, NeedlessZero, bad_unit
from wainwright.rules.formula.nodes import Node
from wainwright.rules.formula.spelling import called
from wainwright.units.dimensions import TEMPERATURE
from wainwright.units.known import unit_named
from wainwright.units.reading import MONEY_SCALES, Figure, needless_zero
from wainwright.units.unit import PLAIN, UnitError

_FIGURE = re.compile(r"(\$?)([\d.,]*\d(?:[eE][-+]?\d+)?)\s*(.*?)\.?")
_PLAIN_SIGNS = str.maketrans(
    {"\N{MINUS SIGN}": "-", "\N{EN DASH}": "-", "\N{MULTIPLICATION SIGN}": "*", "·": "*", "÷": "/"}
    | {"≤": "<=", "≥": ">=", "≠": "!=", "²": "^2", "³": "^3"}
)


def _span(first: Node | Token, last: Node | Token) -> tuple[int, int]:
    return (
        (first.start_pos or 0) if isinstance(first, Token) else first.span[0],
        (last.end_pos or 0) if isinstance(last, Token) else last.span[1],
    )


def _has_unit(node: Node) -> bool:
    return isinstance(node, nodes.Number) and node.value.unit != PLAIN


class Builder(Transformer[Token, Node]):
    """Makes the node for each rule of `grammar.lark`, by the method of the same name."""

    def figure(self, items: list[Token]) -> Node:
        [token] = items
        span = _span(token, token)
        [(dollar, digits, unit)] = [match.groups() for match in [_FIGURE.fullmatch(token)] if match]
        if re.match(r"0\d", digits):
            slip = needless_zero(digits)
            raise NeedlessZero(slip.cause, span, slip.fix)
        scale = 1.0
        if dollar and (word := re.match(r"[A-Za-z]+", unit)):
            scale, unit = MONEY_SCALES[word[0].lower()], unit[word.end() :]
        try:
            written = unit_named(dollar + unit.translate(_PLAIN_SIGNS), declared=None)
        except UnitError as error:
            raise bad_unit(error, span) from None
        figure = Figure(scale * float(digits.replace(",", "")), written)
        if math.isinf(figure.base):
            raise FormulaError("this is too large a number", span)
        return nodes.Number(value=figure, span=span)

    def text(self, items: list[Token]) -> Node:
        return nodes.Quoted(value=items[0][1:-1], span=_span(items[0], items[0]))

    def name(self, items: list[Token]) -> Node:
        return nodes.Name(value=items[0].value, span=_span(items[0], items[0]))

    def group(self, items: list[Any]) -> Node:
        opener, inner, closer = items
        if isinstance(inner, nodes.Number):  # kept apart, so that (2 ft)^2 is not 2 ft^2
            return nodes.Sum(inner, value="+", span=_span(opener, closer))
        bracketed: Node = type(inner)(*inner.args, value=inner.value, span=_span(opener, closer))
        return bracketed

    def call(self, items: list[Any]) -> Node:
        name, arguments = items[0].lower(), items[2:-1]
        if name != "piecewise" and (
            pairs := [argument for argument in arguments if isinstance(argument, nodes.Pair)]
        ):
            fix = "write decimals with a point (1.5)"
            raise FormulaError("only Piecewise takes pairs in brackets", pairs[0].span, fix)
        return called(name, arguments, _span(items[0], items[-1]))

    def pair(self, items: list[Any]) -> Node:
        return nodes.Pair(*items[1:-1], span=_span(items[0], items[-1]))

    def and_call(self, items: list[Any]) -> Node:
        return nodes.BoolOp(*items[2:-1], value="and", span=_span(items[0], items[-1]))

    def or_call(self, items: list[Any]) -> Node:
        return nodes.BoolOp(*items[2:-1], value="or", span=_span(items[0], items[-1]))

    def field(self, items: list[Any]) -> Node:
        return nodes.Attribute(items[0], value=items[1].value, span=_span(*items))

    def index(self, items: list[Any]) -> Node:
        return nodes.Index(*items[:-1], span=_span(items[0], items[-1]))

    def power(self, items: list[Node]) -> Node:
        if _has_unit(items[0]):
            fix = "write 2 ft^2 for two square feet, or (2 ft)^2 for four"
            raise FormulaError(
                "this power could be of the unit or of the figure", _span(*items), fix
            )
        return nodes.Power(*items, span=_span(*items))

    def sign(self, items: list[Any]) -> Node:
        sign, operand = items[0].translate(_PLAIN_SIGNS), items[1]
        if isinstance(operand, nodes.Number) and operand.value.unit.dimension == TEMPERATURE:
            number = -operand.value.number if sign == "-" else operand.value.number
            return nodes.Number(value=Figure(number, operand.value.unit), span=_span(*items))
        return nodes.Sum(operand, value=sign, span=_span(*items))

    def product(self, items: list[Any]) -> Node:
        operators = "*" + "".join(items[1::2]).translate(_PLAIN_SIGNS)
        for operator, (left, right) in zip(
            operators[1:], itertools.pairwise(items[::2]), strict=True
        ):
            above = left.args[0] if isinstance(left, nodes.Sum) and len(left.args) == 1 else left
            bare = isinstance(above, nodes.Number) and not _has_unit(above)
            if operator == "/" and bare and _has_unit(right) and right.span[0] - above.span[1] == 1:
                fix = "write a decimal, such as 0.5 ft; or to divide by the figure, 1 / (2 ft)"
                raise FormulaError(
                    "this fraction could be read in two ways", _span(left, right), fix
                )
        return nodes.Product(*items[::2], value=operators, span=_span(items[0], items[-1]))

    def sum(self, items: list[Any]) -> Node:
        signs = "+" + "".join(items[1::2]).translate(_PLAIN_SIGNS)
        return nodes.Sum(*items[::2], value=signs, span=_span(items[0], items[-1]))

    def comparison(self, items: list[Any]) -> Node:
        left, operator, right = items
        sign = "==" if operator == "=" else operator.translate(_PLAIN_SIGNS)
        return nodes.Relation(left, right, value=sign, span=_span(left, right))

    def among(self, items: list[Any]) -> Node:
        return nodes.Among(*items[:-1], span=_span(items[0], items[-1]))

    def is_kind(self, items: list[Any]) -> Node:
        kinds = [self.name([token]) for token in items[1:] if token.type == "NAME"]
        return nodes.KindTest(items[0], *kinds, span=_span(items[0], items[-1]))

    def denial(self, items: list[Any]) -> Node:
        return nodes.BoolOp(items[1], value="not", span=_span(*items))

    def both(self, items: list[Node]) -> Node:
        return nodes.BoolOp(*items[::2], value="and", span=_span(items[0], items[-1]))

    def either(self, items: list[Node]) -> Node:
        return nodes.BoolOp(*items[::2], value="or", span=_span(items[0], items[-1]))

    def range(self, items: list[Token]) -> Node:
        first, last = items[0].split("..")
        return nodes.Range(value=(int(first), int(last)), span=_span(items[0], items[0]))

    def each(self, items: list[Any]) -> Node:
        body, variable, *rest = items
        return nodes.Comprehension(body, *rest, value=variable.value, span=_span(body, items[-1]))
