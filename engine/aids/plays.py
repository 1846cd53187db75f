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
from wainwright.rules.sources.names import as_shipped


class OpenPrompt(NamedTuple):
    """A question that the play asks now, and the inputs that each answer would set."""

    part: Part
    text: str
    answers: dict[str, InputChanges]
    asks: list[str]  # the inputs whose answers are typed

    @property
    def is_of_a_summary(self) -> bool:
        """Whether it can be answered only on the whole record."""
        return is_a_summary(self.part)


class ClockReading(NamedTuple):
    input: str  # of the design, and of its entries
    label: str
    now: int


def play_for(graph: Graph) -> Play | None:
    return graph.book.ruleset.aids.play_for(graph.top.kind.lineage, graph.book.kinds)


def entries_of(graph: Graph, play: Play) -> list[Part]:
    return [part for part in graph.top.held if play.adds.name in part.kind.lineage]


def is_a_summary(part: Part) -> bool:
    return bool(part.plan and part.plan.is_a_summary)


def clock_of(graph: Graph, result: Result, play: Play) -> ClockReading | None:
    """The play's clock as it stands; None if there is none, or the rules have left it no figure."""
    if not play.clock:
        return None
    members, name = graph.top.kind.members, play.clock.input.name
    member = members.get(as_shipped(name)) or members.get(name)
    now = FormulaEvaluator(graph).answer(result, graph.top, play.clock.now, None).value
    if not (member and isinstance(now, float)):
        return None
    return ClockReading(member.name, member.label, round(now))


def parts_offered(graph: Graph, result: Result, play: Play, name: str) -> list[Part]:
    """The parts that a new entry's input `name` may name. None is a part of another entry."""
    evaluator, wanted = FormulaEvaluator(graph), graph.book.kinds[play.adds.name].members[name].type
    return [
        part
        for held in graph.top.held
        if play.adds.name not in held.kind.lineage
        for part in held.walk()
        if part.is_a(wanted.kinds) and evaluator.holds(result, part, play.offers.get(name))
    ]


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
                words, asks = printed(text, TEXT, metric), [name for name, _, _ in prompt.asks]
                prompts.append(OpenPrompt(part, words, dict(answers), asks))
    return prompts
