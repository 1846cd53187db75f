"""`as_if(wood, 'oak')`: the formula before this one, with its tests of a choice decided so."""

from dataclasses import replace

from wainwright.rules.assembly.members import Member
from wainwright.rules.checking import definitions
from wainwright.rules.checking.context import Context
from wainwright.rules.checking.terms import ELSEWHERE, PAST, Term
from wainwright.rules.formula import nodes
from wainwright.rules.formula.errors import FormulaError
from wainwright.rules.formula.nodes import Node
from wainwright.rules.formula.parser import parse
from wainwright.rules.sources.names import normalized

_EARLIER = ("previous", "inherited")


def as_if(context: Context, node: Node) -> Term:
    """The earlier formula is put in here, as a named one is, so it follows later amendments."""
    chooser, choice = node.args
    if not (isinstance(chooser, nodes.Name) and isinstance(choice, nodes.Quoted)):
        raise FormulaError("write as_if(INPUT, 'one of its choices')", node.span)
    context.check(nodes.Relation(chooser, choice, value="==", span=node.span))
    context.uses.add(PAST)
    member = context.member
    formulas = [stage.formula for stage in member.stages] if member else []
    places = [formula and formula.location for formula in formulas]
    if not member or context.location not in places[1:]:
        raise FormulaError("there is no earlier formula here for as_if to read", node.span)
    term = _stage(context, member, places.index(context.location, 1), "previous", node)
    return definitions.put_in(term, node)


def _stage(context: Context, member: Member, asker: int, word: str, call: Node) -> Term:
    """The term for the stage that `word` reads in stage `asker`, with the call's tests decided."""
    number = member.earlier_stage(word, asker)
    stage = member.stages[number]
    formula = stage.formula
    if not formula or formula.is_template or stage.is_input != member.stages[asker].is_input:
        raise FormulaError("there is no earlier formula here for as_if to read", call.span)
    chooser, choice = (argument.value for argument in call.args)
    tree = _decided(definitions.without_spans(parse(formula.text)), chooser, choice)
    # What an earlier amendment relies on is no need of this one's.
    outer = replace(context, variables={}, earlier={}, adders=set(), unit_warnings=[])
    with definitions.inside(outer, f"{member.name}, version {number + 1}", formula, call) as inner:
        inner.arguments = {
            word: _stage(inner, member, number, word, call)
            for word in _EARLIER
            if number and _names(tree, word)
        }
        return inner.check(tree)


def _names(tree: Node, word: str) -> bool:
    is_it = isinstance(tree, nodes.Name) and tree.value == word
    return is_it or any(_names(argument, word) for argument in tree.args)


def _yes_or_no(holds: bool) -> Node:
    return nodes.Name(value="true" if holds else "false", span=ELSEWHERE)


def _is(tree: Node, holds: bool) -> bool:
    return isinstance(tree, nodes.Name) and tree.value == _yes_or_no(holds).value


def _decided(tree: Node, chooser: str, choice: str) -> Node:
    """A tree with each test of `chooser` as it would be for `choice`, less what that rules out."""
    args = [_decided(argument, chooser, choice) for argument in tree.args]
    kept = type(tree)(*args, value=tree.value)
    match kept:
        case nodes.Relation(value="==" | "!=") | nodes.Among():
            return _test(kept, chooser, choice)
        case nodes.BoolOp(value="and" | "or"):
            decisive = tree.value == "or"
            rest = [argument for argument in args if not _is(argument, not decisive)]
            if not rest or any(_is(argument, decisive) for argument in rest):
                return _yes_or_no(decisive if rest else not decisive)
            return nodes.BoolOp(*rest, value=tree.value) if rest[1:] else rest[0]
        case nodes.Call(value="if") if len(args) % 2:
            rest = []
            for test, result in zip(args[:-1:2], args[1::2], strict=True):
                if _is(test, True):
                    return nodes.Call(*rest, result, value="if") if rest else result
                rest += [] if _is(test, False) else [test, result]
            return nodes.Call(*rest, args[-1], value="if") if rest else args[-1]
    return kept


def _test(test: Node, chooser: str, choice: str) -> Node:
    """A comparison, decided if it is of `chooser` with quoted choices.

    Something else that it is compared with may be either `choice` or what is really chosen.
    """
    others = [
        arg for arg in test.args if not (isinstance(arg, nodes.Name) and arg.value == chooser)
    ]
    is_an_option = isinstance(test, nodes.Among) and test.args[0] in others
    if len(others) != len(test.args) - 1 or is_an_option:
        return test
    is_negated = test.value == "!="
    if all(isinstance(other, nodes.Quoted) for other in others):
        is_among = normalized(choice) in (normalized(other.value) for other in others)
        return _yes_or_no(is_among != is_negated)
    sign, quoted = "!=" if is_negated else "==", nodes.Quoted(value=choice)
    supposed = (nodes.Relation(other, quoted, value=sign) for other in others)
    return nodes.BoolOp(test, *supposed, value="and" if is_negated else "or")
