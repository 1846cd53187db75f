"""The doubts of several designs, gathered by ruling."""

from collections.abc import Sequence
from typing import NamedTuple

from wainwright.engine.binding.graph import Graph
from wainwright.engine.certainty.grounds import Ground, unstated_doubts
from wainwright.engine.certainty.rulings import Doubt, Rulings
from wainwright.engine.results.result import Result


class Survey(NamedTuple):
    """All that is in doubt on one design's sheet."""

    name: str
    doubts: list[Doubt]
    unstated: list[Ground]  # doubtful, with no other reading to try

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


def unstated_in(surveys: Sequence[Survey]) -> list[Ground]:
    """Each doubt with no other reading, once. Those behind the most headlines come first."""
    grounds = [ground for survey in surveys for ground in survey.unstated]
    grounds.sort(key=lambda ground: -ground.headlines)
    distinct = {
        ground.version.origin.ruling or ground.version.address: ground for ground in grounds
    }
    return list(distinct.values())
