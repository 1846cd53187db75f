"""Checking a call: to a special form such as `if`, to a function, or to a named formula."""

from collections.abc import Callable

from wainwright.rules.checking import definitions, history_functions, lookups, paths, terms, totals
from wainwright.rules.checking.as_if import as_if
from wainwright.rules.checking.calls import checked_call
from wainwright.rules.checking.context import Context, common_type
from wainwright.rules.checking.terms import STRUCTURE, Term
from wainwright.rules.definitions.types import ANY, TEXT, YES_NO
from wainwright.rules.formula import nodes
from wainwright.rules.formula.errors import FormulaError
from wainwright.rules.formula.nodes import Node
from wainwright.rules.formula.parser import parse_template
from wainwright.rules.functions.registry import BY_NAME
from wainwright.rules.sources import limits
from wainwright.rules.sources.names import suggest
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
        if all(branch.value in rows for branch in results if isinstance(branch, terms.Constant)):
            result = chosen[0]
    return terms.Choose(result, node.span, list(zip(tests, results, strict=False)), results[-1])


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
    *choices, last = (context.check(argument) for argument in node.args)
    result = common_type([*choices, last], "one choice is {}, but this one is {}")
    if result.sort == "part":
        raise FormulaError("otherwise cannot choose between parts", node.span)
    cases = [(_whether_given(context, choice, choice.span), choice) for choice in choices]
    return terms.Choose(result, node.span, cases, last)


def _quoted(node: Node) -> Node:
    if not isinstance(node.args[0], nodes.Quoted):
        raise FormulaError(f"{node.value} takes words in quotes", node.args[0].span)
    return node.args[0]


def _unknown(context: Context, node: Node) -> Term:
    return terms.UnknownValue(ANY, node.span, _quoted(node).value if node.args else "")


def _text(context: Context, node: Node) -> Term:
    words = _quoted(node)
    tree = parse_template(words.value, words.span[0] + 1)
    return template(
        context, definitions.without_spans(tree) if words.span == terms.ELSEWHERE else tree
    )


def template(context: Context, node: Node) -> Term:
    holes = [context.check(hole) for hole in node.args]
    for number, hole in enumerate(holes):
        if hole.type.sort == "part":
            holes[number] = terms.PartProperty(TEXT, hole.span, hole, "name")
        else:
            hole.type = hole.type._replace(unit=usual_unit(hole.type.unit))
    if not holes:
        return terms.Constant(TEXT, node.span, node.value[0])
    return terms.Interpolation(TEXT, node.span, node.value, holes)


# These work on what is written, and not only on its value. Each has the numbers of its arguments.
_SPECIAL_FORMS: dict[str, tuple[Callable[[Context, Node], Term], tuple[int, ...]]] = {
    "if": (_if, ()),
    "given": (_given, (1,)),
    "otherwise": (_otherwise, ()),
    "previous": (history_functions.previous_at, (1,)),
    "amended": (history_functions.amended, (2,)),
    "as_if": (as_if, (2,)),
    "unknown": (_unknown, (0, 1)),
    "text": (_text, (1,)),
    "earliest": (lookups.earliest, (1,)),
    "preceding": (paths.preceding, (1, 2)),
} | dict.fromkeys(totals.FUNCTIONS, (totals.total, ()))


def call(context: Context, node: Node) -> Term:
    """Check a call. A catalog's formula comes first, so a later release can add any function."""
    name = node.value
    is_built_in = name in _SPECIAL_FORMS or name in BY_NAME
    if not (context.location.source.is_shipped and is_built_in):
        context.uses.add(name)
        if formula := context.book.named_formula(name, context.location):
            return definitions.call(context, node, formula)
    if function := BY_NAME.get(name):
        _refuse_unless_counts(node, function.arity)
        return checked_call(context, node, function)
    if not is_built_in:
        span = node.span[0], node.span[0] + len(name)
        named = (name for catalog in context.book.ruleset.catalogs for name in catalog.formulas)
        fix = suggest(name, [*BY_NAME, *_SPECIAL_FORMS, *named])
        raise FormulaError(f'there is no function "{name}"', span, fix)
    check, counts = _SPECIAL_FORMS[name]
    _refuse_unless_counts(node, counts)
    return check(context, node)


def _refuse_unless_counts(node: Node, counts: tuple[int, ...]) -> None:
    if counts and len(node.args) not in counts:
        wanted = f"{' or '.join(map(str, counts))} {'argument' if counts == (1,) else 'arguments'}"
        raise FormulaError(f"{node.value} takes {wanted}, not {len(node.args)}", node.span)
