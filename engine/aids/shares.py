"""Where a design's weight, or any other figure, goes."""

from dataclasses import replace
from typing import NamedTuple

from wainwright.engine.aids.formula_evaluator import FormulaEvaluator
from wainwright.engine.binding.compiling import evaluate_graph
from wainwright.engine.binding.graph import Graph
from wainwright.engine.results.result import Result
from wainwright.engine.running.phrases import printed
from wainwright.engine.sheets.runs import Run
from wainwright.engine.sheets.sheet import SheetRow, SheetSection
from wainwright.rules.definitions.aids import Shares
from wainwright.rules.definitions.designs import PartPlan, Plans
from wainwright.rules.definitions.types import Type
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
    """One total, divided into slices."""

    title: str
    whole: str
    slices: list[Slice]  # largest first, and then whatever they leave

    def as_section(self) -> SheetSection:
        lines = [(item.label, item.figure, item.percent) for item in self.slices]
        rows = [SheetRow(tuple((Run(text),) for text in line)) for line in lines]
        return SheetSection(f"{self.title}: {self.whole}", [], ["On", "Amount", "Share"], rows)


def breakdowns(
    graph: Graph, result: Result, metric: Metric = False, hides_pins: bool = False
) -> list[Breakdown]:
    """The breakdowns that the catalogs define for this kind of design.

    `hides_pins` spreads what a pin adds to a total over its slices, each in proportion.
    """
    unpinned = _with_totals_unpinned(graph) if hides_pins else None
    totals = []
    for shares in graph.book.ruleset.aids.shares.values():
        if shares.kind.name not in graph.top.kind.lineage:
            continue
        if not (figures := _figures(shares, graph, result)):
            continue
        whole, declared, amounts, rest = figures
        if unpinned:
            as_computed = _figures(shares, *unpinned)
            rest = as_computed.rest if as_computed else max(0.0, rest)
        amounts = [*amounts, ("All else", rest)]
        if (total := sum(figure for _, figure in amounts)) <= 0:
            continue
        scale = whole / total if unpinned else 1.0
        slices = [
            Slice(label, printed(figure * scale, declared, metric), figure * scale / whole)
            for label, figure in amounts
            if abs(figure * scale) > _NEGLIGIBLE * whole
        ]
        totals.append(Breakdown(shares.title, printed(whole, declared, metric), slices))
    return totals


class _Figures(NamedTuple):
    whole: float
    type: Type
    slices: list[tuple[str, float]]  # the slices that have a figure, largest first
    rest: float


def _figures(shares: Shares, graph: Graph, result: Result) -> _Figures | None:
    evaluator, top = FormulaEvaluator(graph), graph.top
    whole, declared = evaluator.answer(result, top, shares.whole, None)
    if not (isinstance(whole, float) and whole > 0):
        return None
    values = {
        label: evaluator.answer(result, top, formula, declared).value
        for label, formula in shares.slices.items()
    }
    slices = [(label, value) for label, value in values.items() if isinstance(value, float)]
    slices.sort(key=lambda pair: -pair[1])
    return _Figures(whole, declared, slices, whole - sum(figure for _, figure in slices))


def _with_totals_unpinned(graph: Graph) -> tuple[Graph, Result] | None:
    """The design without the pins on its top and on parts that hold others; None if it has none.

    A pin on a part that holds nothing is just that part's figure.
    """
    if not any(part.pins and (part.held or part is graph.top) for part in graph.parts):
        return None
    root = replace(_unpinned(graph.design.root), pins={})
    unpinned = Graph(replace(graph.design, root=root), graph.book)
    return unpinned, evaluate_graph(unpinned)


def _unpinned(plan: PartPlan) -> PartPlan:
    parts: dict[str, Plans] = {
        name: _unpinned(child) if isinstance(child, PartPlan) else tuple(map(_unpinned, child))
        for name, child in plan.parts.items()
    }
    return replace(plan, parts=parts, pins={}) if parts else plan
