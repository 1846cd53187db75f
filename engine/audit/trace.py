"""The full view of one value, from its evaluated trees: its figures, reads, cells and branches."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from wainwright.engine.audit.evaluated import (
    Evaluated,
    EvaluatedAmended,
    EvaluatedChoice,
    EvaluatedEarlier,
    EvaluatedGiven,
    EvaluatedLookUp,
    EvaluatedPreviousAt,
    EvaluatedRead,
    EvaluatedSeries,
    EvaluatedTotal,
)
from wainwright.engine.audit.evaluated_design import (
    EvaluatedDesign,
    EvaluatedFormula,
    EvaluatedMember,
)
from wainwright.engine.audit.replay import CellAddress
from wainwright.engine.binding.graph import Graph
from wainwright.engine.binding.parts import Part
from wainwright.engine.results.result import Result, format_value
from wainwright.engine.results.slots import Slot
from wainwright.rules.assembly.members import Member
from wainwright.rules.checking import terms
from wainwright.rules.checking.terms import Span, Term
from wainwright.rules.definitions.gaps import ABSENT
from wainwright.rules.definitions.types import Type
from wainwright.units.naming import usual_unit

DIGITS = 7
_ITEMS_SHOWN = 8


class TraceText(NamedTuple):
    formula: str
    figures: str  # the same, with the figures put in
    branches: tuple[str, ...]


@dataclass
class Trace:
    """What one value's formulas did, and all that they read."""

    part: Part
    member: Member
    workings: dict[int, TraceText] = field(default_factory=dict)  # by stage, for those in use
    conditions: list[TraceText] = field(default_factory=list)
    reads: dict[str, bool] = field(default_factory=dict)  # by path: whether it affects the figure
    cells: dict[CellAddress, None] = field(default_factory=dict)  # an ordered set


def tidy(formula: str) -> str:
    return " ".join(formula.split()).replace("( ", "(").replace(" )", ")")


class Tracer:
    """One built design, as an audit sees it: its evaluated trees, and a trace of any value."""

    def __init__(self, graph: Graph, result: Result, metric: bool = False) -> None:
        self.graph = graph
        self.result = result
        self.metric = metric
        self.evaluated = EvaluatedDesign(graph)
        self._traces: dict[str, Trace] = {}

    def printed(self, value: Any, declared: Type) -> str:
        slot = Slot("", "value", declared._replace(unit=usual_unit(declared.unit)))
        return format_value(value, slot, self.metric, DIGITS)

    def trace(self, path: str) -> Trace:
        if path not in self._traces:
            self._traces[path] = self._traced(path)
        return self._traces[path]

    def _traced(self, path: str) -> Trace:
        evaluated = self.evaluated.member(path)
        trace = Trace(evaluated.part, evaluated.member)
        if not evaluated.is_computed:
            return trace
        is_absent = self.result.raw(path) is ABSENT
        around = [condition for gate in evaluated.gates for condition in gate] if is_absent else []
        for condition in (*around, *evaluated.conditions):
            trace.conditions.append(_Annotator(self, trace, condition).text(matters=is_absent))
        if not is_absent:
            self._add_workings(trace, evaluated)
        return trace

    def _add_workings(self, trace: Trace, evaluated: EvaluatedMember) -> None:
        """Add the last stage, and each earlier one that the branches taken lead back to."""
        last = len(trace.member.stages) - 1
        waiting = [last]
        for number in waiting:
            stage = evaluated.stage(number)
            if isinstance(stage, EvaluatedFormula):
                annotator = _Annotator(self, trace, stage)
                trace.workings[number] = annotator.text(matters=True)
                waiting += annotator.earlier_stages.difference(waiting)
            elif stage and number != last:
                given = self.printed(stage.value, trace.member.stages[number].type)
                trace.workings[number] = TraceText(given, given, ())


