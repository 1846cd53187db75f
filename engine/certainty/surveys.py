"""The doubts of several designs, gathered by ruling."""

from collections.abc import Sequence
from typing import NamedTuple

from wainwright.engine.binding.graph import Graph
from wainwright.engine.certainty.rulings import Doubt, Rulings
from wainwright.engine.certainty.unsure import UnsureRule, unstated_doubts
from wainwright.engine.results.result import Result


class Survey(NamedTuple):
    """All that is in doubt on one design's sheet."""

    name: str
    doubts: list[Doubt]
    unstated: list[UnsureRule]  # doubtful, with no other reading to try

    @classmethod
    def of(cls, name: str, graph: Graph, result: Result) -> "Survey":
        return cls(name, Rulings(graph, result).of_the_sheet, [*unstated_doubts(graph, result)])


def by_ruling(surveys: Sequence[Survey]) -> list[list[tuple[str, Doubt]]]:
    """Each ruling with the designs that it moves. Both go by their largest effect."""
    rulings: dict[str, list[tuple[str, Doubt]]] = {}
    doubts = [(survey.name, doubt) for survey in surveys for doubt in survey.doubts]
    for name, doubt in sorted(doubts, key=lambda pair: pair[1].weight, reverse=True):
        rulings.setdefault(doubt.id, []).append((name, doubt))
    return list(rulings.values())


def unstated_in(surveys: Sequence[Survey]) -> list[UnsureRule]:
    """Each doubt with no other reading, once. Those behind the most headlines come first."""
    rules = [rule for survey in surveys for rule in survey.unstated]
    rules.sort(key=lambda rule: -rule.headlines)
    distinct = {rule.version.origin.ruling or rule.version.address: rule for rule in rules}
    return list(distinct.values())
