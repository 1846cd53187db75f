"""A design at the table: its entries, and what calls for an answer now."""

from typing import NamedTuple

from wainwright.engine.aids.attempts import InputChanges
from wainwright.engine.aids.formula_evaluator import FormulaEvaluator
from wainwright.engine.aids.remedies import input_changes
from wainwright.engine.binding.graph import Graph
from wainwright.engine.binding.parts import Part
from wainwright.engine.results.result import Result
from wainwright.engine.running.phrases import printed
from wainwright.rules.definitions.aids import Play
from wainwright.rules.definitions.gaps import Gap
from wainwright.rules.definitions.types import TEXT


class OpenPrompt(NamedTuple):
    """A question that the play asks now, and the inputs that each answer would set."""

    text: str
    answers: dict[str, InputChanges]
    is_of_a_summary: bool  # so it can be answered only on the whole record


def play_for(graph: Graph) -> Play | None:
    return graph.book.ruleset.aids.play_for(graph.top.kind.lineage, graph.book.kinds)


def entries_of(graph: Graph, play: Play) -> list[Part]:
    return [part for part in graph.top.held if play.adds.name in part.kind.lineage]


def is_a_summary(part: Part) -> bool:
    return bool(part.plan and part.plan.is_a_summary)


def open_prompts(graph: Graph, result: Result, play: Play, metric: bool) -> list[OpenPrompt]:
    evaluator, prompts = FormulaEvaluator(graph), []
    for prompt in play.prompts:
        for part in evaluator.parts(result, graph.top, prompt.each):
            if not evaluator.holds(result, part, prompt.when):
                continue
            if not isinstance(text := evaluator.answer(result, part, prompt.text, TEXT).value, Gap):
                answers = {
                    label: input_changes(evaluator, result, part, inputs)
                    for label, inputs in prompt.answers.items()
                }
                prompts.append(
                    OpenPrompt(printed(text, TEXT, metric), dict(answers), is_a_summary(part))
                )
    return prompts
