"""The language's operations, as sympy's own."""

import functools
from collections.abc import Callable, Sequence
from typing import TypeAlias

import sympy

from wainwright.rules.algebra import atoms
from wainwright.rules.algebra.atoms import Opaque, TextAtom, opaque, power
from wainwright.rules.functions.registry import BY_CODE_NAME

Case: TypeAlias = tuple[sympy.Basic, sympy.Basic]  # a test, and what it leads to


class Text(Opaque):
    """A pattern in a TextAtom, and what fills its holes."""


class If(Opaque):
    """A choice within a test. sympy would multiply nested Piecewises out, to no end of cases."""

    @classmethod
    def eval(
        cls, test: sympy.Basic, if_true: sympy.Basic, if_false: sympy.Basic
    ) -> sympy.Basic | None:
        return if_true if test is sympy.true else if_false if test is sympy.false else None


def _flat(expression: sympy.Basic) -> sympy.Basic:
    """`expression`, with each Piecewise in it turned into nested Ifs."""

    def nested(*pairs: sympy.Tuple) -> sympy.Basic:
        (result, test), *rest = pairs
        return If(test, result, nested(*rest)) if rest else result

    return (
        expression.replace(sympy.Piecewise, nested)
        if expression.has(sympy.Piecewise)
        else expression
    )


def _relation(sort: type) -> Callable[..., sympy.Basic]:
    return lambda left, right: sort(_flat(left), _flat(right))


def _same(left: sympy.Basic, right: sympy.Basic) -> sympy.Basic:
    is_of_tests = not (isinstance(left, sympy.Expr) and isinstance(right, sympy.Expr))
    return (sympy.Equivalent if is_of_tests else sympy.Eq)(_flat(left), _flat(right))


LOGIC = {"and": sympy.And, "or": sympy.Or, "not": sympy.Not}
FUNCTIONS: dict[str, Callable[..., sympy.Basic]] = {
    "above": _relation(sympy.Gt),
    "below": _relation(sympy.Lt),
    "at_least": _relation(sympy.Ge),
    "at_most": _relation(sympy.Le),
    "equal": _relation(sympy.Eq),
    "same": _same,
    "power": power,
} | {
    name: functools.partial(function.symbolic, atoms)
    if function.symbolic
    else opaque(function.name)
    for name, function in BY_CODE_NAME.items()
}


def arithmetic(signs: str, operands: Sequence[sympy.Expr]) -> sympy.Expr:
    """A sum or a product. `signs` has an operator for each operand."""
    pairs = list(zip(signs, operands, strict=True))
    if signs[0] == "*":
        return sympy.Mul(*[factor if sign == "*" else 1 / factor for sign, factor in pairs])
    return sympy.Add(*[term if sign == "+" else -term for sign, term in pairs])


def divided(expression: sympy.Basic, by: sympy.Expr) -> sympy.Basic:
    """`expression` over a positive number, within each term and case, so that a unit can cancel."""
    if isinstance(expression, sympy.Piecewise):
        return sympy.Piecewise(*[(divided(result, by), test) for result, test in expression.args])
    if isinstance(expression, sympy.Add | sympy.Min | sympy.Max):
        inner = [divided(argument, by) for argument in expression.args]
        return expression.func(*inner, evaluate=expression.is_Add)
    return expression / by


def choice(cases: Sequence[Case], otherwise: sympy.Basic, is_test: bool = False) -> sympy.Basic:
    """The result of the first case whose test holds, or else `otherwise`."""
    if not cases:
        return otherwise
    if is_test:
        return sympy.ITE(*cases[0], choice(cases[1:], otherwise, is_test))
    return sympy.Piecewise(*[(result, _flat(test)) for test, result in cases], (otherwise, True))


def total(function: str, items: Sequence[Case]) -> sympy.Basic:
    """A total such as `sum` or `any`, over the items whose tests hold."""

    def values_or(nothing: sympy.Basic) -> list[sympy.Basic]:
        return [
            value if test is sympy.true else choice([(test, value)], nothing)
            for test, value in items
        ]

    match function:
        case "sum":
            return sympy.Add(*values_or(sympy.S.Zero))
        case "product":
            return sympy.Mul(*values_or(sympy.S.One))
        case "count":
            return total("sum", [(test, sympy.S.One) for test, _ in items])
        case "min":  # to evaluate it, sympy would compare every pair
            return sympy.Min(*values_or(sympy.oo), evaluate=False)
        case "max":
            return sympy.Max(*values_or(-sympy.oo), evaluate=False)
        case "any":
            return sympy.Or(*[sympy.And(*item) for item in items])
        case "every":
            return sympy.And(*[sympy.Implies(*item) for item in items])
    return Text(TextAtom(", ".join(["{}"] * len(items))), *values_or(TextAtom("")))
