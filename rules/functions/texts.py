"""The functions of a text or a choice."""

from wainwright.rules.definitions.gaps import raise_if_gap
from wainwright.rules.definitions.types import NUMBER, TEXT, Type
from wainwright.rules.functions.function import Algebra, Arguments, Expression, Function
from wainwright.rules.functions.rounding import nearest
from wainwright.units.reading import numbers_in


def _a_text_and_a_count(arguments: Arguments) -> Type:
    arguments.require(arguments.anything(0), TEXT, "number reads a text")
    arguments.require(arguments.amount(1), NUMBER, "say which number is wanted, counting from 1")
    return NUMBER


def number_in(text: object, which: float) -> float:
    raise_if_gap(text)
    numbers = numbers_in(str(text))
    return numbers[int(which) - 1] if 1 <= which <= len(numbers) else 0.0


NUMBER_IN_A_TEXT = Function(
    "number",
    arity=(2,),
    typing=_a_text_and_a_count,
    scalar=number_in,
    wording="number {1:product} in {0}",
    reads_text=True,
)


def _a_rung_and_a_count(arguments: Arguments) -> Type:
    start = arguments.rung(0)
    arguments.require(arguments.amount(1), NUMBER, "the steps are a plain number")
    return start.type


def step(start: str, steps: float, ladder: str) -> str:
    """The rung that is `steps` above `start`. `ladder` has its rungs in order, a line each."""
    raise_if_gap(start)
    rungs = ladder.split("\n")
    return rungs[min(max(rungs.index(start) + int(nearest(steps)), 0), len(rungs) - 1)]


def _step_in_sympy(algebra: Algebra, *arguments: Expression) -> Expression:
    def of_constants(start: Expression, steps: Expression, ladder: Expression) -> Expression | None:
        if not (isinstance(start, algebra.TextAtom) and steps.is_number and steps.is_finite):
            return None
        rungs = ladder.text.split("\n")
        place = min(max(rungs.index(start.text) + round(steps), 0), len(rungs) - 1)
        return algebra.TextAtom(rungs[place])

    return algebra.opaque("Rung", of_constants)(*arguments)


STEP = Function(
    "step",
    arity=(2,),
    typing=_a_rung_and_a_count,
    scalar=step,
    symbolic=_step_in_sympy,
    wording="{0}, moved up by {1:sum}",
    reads_text=True,
    may_be_idle=True,
)
