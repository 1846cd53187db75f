"""Where a design's weight, or any other figure, goes."""

from typing import NamedTuple

from wainwright.engine.aids.asking import Asker
from wainwright.engine.binding.graph import Graph
from wainwright.engine.results.result import Result
from wainwright.engine.running.phrases import printed
from wainwright.engine.sheets.likeness import Run
from wainwright.engine.sheets.sheet import Row, Section
from wainwright.units.printing import Metric

_NEGLIGIBLE = 1e-9


class Slice(NamedTuple):
    label: str
    figure: str
    share: float

    @property
    def percent(self) -> str:
        return f"{self.share:.{int(abs(self.share) < 0.01)}%}"


class Breakdown(NamedTuple):
    title: str
    whole: str
    slices: list[Slice]  # largest first, and then whatever they leave

    def as_section(self) -> Section:
        lines = [(each.label, each.figure, each.percent) for each in self.slices]
        rows = [Row(tuple((Run(text),) for text in line)) for line in lines]
        return Section(f"{self.title}: {self.whole}", [], ["On", "Amount", "Share"], rows)


def breakdowns(graph: Graph, result: Result, metric: Metric = False) -> list[Breakdown]:
    asker, top, found = Asker(graph), graph.top, []
    for shares in graph.book.ruleset.aids.shares.values():
        if shares.kind.name not in top.kind.lineage:
            continue
        whole, declared = asker.answer(result, top, shares.whole, None)
        if not (isinstance(whole, float) and whole > 0):
            continue
        answers = {
            k: asker.answer(result, top, f, declared).value for k, f in shares.slices.items()
        }
        known = [(label, each) for label, each in answers.items() if isinstance(each, float)]
        known.sort(key=lambda each: -each[1])
        known.append(("All else", whole - sum(figure for _, figure in known)))
        slices = [
            Slice(label, printed(figure, declared, metric), figure / whole)
            for label, figure in known
            if abs(figure) > _NEGLIGIBLE * whole
        ]
        found.append(Breakdown(shares.title, printed(whole, declared, metric), slices))
    return found
