"""Checking a call to one of the functions in `rules.functions`, by that function's own typing."""

import math
from collections.abc import Sequence
from typing import NoReturn, cast

from wainwright.rules.checking import lookups, terms
from wainwright.rules.checking.context import Context, common_type, fits, mismatch
from wainwright.rules.checking.operators import raised
from wainwright.rules.checking.terms import Term
from wainwright.rules.definitions.types import NUMBER, TEXT, Type
from wainwright.rules.formula import nodes
from wainwright.rules.formula.errors import FormulaError
from wainwright.rules.formula.nodes import Node
from wainwright.rules.functions.arithmetic import LOG
from wainwright.rules.functions.dice import DICE, DICE_IN_A_TEXT, dice_type
from wainwright.rules.functions.function import Argument, Function
from wainwright.rules.sources.problems import Problem
from wainwright.units.dice import read_dice
from wainwright.units.dimensions import ANGLE


def checked_call(context: Context, node: Node, function: Function) -> Term:
    if function is LOG and node.args[1:]:
        logs = [_CallArguments(context, node, [argument]).applied(LOG) for argument in node.args]
        return terms.Arithmetic(NUMBER, node.span, "*/", logs)
    if function is DICE and len(node.args) == 1 and isinstance(node.args[0], nodes.Quoted):
        if (roll := read_dice(node.args[0].value)) is None:
            raise FormulaError("this is no roll of dice", node.span, "write it as in dice('3d+2')")
        return terms.Constant(dice_type(), node.span, roll)
    arguments = _CallArguments(context, node, node.args)
    if function is DICE and len(node.args) == 1 and arguments.anything(0).type.sort == "text":
        return arguments.applied(DICE_IN_A_TEXT)
    return arguments.applied(function)


class _CallArguments:
    """The `Arguments` of one call. Each is checked when it is first asked for."""

    def __init__(self, context: Context, call: Node, written: Sequence[Node]) -> None:
        self.name: str = call.value
        self._context, self._span, self._written = context, call.span, written
        self._terms: dict[int, Term] = {}

    def applied(self, function: Function) -> Term:
        result = function.typing(self)
        arguments = [self._terms[index] for index in sorted(self._terms)]
        return terms.Apply(result, self._span, function.code_name, arguments)

    def __len__(self) -> int:
        return len(self._written)

    def anything(self, index: int) -> Term:
        if index not in self._terms:
            self._terms[index] = self._context.check(self._written[index])
        return self._terms[index]

    def figure(self, index: int) -> Term:
        self._terms[index] = self._context.number(self._written[index])
        return self._terms[index]

    def amount(self, index: int) -> Term:
        self._terms[index] = self._context.as_amount(self.anything(index))
        return self._terms[index]

    def radians(self, index: int) -> Term:
        angle = self.amount(index)
        if angle.type.unit.dimension == ANGLE:
            turn = terms.Constant(NUMBER, angle.span, math.tau)
            self._terms[index] = terms.Arithmetic(NUMBER, angle.span, "**", [angle, turn])
        else:
            self.require(angle, NUMBER, f"{self.name} is for an angle, such as 30 deg")
        return self._terms[index]

    def rung(self, index: int) -> Term:
        ladder = "\n".join(lookups.rungs(self._context, self.anything(index)))
        self._terms[len(self)] = terms.Constant(TEXT, terms.ELSEWHERE, ladder)
        return self._terms[index]

    def require(self, argument: Argument, wanted: Type, message: str, *notes: str) -> None:
        if not fits(argument.type, wanted):
            raise mismatch(message, cast(Term, argument), wanted, *notes)

    def common_type(self, arguments: Sequence[Argument], message: str) -> Type:
        return common_type(cast(list[Term], list(arguments)), message)

    def raised(self, argument: Argument, exponent: float) -> Type:
        return raised(cast(Term, argument), exponent)

    def constant(self, argument: Argument) -> object:
        return argument.value if isinstance(argument, terms.Constant) else None

    def warn(self, argument: Argument, message: str, *notes: str) -> None:
        span = cast(Term, argument).span
        self._context.unit_warnings.append(Problem(message, None, notes, span, level="warning"))

    def refuse(self, message: str, *notes: str) -> NoReturn:
        raise FormulaError(message, self._span, *notes)
