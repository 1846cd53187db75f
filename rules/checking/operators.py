"""Figures, arithmetic, comparisons and logic."""

import math
import re
from contextlib import suppress

from wainwright.rules.assembly.differences import UNITS
from wainwright.rules.checking import lookups, terms
from wainwright.rules.checking.context import Context, common_type, fits, mismatch
from wainwright.rules.checking.terms import STRUCTURE, Term
from wainwright.rules.definitions.types import ANY, NUMBER, TEXT, YES_NO, ZERO, Type
from wainwright.rules.formula.errors import FormulaError, bad_unit
from wainwright.rules.formula.nodes import Node
from wainwright.rules.sources.names import normalized
from wainwright.rules.sources.unit_warnings import warnings_for_unit
from wainwright.units.dimensions import NONE, TEMPERATURE, TEMPERATURE_DIFFERENCE, multiplied
from wainwright.units.known import is_unmeasured, unit_named
from wainwright.units.unit import PLAIN, Unit, UnitError

_COMPARISONS = {"<": "below", "<=": "at_most", ">": "above", ">=": "at_least"}
_LATER_WORDS = re.compile(r"[*/]([A-Za-z_]+)")
_DIFFERENCE = Type("number", Unit("", dimension=TEMPERATURE_DIFFERENCE))
_LARGEST_POWER = 1000


def number(context: Context, node: Node) -> Term:
    amount, unit = node.value
    if unit == PLAIN:
        return terms.Constant(NUMBER if amount else ZERO, node.span, amount)
    if is_unmeasured(unit):
        unit = _declared_unit(context, node)
    for word in _LATER_WORDS.findall(unit.text) if context.place else ():
        if context.place and any(
            word in context.book.kinds[kind].members for kind in context.place.kinds
        ):
            fix = (
                f'to mean the member, put spaces round the sign; for the unit, divide by "1 {word}"'
            )
            raise FormulaError(f'"{word}" here could be the unit or the member', node.span, fix)
    context.unit_warnings += warnings_for_unit(unit, None, node.span)
    return terms.Constant(Type("number", unit), node.span, unit.to_base(amount))


def _declared_unit(context: Context, node: Node) -> Unit:
    """The unit of a figure that uses one of the ruleset's own."""
    context.uses.add(UNITS)
    try:
        unit = unit_named(node.value.unit.text, context.book.ruleset.units)
    except UnitError as error:
        raise bad_unit(error, node.span) from None
    if math.isinf(unit.to_base(node.value.number)):
        raise FormulaError("this is too large a number", node.span)
    return unit


def words(context: Context, node: Node) -> Term:
    return terms.Constant(TEXT, node.span, node.value)


def addition(context: Context, node: Node) -> Term:
    operands = [context.number(operand) for operand in node.args]
    if any(operand.type.unit.dimension == TEMPERATURE for operand in operands):
        result = _temperature_sum(node, operands)
    else:
        result = common_type(operands, "cannot add or subtract {} and {}")
    if len(operands) == 1 and isinstance(only := operands[0], terms.Constant):
        return terms.Constant(
            result, node.span, float(only.value) * (-1 if node.value == "-" else 1)
        )
    return terms.Arithmetic(result, node.span, node.value, operands)


def _temperature_sum(node: Node, operands: list[Term]) -> Type:
    points = []
    for sign, operand in zip(node.value, operands, strict=True):
        if operand.type.unit.dimension == TEMPERATURE:
            points.append((1 if sign == "+" else -1, operand.type))
        elif not fits(operand.type, _DIFFERENCE):
            raise mismatch("only a difference can be added to a temperature", operand, _DIFFERENCE)
    count = sum(sign for sign, _ in points)
    if count not in (0, 1):
        fix = "write dF or dC for a difference"
        raise FormulaError("two temperatures cannot be added together", node.span, fix)
    return points[0][1] if count else _DIFFERENCE