class _Annotator:
    """Puts one formula's figures into its text, and adds what it reads to a trace."""

    def __init__(self, tracer: Tracer, trace: Trace, evaluated: EvaluatedFormula) -> None:
        self.earlier_stages: set[int] = set()
        self._tracer = tracer
        self._trace = trace
        self._source = evaluated.formula.text
        self._tree = evaluated.tree
        self._figures: dict[Span, str] = {}
        self._branches: list[str] = []

    def text(self, matters: bool) -> TraceText:
        """`matters` is whether what the formula reads affects the value's figure."""
        self._visit(self._tree, matters)
        figures = _substituted(self._source, self._figures)
        return TraceText(tidy(self._source), tidy(figures), tuple(self._branches))

    def _visit(self, node: Evaluated, matters: bool) -> None:
        for operand in node.operands:
            self._visit(operand, matters)
        match node:
            case EvaluatedRead(path=str(path)):
                self._trace.reads[path] = matters or self._trace.reads.get(path, False)
                self._show(node, self._tracer.result.printed(path, self._tracer.metric, DIGITS))
            case EvaluatedEarlier(stage=stage):
                self.earlier_stages.add(stage)
                self._show(node)
            case EvaluatedLookUp(cell=cell):
                if cell:
                    self._add_cell(cell)
                self._show(node)
            case EvaluatedPreviousAt(subject=subject):
                for key in subject.operands:
                    self._visit(key, matters)
                self._show(node)
            case EvaluatedAmended(start=start):
                self._visit(start, matters)
                if node.has_amendments:
                    self._show(node)
            case EvaluatedChoice():
                self._choice(node, matters)
            case EvaluatedTotal():
                for argument in node.arguments:
                    if isinstance(argument, EvaluatedSeries):
                        self._series(argument, node, matters)
                    else:
                        self._visit(argument, matters)
            case (
                EvaluatedGiven()
                | Evaluated(term=terms.IsKind() | terms.SamePart() | terms.PartProperty())
            ):
                self._show(node)

    def _show(self, node: Evaluated, figure: str = "") -> None:
        """Put a term's figure in place of its text."""
        if _has_one_figure(node.term, node):
            figure = figure or self._tracer.printed(node.value, node.term.type)
            self._figures[node.term.span] = figure

    def _add_cell(self, cell: CellAddress) -> None:
        """Add a cell to the trace; and if it has a formula, the cells which that reads."""
        if cell not in self._trace.cells:
            self._trace.cells[cell] = None
            for formula in self._tracer.evaluated.cell(cell):
                _Annotator(self._tracer, self._trace, formula)._visit(formula.tree, matters=True)

    def _choice(self, node: EvaluatedChoice, matters: bool) -> None:
        term, taken = node.term, node.taken
        if _has_one_figure(term.cases[0][0], node):
            for branch in (*(result for _, result in term.cases), term.otherwise):
                if not (taken and branch is taken.term) and branch.span != terms.ELSEWHERE:
                    self._figures[branch.span] = "…"
            if taken:
                self._branches.append(f"{self._reason(node)}, so: {self._text_of(taken.term)}")
        if taken:
            self._visit(taken, matters)

    def _reason(self, node: EvaluatedChoice) -> str:
        if node.is_fallback and len(node.operands) > 1:
            return "no test is true"
        test, result = node.term.cases[len(node.operands) - 1]
        if test.span == result.span:  # an `otherwise`, whose tests are not written out
            verdict = "not given" if node.is_fallback else "given"
        else:
            verdict = "false" if node.is_fallback else "true"
        return f"{self._text_of(test)} is {verdict}"

    def _series(self, series: EvaluatedSeries, total: EvaluatedTotal, matters: bool) -> None:
        figures = []
        for item in series.items:
            if item.condition:
                self._visit(item.condition, matters=False)
            if item.body:
                self._visit(item.body, matters and item.counts)
            if item.counts and total.term.function == "count":
                figures.append(item.name)
            elif item.counts:
                figures.append(self._tracer.printed(item.value, series.term.type))
        if len(figures) > _ITEMS_SHOWN:
            figures[_ITEMS_SHOWN:] = [f"and {len(figures) - _ITEMS_SHOWN:,} more"]
        if _has_one_figure(series.term, total):
            self._figures[series.term.span] = "; ".join(figures) or "nothing"

    def _text_of(self, term: Term) -> str:
        return tidy(self._source[slice(*term.span)])


def _has_one_figure(term: Term, within: Evaluated) -> bool:
    """Whether a term is in the formula's own text, and outside any series."""
    return term.span != terms.ELSEWHERE and not within.scope.variables


def _substituted(source: str, figures: dict[Span, str]) -> str:
    """`source` with each figure in place of its span. Of two that overlap, the outer is used."""
    done, stretches = 0, []
    for start, end in sorted(figures, key=lambda span: (span[0], -span[1])):
        if start >= done:
            figure = figures[start, end]
            is_raised = source[end:].lstrip().startswith("^")
            needs_brackets = is_raised and not figure.replace(".", "").isdigit()
            stretches += [source[done:start], f"({figure})" if needs_brackets else figure]
            done = end
    return "".join([*stretches, source[done:]])
