"""The language's operations, as sympy's own."""

import math
from collections.abc import Callable, Sequence
from typing import TypeAlias

import sympy

from wainwright.rules.algebra.atoms import Opaque, TextAtom, finite, power

Case: TypeAlias = tuple[sympy.Basic, sympy.Basic]  # a test, and what it leads to


class Text(Opaque):
    """A pattern in Words, and what fills its holes."""


class If(Opaque):
    """A choice within a test. sympy would multiply nested ones out, to no end of cases."""

    @classmethod
    def eval(cls, test: sympy.Basic, one: sympy.Basic, other: sympy.Basic) -> sympy.Basic | None:
        return one if test is sympy.true else other if test is sympy.false else None


def _flat(expression: sympy.Basic) -> sympy.Basic:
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


def _stepped(rounding: Callable[[sympy.Expr], sympy.Expr]) -> Callable[..., sympy.Expr]:
    return lambda number, step=sympy.S.One: abs(step) * rounding(number / abs(step))


def _bounded(function: sympy.FunctionClass) -> Callable[[sympy.Expr], sympy.Expr]:
    return lambda number: finite(function(number))


_nearest = _stepped(lambda steps: sympy.sign(steps) * sympy.floor(abs(steps) + sympy.S.Half))


def _significant(
    number: sympy.Expr, digits: sympy.Expr, unit: sympy.Expr = sympy.S.One
) -> sympy.Expr:
    return Significant(number / unit, digits) * unit


class Significant(Opaque):
    @classmethod
    def eval(cls, number: sympy.Expr, digits: sympy.Expr) -> sympy.Basic | None:
        if not (number.is_number and digits.is_number and number.is_finite):
            return None
        place = math.floor(math.log10(abs(number)) + 1e-12) + 1 - digits if number else 0
        return _nearest(number, sympy.Integer(10) ** place)


class Rung(Opaque):
    """So many steps along a ladder."""

    @classmethod
    def eval(cls, start: sympy.Basic, steps: sympy.Basic, ladder: TextAtom) -> sympy.Basic | None:
        if not (isinstance(start, TextAtom) and steps.is_number and steps.is_finite):
            return None
        rungs = ladder.text.split("\n")
        return TextAtom(rungs[min(max(rungs.index(start.text) + round(steps), 0), len(rungs) - 1)])


def _dice(
    count: sympy.Expr, adds: sympy.Expr = 0, multiplier: sympy.Expr = 1, _: object = 1
) -> sympy.Expr:
    return (count + adds * sympy.Rational(2, 7)) * multiplier


LOGIC = {"and": sympy.And, "or": sympy.Or, "not": sympy.Not}
FUNCTIONS: dict[str, Callable[..., sympy.Basic]] = {
    "above": _relation(sympy.Gt),
    "below": _relation(sympy.Lt),
    "at_least": _relation(sympy.Ge),
    "at_most": _relation(sympy.Le),
    "equal": _relation(sympy.Eq),
    "same": _same,
    "power": power,
    "sqrt": sympy.sqrt,
    "cbrt": sympy.cbrt,
    "log10": lambda number: sympy.log(number, 10),
    "ln": sympy.log,
    "exp": _bounded(sympy.exp),
    "sin": sympy.sin,
    "cos": sympy.cos,
    "tan": _bounded(sympy.tan),
    "magnitude": sympy.Abs,
    "mod": sympy.Mod,
    "blend": lambda start, end, share: start + share * (end - start),
    "floor": _stepped(sympy.floor),
    "ceil": _stepped(sympy.ceiling),
    "nearest": _nearest,
    "significant": _significant,
    "dice": _dice,
    "dice_in": type("dice", (Opaque,), {}),
    "number_in": type("number", (Opaque,), {}),
    "divisor": type("divisor", (Opaque,), {}),  # an expression has no notation
    "step": Rung,
}


def arithmetic(signs: str, operands: Sequence[sympy.Expr]) -> sympy.Expr:
    pairs = list(zip(signs, operands, strict=True))
    if signs[0] == "*":
        return sympy.Mul(*[each if sign == "*" else 1 / each for sign, each in pairs])
    return sympy.Add(*[each if sign == "+" else -each for sign, each in pairs])


def divided(expression: sympy.Basic, by: sympy.Expr) -> sympy.Basic:
    """By a positive number, within each term and case, where a unit's factor can cancel."""
    if isinstance(expression, sympy.Piecewise):
        return sympy.Piecewise(*[(divided(each, by), test) for each, test in expression.args])
    if isinstance(expression, sympy.Add | sympy.Min | sympy.Max):
        inner = [divided(each, by) for each in expression.args]
        return expression.func(*inner, evaluate=expression.is_Add)
    return expression / by


def choice(cases: Sequence[Case], otherwise: sympy.Basic, is_test: bool = False) -> sympy.Basic:
    if not cases:
        return otherwise
    if is_test:
        return sympy.ITE(*cases[0], choice(cases[1:], otherwise, is_test))
    return sympy.Piecewise(*[(result, _flat(test)) for test, result in cases], (otherwise, True))


def total(function: str, items: Sequence[Case]) -> sympy.Basic:
    def each_or(nothing: sympy.Basic) -> list[sympy.Basic]:
        return [
            value if test is sympy.true else choice([(test, value)], nothing)
            for test, value in items
        ]

    match function:
        case "sum":
            return sympy.Add(*each_or(sympy.S.Zero))
        case "product":
            return sympy.Mul(*each_or(sympy.S.One))
        case "count":
            return total("sum", [(test, sympy.S.One) for test, _ in items])
        case "min":  # to evaluate it, sympy would compare every pair
            return sympy.Min(*each_or(sympy.oo), evaluate=False)
        case "max":
            return sympy.Max(*each_or(-sympy.oo), evaluate=False)
        case "any":
            return sympy.Or(*[sympy.And(*item) for item in items])
        case "every":
            return sympy.And(*[sympy.Implies(*item) for item in items])
    return Text(TextAtom(", ".join(["{}"] * len(items))), *each_or(TextAtom("")))