def multiplication(context: Context, node: Node) -> Term:
    operands = [context.amount(operand) for operand in node.args]
    dimension, unit, result = NONE, PLAIN, NUMBER
    for operator, operand in zip(node.value, operands, strict=True):
        if operand.type.sort == "any":
            result = ANY
        elif own := operand.type.unit.dimension:
            dimension = multiplied(dimension, own, 1.0 if operator == "*" else -1.0)
            unit = operand.type.unit if dimension == own else unit
    if dimension and result is not ANY:
        result = Type(
            "number", unit if unit.dimension == dimension else Unit("", dimension=dimension)
        )
    return terms.Arithmetic(result, node.span, node.value, operands)


def raised(base: Term, exponent: float) -> Type:
    dimension = multiplied(NONE, base.type.unit.dimension, exponent)
    return ANY if base.type.sort == "any" else Type("number", Unit("", dimension=dimension))


def power(context: Context, node: Node) -> Term:
    base, exponent = map(context.amount, node.args)
    if not fits(exponent.type, NUMBER):
        raise mismatch("a power must be a plain number", exponent, NUMBER)
    fixed = _fixed_number(exponent) if base.type.unit.dimension else 1.0
    if fixed is None or not abs(fixed) <= _LARGEST_POWER:
        message = "a figure with a unit can only be raised to a small, fixed power"
        raise FormulaError(message, node.span, "divide the unit out first: (weight / 1 lb)^n")
    return terms.Apply(raised(base, fixed), node.span, "power", [base, exponent])


def _fixed_number(term: Term) -> float | None:
    if isinstance(term, terms.Constant):
        return float(term.value)
    if isinstance(term, terms.Arithmetic):
        numbers = [n for operand in term.operands if (n := _fixed_number(operand)) is not None]
        with suppress(ZeroDivisionError, ValueError):  # ValueError: one of them is not fixed
            pairs = list(zip(term.operators, numbers, strict=True))
            if term.operators[0] == "*":
                return math.prod(n if operator == "*" else 1 / n for operator, n in pairs)
            return sum(n if operator == "+" else -n for operator, n in pairs)
    return None


def comparison(context: Context, node: Node) -> Term:
    if node.value in _COMPARISONS:
        sides = [context.check(side) for side in node.args]
        sides = lookups.ranks(context, sides) or list(map(context.figure, sides))
        common_type(sides, "cannot compare {} with {}")
        return terms.Apply(YES_NO, node.span, _COMPARISONS[node.value], sides)
    same = _equality(context, context.check(node.args[0]), context.check(node.args[1]), node)
    return same if node.value == "==" else terms.Logic(YES_NO, node.span, "not", [same])


def _equality(context: Context, left: Term, right: Term, node: Node) -> Term:
    common = common_type([left, right], "cannot compare {} with {}")
    if common.sort == "part":
        context.uses.add(STRUCTURE)
        return terms.SamePart(YES_NO, node.span, left, right)
    _kind_by_name(context, left, right)
    _kind_by_name(context, right, left)
    context.spell_as(left, right.type)
    context.spell_as(right, left.type)
    function = "equal" if common.sort in ("number", "zero") else "same"
    return terms.Apply(YES_NO, node.span, function, [left, right])


def _kind_by_name(context: Context, asked: Term, text: Term) -> None:
    """Turn a kind's name that is compared with `kind` into its label, which `kind` gives."""
    if (
        isinstance(asked, terms.PartProperty)
        and asked.what == "kind"
        and isinstance(text, terms.Constant)
    ):
        context.uses.add(name := normalized(str(text.value)))
        labels = {kind.label for kind in context.book.kinds.values()}
        if name in context.book.kinds and text.value not in labels:
            text.value = context.book.kinds[name].label


def among(context: Context, node: Node) -> Term:
    subject, *options = map(context.check, node.args)
    tests = [_equality(context, subject, option, node) for option in options]
    return terms.Logic(YES_NO, node.span, "or", tests)


def logic(context: Context, node: Node) -> Term:
    return terms.Logic(
        YES_NO, node.span, node.value, [context.test(operand) for operand in node.args]
    )
