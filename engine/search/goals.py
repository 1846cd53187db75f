"""A condition to meet, taken apart so that a miss has a size."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from wainwright.engine.loading.evaluator import Evaluator
from wainwright.engine.results.result import Result
from wainwright.engine.results.slots import Question
from wainwright.rules.definitions.records import Formula
from wainwright.rules.definitions.types import YES_NO
from wainwright.rules.formula import nodes
from wainwright.rules.formula.errors import FormulaError
from wainwright.rules.formula.parser import parse
from wainwright.rules.sources.locations import Location
from wainwright.rules.sources.problems import refusal

_IN_WORDS = {
    "at least|no less than": ">=",
    "at most|no more than|up to": "<=",
    "over|above|more than": ">",
    "under|below|less than": "<",
    "exactly|equals": "==",
}


class Verdict(NamedTuple):
    passes: bool
    margin: float  # above zero if it passes; the further below, the wider the miss


class Goal(NamedTuple):
    """A condition as a tree: an `and` or `or` has parts, and a comparison has sides."""

    operator: str  # "and", "or", a comparison, or empty for any other test
    whole: Question
    sides: tuple[Question, ...] = ()
    parts: tuple["Goal", ...] = ()

    def questions(self) -> Iterator[Question]:
        yield from (self.whole, *self.sides)
        for part in self.parts:
            yield from part.questions()

    def comparisons(self) -> Iterator["Goal"]:
        yield from [self] if self.sides else ()
        for part in self.parts:
            yield from part.comparisons()

    def judge(self, result: Result, sides_first_seen: dict[str, bool]) -> Verdict:
        """The verdict on a result. `==` passes on crossing from the side in `sides_first_seen`."""
        if self.parts:
            verdicts = [part.judge(result, sides_first_seen) for part in self.parts]
            return min(verdicts) if self.operator == "and" else max(verdicts)
        answer = result.raw(self.whole.key)
        figures = [result.raw(side.key) for side in self.sides]
        if not isinstance(answer, bool):
            return Verdict(False, -math.inf)
        if not figures or not all(isinstance(figure, float) for figure in figures):
            return Verdict(answer, 1.0 if answer else -1.0)
        left, right = figures
        if self.operator == "==" and not answer:
            is_over = left > right
            answer = sides_first_seen.setdefault(self.whole.key, is_over) != is_over
        distance = abs(left - right) / (abs(right) or 1.0)
        return Verdict(answer, distance if answer else -distance)


def condition(model: Evaluator, typed: str, option: str) -> Formula:
    """A typed test as a formula. It may name figures by their labels, and say "at least" for >=."""
    text = model.names.formula_with_paths(typed, Location.typed(option, typed))
    for words, sign in _IN_WORDS.items() if not _is_a_formula(text) else ():
        text = re.sub(rf"(?: +is| +of)? +(?:{words}) +", f" {sign} ", text, flags=re.IGNORECASE)
    if _is_only_a_figure(model, text) or not (_is_a_formula(text) or re.search(r"[<>=]", text)):
        first = next(iter(model.compiled.headlines()), "")
        example = f'as in "{model.compiled.title(first) if first else "Weight"} at least ..."'
        fix = f"name a figure, and what it must be at least or at most, {example}"
        raise refusal(f'"{typed}" is not a condition', Location.typed(option, typed), fix)
    return Formula(text, Location.typed(option, text))


def _is_only_a_figure(model: Evaluator, text: str) -> bool:
    """Whether a text is a number, or the name of one, with nothing to compare it with."""
    if path := model.compiled.find_path(text.strip()):
        return model.compiled.slot(path).type.sort == "number"
    return _is_a_formula(text) and isinstance(parse(text), nodes.Number)


def _is_a_formula(text: str) -> bool:
    try:
        return bool(parse(text))
    except FormulaError:
        return False


def read_goal(formula: Formula) -> Goal:
    try:
        return _goal(parse(formula.text), formula)
    except FormulaError as error:
        raise error.at(formula.location) from None


def _goal(node: nodes.Node, formula: Formula) -> Goal:
    whole = _question(node, formula)._replace(wanted=YES_NO)
    if isinstance(node, nodes.BoolOp) and node.value != "not":
        return Goal(node.value, whole, parts=tuple(_goal(part, formula) for part in node.args))
    if isinstance(node, nodes.Relation) and node.value != "!=":
        return Goal(node.value, whole, tuple(_question(side, formula) for side in node.args))
    return Goal("", whole)


def _question(node: nodes.Node, formula: Formula) -> Question:
    """A stretch of the formula, padded so that a message still points at the right place."""
    start, end = node.span
    return Question(f":{start}-{end}", formula._replace(text=" " * start + formula.text[start:end]))
