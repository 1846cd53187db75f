"""A design at the table: what calls for an answer now."""

from typing import NamedTuple

from wainwright.engine.aids.asking import Asker
from wainwright.engine.aids.attempts import InputChanges
from wainwright.engine.aids.remedies import input_changes
from wainwright.engine.binding.graph import Graph
from wainwright.engine.results.result import Result
from wainwright.engine.running.gaps import Gap
from wainwright.engine.running.phrases import printed
from wainwright.rules.definitions.aids import Play
from wainwright.rules.definitions.types import TEXT


class Call(NamedTuple):
    text: str
    answers: dict[str, InputChanges]


def play_for(graph: Graph) -> Play | None:
    """The last that suits this kind of design."""
    plays = reversed(graph.book.ruleset.aids.plays.values())
    suitable = (each for each in plays if each.kind.name in graph.top.kind.lineage)
    return next((each for each in suitable if each.adds.name in graph.book.kinds), None)


def calls(graph: Graph, result: Result, play: Play, metric: bool) -> list[Call]:
    asker, found = Asker(graph), []
    for prompt in play.prompts:
        for part in asker.parts(result, graph.top, prompt.each):
            text = asker.answer(result, part, prompt.text, TEXT).value
            if asker.holds(result, part, prompt.when) and not isinstance(text, Gap):
                answers = {
                    label: input_changes(asker, result, part, inputs)
                    for label, inputs in prompt.answers.items()
                }
                found.append(Call(printed(text, TEXT, metric), dict(answers)))
    return found
