"""Calls to the language's functions."""

import math
from collections.abc import Callable, Iterable

from wainwright.rules.checking import definitions, history_functions, lookups, paths, terms, totals
from wainwright.rules.checking.context import Context, common_type, fits, mismatch
from wainwright.rules.checking.operators import raised
from wainwright.rules.checking.terms import STRUCTURE, Term
from wainwright.rules.definitions.types import ANY, NUMBER, TEXT, YES_NO, Type
from wainwright.rules.formula import nodes
from wainwright.rules.formula.errors import FormulaError
from wainwright.rules.formula.nodes import Node
from wainwright.rules.formula.parser import parse_template
from wainwright.rules.sources import limits
from wainwright.rules.sources.names import suggest
from wainwright.rules.sources.problems import Problem
from wainwright.units.dice import read_dice
from wainwright.units.dimensions import ANGLE
from wainwright.units.known import unit_named
from wainwright.units.naming import usual_unit


def _if(context: Context, node: Node) -> Term:
    if len(node.args) < 3 or len(node.args) % 2 == 0:
        raise FormulaError("write if(test, result, otherwise)", node.span)
    if len(node.args) // 2 + node.depth > limits.LEVELS + 1:
        message = f"this formula nests past the limit of {limits.LEVELS} levels"
        raise FormulaError(message, node.span, "each test of an if is a level; use a table")
    tests = [context.test(test) for test in node.args[:-1:2]]
    results = [context.check(result) for result in (*node.args[1::2], node.args[-1])]
    result = common_type(results, "one branch is {}, but this one is {}")
    if result.sort == "part":
        raise FormulaError(
            "if cannot choose between parts", node.span, "choose between their values"
        )
    chosen = [term.type for term in results if not isinstance(term, terms.Constant)]
    if result.sort == "text" and len(set(chosen)) == 1 and chosen[0].table in context.book.tables:
        rows = context.table(chosen[0].table, node.span).names()
        if all(each.value in rows for each in results if isinstance(each, terms.Constant)):
            result = chosen[0]
    return terms.Choose(result, node.span, list(zip(tests, results, strict=False)), results[-1])


def _root(context: Context, node: Node) -> Term:
    operand = context.amount(node.args[0])
    result = raised(operand, 1 / 2 if node.said == "sqrt" else 1 / 3)
    return terms.Apply(result, node.span, node.said, [operand])


def _of_plain_number(context: Context, node: Node, function: str, at: int = 0) -> Term:
    operand = context.amount(node.args[at])
    if not fits(operand.type, NUMBER):
        message = f"{node.said} is for plain numbers"
        raise mismatch(message, operand, NUMBER, "divide the unit out first")
    return terms.Apply(NUMBER, node.span, function, [operand])


def _plain(context: Context, node: Node) -> Term:
    return _of_plain_number(context, node, node.said)


def _log(context: Context, node: Node) -> Term:
    logs = [_of_plain_number(context, node, "ln", at) for at in range(len(node.args))]
    return terms.Arithmetic(NUMBER, node.span, "*/", logs) if logs[1:] else logs[0]


def _of_angle(context: Context, node: Node) -> Term:
    """A plain number is in radians."""
    angle = context.amount(node.args[0])
    if angle.type.unit.dimension == ANGLE:
        turn = terms.Constant(NUMBER, angle.span, math.tau)
        angle = terms.Arithmetic(NUMBER, angle.span, "**", [angle, turn])
    elif not fits(angle.type, NUMBER):
        raise mismatch(f"{node.said} is for an angle, such as 30 deg", angle, NUMBER)
    return terms.Apply(NUMBER, node.span, node.said, [angle])


def _in_one_unit(context: Context, node: Node) -> Term:
    operands = [context.amount(operand) for operand in node.args]
    result = common_type(operands, f"{node.said} cannot mix {{}} and {{}}")
    return terms.Apply(result, node.span, {"abs": "magnitude", "mod": "mod"}[node.said], operands)


def _blend(context: Context, node: Node) -> Term:
    *ends, share = (context.number(operand) for operand in node.args)
    if not fits(share.type, NUMBER):
        raise mismatch("the share of a blend is a plain number", share, NUMBER)
    result = common_type(ends, "cannot blend {} with {}")
    return terms.Apply(result, node.span, "blend", [*ends, share])


