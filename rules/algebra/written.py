"""A formula's tree as a sympy expression, with no design in sight. Each name is a symbol."""

from collections.abc import Sequence

import sympy

from wainwright.rules.algebra.atoms import OpaqueForm, TextAtom, TooHard, finite, number, power
from wainwright.rules.algebra.operations import LOGIC, arithmetic
from wainwright.rules.formula import nodes
from wainwright.rules.formula.nodes import Node
from wainwright.units.unit import Unit

_RELATIONS = {
    "<": sympy.Lt,
    "<=": sympy.Le,
    ">": sympy.Gt,
    ">=": sympy.Ge,
    "==": sympy.Eq,
    "!=": sympy.Ne,
}
_ROOTS = {"sqrt": sympy.Rational(1, 2), "cbrt": sympy.Rational(1, 3)}
_IN_ANY_ORDER = ("min", "max", "sum", "product", "any", "every")


class VerbatimFigure(sympy.Symbol):  # type: ignore[misc]
    """A figure that is to be left just as it was typed."""


class UnitSymbol(sympy.Symbol):  # type: ignore[misc]
    """A symbol for 1 of the unit that it is named for."""


def form(pattern: str, *arguments: sympy.Basic) -> sympy.Expr:
    return OpaqueForm(TextAtom(pattern), *arguments)


def _holes(count: int) -> str:
    return ", ".join(["{}"] * count)


class Simplified:
    """Turns a tree into sympy, gathering like terms and factors, and putting in any `previous`."""

    def __init__(self, text: str, previous: sympy.Basic | None, in_base_units: bool) -> None:
        self._text = text
        self._previous = previous
        self._in_base_units = in_base_units
        self.names: list[str] = []  # in the order met

    def of(self, node: Node) -> sympy.Basic:
        inner = [self.of(child) for child in node.args]
        match node:
            case nodes.Number():
                return self.figure(node)
            case nodes.Quoted():
                return TextAtom(node.value)
            case nodes.Name():
                return self.name(node.value)
            case nodes.Attribute() if type(inner[0]) is sympy.Symbol:
                return self.name(f"{inner[0].name}.{node.value}")
            case nodes.Sum():
                return arithmetic(node.value, inner)
            case nodes.Product():
                return self.product(node.value, inner)
            case nodes.Power():
                return power(*inner)
            case nodes.Call(value="sqrt" | "cbrt", args=[_]):
                return power(inner[0], _ROOTS[node.value])
            case nodes.Relation():
                return self.relation(node.value, *inner)
            case nodes.BoolOp():
                return LOGIC[node.value](*inner, evaluate=False)
            case nodes.Call():
                return self.call(node.value, inner)
        return form(_pattern(node), *inner)

    def figure(self, node: Node) -> sympy.Expr:
        amount, unit = node.value
        if self._in_base_units or unit.text in ("", "%"):
            return number(unit.to_base(amount)) * _base_units(unit)
        if unit.offset:
            return VerbatimFigure(" ".join(self._text[slice(*node.span)].split()))
        return number(amount) * UnitSymbol(unit.text)

    def name(self, name: str) -> sympy.Basic:
        if self._previous is not None and name.lower() == "previous":
            return self._previous
        self.names.append(name)
        return sympy.Symbol(name.lower() if self._in_base_units else name)

    def product(self, signs: str, factors: Sequence[sympy.Expr]) -> sympy.Expr:
        pairs = zip(signs, factors, strict=True)
        whole = sympy.Mul(
            *[factor if sign == "*" else finite(1 / factor) for sign, factor in pairs]
        )
        finite(whole.as_coeff_Mul()[0])
        return whole

    def relation(self, sign: str, left: sympy.Expr, right: sympy.Expr) -> sympy.Basic:
        if sign in ("==", "!="):  # sympy's own takes an OpaqueForm to differ from any number
            sides = sympy.ordered([left, right]) if self._in_base_units else (left, right)
            return form(f"{{}} {sign} {{}}", *sides)
        relation = _RELATIONS[sign](left, right, evaluate=False)
        return relation.canonical if self._in_base_units else relation

    def call(self, name: str, arguments: Sequence[sympy.Basic]) -> sympy.Expr:
        is_sorted = self._in_base_units and name in _IN_ANY_ORDER
        listed = sympy.ordered(arguments) if is_sorted else arguments
        return form(f"{name}({_holes(len(arguments))})", *listed)


def _base_units(unit: Unit) -> sympy.Expr:
    return sympy.Mul(*[UnitSymbol(name) ** number(exponent) for name, exponent in unit.dimension])


def _pattern(node: Node) -> str:
    rest = _holes(len(node.args) - 1)
    match node:
        case nodes.Attribute():
            return f"{{}}.{node.value}"
        case nodes.Index():
            return f"{{}}[{rest}]"
        case nodes.Among():
            return f"{{}} in [{rest}]"
        case nodes.KindTest():
            return f"{{}} is [{rest}]" if node.args[2:] else "{} is {}"
        case nodes.Comprehension():
            condition = " where {}" if node.args[2:] else ""
            return f"{{}} for {node.value} in {{}}{condition}"
        case nodes.Range(value=(first, last)):
            return f"{first}..{last}"
    raise TooHard