def _rounding(context: Context, node: Node) -> Term:
    operands = [context.amount(operand) for operand in node.args]
    result = common_type(operands, "this rounds {}, but its step is {}")
    if len(operands) == 1 and result.unit.dimension:
        fix = f"write {node.said}(..., 1 {usual_unit(result.unit).text})"
        raise FormulaError(f"rounding {result.describe()} needs a step", node.span, fix)
    step = operands[-1] if operands[1:] else None
    if isinstance(step, terms.Constant) and step.type == NUMBER and step.value in (2, 3, 4):
        places = int(step.value)
        message = f"this rounds to a multiple of {places}, and not to so many places"
        fix = f"for {places} decimal places, write {node.said}(..., {10.0**-places:g})"
        context.unit_warnings.append(Problem(message, None, (fix,), step.span, level="warning"))
    return terms.Apply(
        result, node.span, "nearest" if node.said == "round" else node.said, operands
    )


def _plain_numbers(context: Context, given: Iterable[Term], message: str) -> list[Term]:
    found = [context.as_amount(each) for each in given]
    for term in (each for each in found if not fits(each.type, NUMBER)):
        raise mismatch(message, term, NUMBER)
    return found


def _significant(context: Context, node: Node) -> Term:
    figure, *unit = (context.amount(each) for each in (node.args[0], *node.args[2:]))
    digits = _plain_numbers(
        context, map(context.check, node.args[1:2]), "the number of figures is a plain number"
    )
    result = common_type([figure, *unit], "this rounds {}, but its unit is {}")
    if result.unit.dimension and not unit:
        fix = f"write significant(..., 2, 1 {usual_unit(result.unit).text})"
        raise FormulaError(f"rounding {result.describe()} needs its unit", node.span, fix)
    return terms.Apply(result, node.span, "significant", [figure, *digits, *unit])


def _dice(context: Context, node: Node) -> Term:
    result = Type("number", unit_named("dice"))
    if not (isinstance(node.args[0], nodes.Quoted) and len(node.args) == 1):
        given = [context.check(each) for each in node.args]
        if not given[1:] and given[0].type.sort == "text":
            return terms.Apply(result, node.span, "dice_in", given)
        figures = _plain_numbers(context, given, "dice are made of plain numbers")
        return terms.Apply(result, node.span, "dice", figures)
    if (roll := read_dice(node.args[0].said)) is None:
        raise FormulaError("this is no roll of dice", node.span, "write it as in dice('3d+2')")
    return terms.Constant(result, node.span, roll)


def _number(context: Context, node: Node) -> Term:
    text, which = map(context.check, node.args)
    if text.type.sort != "text":
        raise mismatch("number reads a text", text, TEXT)
    place = _plain_numbers(context, [which], "say which number is wanted, counting from 1")
    return terms.Apply(NUMBER, node.span, "number_in", [text, *place])


def _divisor(context: Context, node: Node) -> Term:
    roll, wanted = context.amount(node.args[0]), Type("number", unit_named("dice"))
    if not fits(roll.type, wanted):
        raise mismatch("only dice have a divisor", roll, wanted)
    return terms.Apply(NUMBER, node.span, "divisor", [roll])


def _step(context: Context, node: Node) -> Term:
    start = context.check(node.args[0])
    steps = _plain_numbers(
        context, map(context.check, node.args[1:]), "the steps are a plain number"
    )
    ladder = terms.Constant(TEXT, terms.ELSEWHERE, "\n".join(lookups.rungs(context, start)))
    return terms.Apply(start.type, node.span, "step", [start, *steps, ladder])


def _given(context: Context, node: Node) -> Term:
    return _whether_given(context, context.check(node.args[0]), node.span)


def _whether_given(context: Context, subject: Term, span: terms.Span) -> Term:
    context.uses.add(STRUCTURE)
    asked = subject.subject if isinstance(subject, terms.PreviousAt) else subject
    if not isinstance(
        asked, terms.Read | terms.PartRef | terms.LookUp | terms.CellAt | terms.Earlier
    ):
        message = "only an input, a value, a part, a cell or previous can be given or not"
        raise FormulaError(message, subject.span)
    return terms.Given(YES_NO, span, subject)


def _otherwise(context: Context, node: Node) -> Term:
    if not node.args[1:]:
        raise FormulaError("write otherwise(first choice, what to fall back on)", node.span)
    *choices, last = (context.check(each) for each in node.args)
    result = common_type([*choices, last], "one choice is {}, but this one is {}")
    if result.sort == "part":
        raise FormulaError("otherwise cannot choose between parts", node.span)
    cases = [(_whether_given(context, choice, choice.span), choice) for choice in choices]
    return terms.Choose(result, node.span, cases, last)


def _quoted(node: Node) -> Node:
    if not isinstance(node.args[0], nodes.Quoted):
        raise FormulaError(f"{node.said} takes words in quotes", node.args[0].span)
    return node.args[0]


def _unknown(context: Context, node: Node) -> Term:
    return terms.UnknownValue(ANY, node.span, _quoted(node).said if node.args else "")


def _text(context: Context, node: Node) -> Term:
    words = _quoted(node)
    tree = parse_template(words.said, words.span[0] + 1)
    return template(context, definitions.moved(tree) if words.span == terms.ELSEWHERE else tree)


def template(context: Context, node: Node) -> Term:
    holes = [context.check(hole) for hole in node.args]
    for number, hole in enumerate(holes):
        if hole.type.sort == "part":
            holes[number] = terms.PartProperty(TEXT, hole.span, hole, "name")
        else:
            hole.type = hole.type._replace(unit=usual_unit(hole.type.unit))
    if not holes:
        return terms.Constant(TEXT, node.span, node.said[0])
    return terms.Interpolation(TEXT, node.span, node.said, holes)


_FUNCTIONS: dict[str, tuple[Callable[[Context, Node], Term], tuple[int, ...]]] = {
    "if": (_if, ()),
    "sqrt": (_root, (1,)),
    "cbrt": (_root, (1,)),
    "log10": (_plain, (1,)),
    "log": (_log, (1, 2)),
    "exp": (_plain, (1,)),
    "sin": (_of_angle, (1,)),
    "cos": (_of_angle, (1,)),
    "tan": (_of_angle, (1,)),
    "abs": (_in_one_unit, (1,)),
    "mod": (_in_one_unit, (2,)),
    "blend": (_blend, (3,)),
    "round": (_rounding, (1, 2)),
    "floor": (_rounding, (1, 2)),
    "ceil": (_rounding, (1, 2)),
    "significant": (_significant, (2, 3)),
    "dice": (_dice, (1, 2, 3, 4)),
    "divisor": (_divisor, (1,)),
    "step": (_step, (2,)),
    "given": (_given, (1,)),
    "otherwise": (_otherwise, ()),
    "previous": (history_functions.former, (1,)),
    "amended": (history_functions.amended, (2,)),
    "number": (_number, (2,)),
    "unknown": (_unknown, (0, 1)),
    "text": (_text, (1,)),
    "earliest": (lookups.earliest, (1,)),
    "preceding": (paths.preceding, (1, 2)),
} | dict.fromkeys(totals.FUNCTIONS, (totals.total, ()))


def call(context: Context, node: Node) -> Term:
    """A catalog's own formula comes first, so that a later release can add any function."""
    if not context.location.source.is_shipped or node.said not in _FUNCTIONS:
        context.uses.add(node.said)
        if formula := context.book.named_formula(node.said, context.location):
            return definitions.call(context, node, formula)
    if node.said not in _FUNCTIONS:
        span = node.span[0], node.span[0] + len(node.said)
        named = (name for catalog in context.book.ruleset.catalogs for name in catalog.formulas)
        fix = suggest(node.said, [*_FUNCTIONS, *named])
        raise FormulaError(f'there is no function "{node.said}"', span, fix)
    rule, counts = _FUNCTIONS[node.said]
    if counts and len(node.args) not in counts:
        wanted = f"{' or '.join(map(str, counts))} argument{'s' if counts != (1,) else ''}"
        raise FormulaError(f"{node.said} takes {wanted}, not {len(node.args)}", node.span)
    return rule(context, node)
