"""What one value's formula did: the figures it read, the rows it used, the branches it took.

Every figure here comes from running the same code as the build, on the build's own values.
"""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from wainwright.engine.binding.emitter import Site
from wainwright.engine.binding.graph import Graph
from wainwright.engine.binding.parts import FormulaInput, Part
from wainwright.engine.binding.path_resolver import Scope
from wainwright.engine.results.result import Result, shown
from wainwright.engine.results.slots import Slot
from wainwright.engine.running.code import Code
from wainwright.rules.assembly.members import Member
from wainwright.rules.checking import terms
from wainwright.rules.checking.terms import Span, Term
from wainwright.rules.definitions.cells import cell_content
from wainwright.rules.definitions.gaps import ABSENT, TROUBLE, Gap, NotThere, caught
from wainwright.rules.definitions.records import Formula
from wainwright.rules.definitions.types import YES_NO, Type
from wainwright.units.naming import usual_unit

DIGITS = 7
_ITEMS_SHOWN = 8


class TraceText(NamedTuple):
    formula: str
    figures: str  # the same, with the figures put in
    branches: tuple[str, ...]


@dataclass
class Trace:
    part: Part
    member: Member
    workings: dict[int, TraceText] = field(default_factory=dict)  # by stage, for those in use
    conditions: list[TraceText] = field(default_factory=list)
    reads: dict[str, bool] = field(default_factory=dict)  # true if it has a hand in the figure
    cells: dict[tuple[str, str, str], None] = field(default_factory=dict)


def tidy(formula: str) -> str:
    return " ".join(formula.split()).replace("( ", "(").replace(" )", ")")


class Tracer:
    def __init__(self, graph: Graph, result: Result, metric: bool = False) -> None:
        self.graph = graph
        self.result = result
        self.metric = metric
        self.parts = {part.path: part for part in graph.parts}
        self._traces: dict[str, Trace] = {}

    def printed(self, value: Any, declared: Type) -> str:
        slot = Slot("", "value", declared._replace(unit=usual_unit(declared.unit)))
        return shown(value, slot, self.metric, DIGITS)

    def run(self, code: str, temporaries: dict[str, Any]) -> Any:
        try:
            return eval(code, self.graph.figures.namespace, temporaries)
        except TROUBLE:
            return caught(0, 0)

    def temporaries(self, stages: tuple[tuple[int, str], ...]) -> dict[str, Any]:
        """The value of each stage of a node, by the name that its code has for it."""
        found: dict[str, Any] = {}
        for number, code in stages:
            found[f"t{number}"] = self.run(code, found)
        return found

    def trace(self, path: str) -> Trace:
        if path not in self._traces:
            self._traces[path] = self._traced(path)
        return self._traces[path]

    def _traced(self, path: str) -> Trace:
        owner, _, name = path.rpartition(".")
        part = self.parts[owner]
        member = part.kind.members[name]
        trace, book = Trace(part, member), self.graph.book
        node = self.graph.node(path)
        is_absent = self.result.raw(path) is ABSENT
        if node is None or node.assignment is None:
            return trace
        gate = part.gate
        while gate and is_absent:
            for formula in gate.kind.conditions:
                walk = _Walk(self, trace, formula, {}, 0)
                trace.conditions.append(
                    walk.through(book.check(formula, YES_NO).term, Scope(gate), True)
                )
            gate = gate.parent.gate if gate.parent else None
        for formula in member.conditions:
            walk = _Walk(self, trace, formula, {}, 0)
            trace.conditions.append(
                walk.through(book.check(formula, YES_NO).term, Scope(part), is_absent)
            )
        if not is_absent:
            self._stages(trace, node.assignment.stages)
        return trace

    def _stages(self, trace: Trace, stages: tuple[tuple[int, str], ...]) -> None:
        part, member = trace.part, trace.member
        temporaries = self.temporaries(stages)
        waiting = [stages[-1][0]]
        for number in waiting:
            given = part.given.get(member.name) if number == member.input_stage else None
            formula, scope = member.stages[number].formula, Scope(part)
            if isinstance(given, FormulaInput):
                checked, scope = self.graph.resolver.worked(part, member, given)
                formula, term = given.formula, checked.term
            elif formula and not given and (default := self.graph.book.check_stage(member, number)):
                term = default.term
            else:
                if given and number != stages[-1][0]:
                    typed = self.printed(given.value, member.stages[number].type)
                    trace.workings[number] = TraceText(typed, typed, ())
                continue
            walk = _Walk(self, trace, formula, temporaries, number)
            trace.workings[number] = walk.through(term, scope, True)
            waiting += walk.earlier_stages.difference(waiting)


class Playback:
    """Runs pieces of one stage of a member's formula. A table's cell is in no `stage`."""

    def __init__(
        self, tracer: Tracer, member: Member, stage: int | None, temporaries: dict[str, Any]
    ) -> None:
        self._tracer = tracer
        self._member = member
        self._stage = stage
        self._temporaries = temporaries
        self._emitter = tracer.graph.emitter
        self._site = Site(
            "",
            member.stages[stage or 0].entry.location,
            earlier=lambda w: Code(f"t{self.earlier(w)}"),
        )

    def earlier(self, word: str) -> int:
        return 0 if self._stage is None else self._member.earlier_stage(word, self._stage)

    def value(self, term: Term, scope: Scope) -> Any:
        code = self._emitter.emit(term, scope, self._site)
        return self._tracer.run(code.source, self._temporaries)

    def each(self, item: terms.Each, scope: Scope, function: str) -> list[tuple[Scope, Any]]:
        """The value of each item of a total; ABSENT for one that is skipped."""
        codes = self._emitter.at(self._site, self._emitter.each, item, scope, function)
        return [(inner, self._tracer.run(code.source, self._temporaries)) for inner, code in codes]

    def cell_read(
        self, term: terms.LookUp | terms.CellAt | terms.Earliest, scope: Scope
    ) -> tuple[str, str] | None:
        if isinstance(term, terms.CellAt):
            return self._emitter.fixed_cell(term, scope)
        keys = [self.value(key, scope) for key in term.keys]
        if isinstance(term, terms.Earliest):
            index = self._emitter.earliest_in(term.table)
            keys.append(self.value(term, scope))
        else:
            index = self._emitter.tables.index(term.table, term.column)
        with suppress(NotThere):
            if not any(isinstance(key, Gap) for key in keys):
                found: tuple[str, str] = index.cells[index.descend(tuple(keys))]
                return found
        return None


class _Walk:
    """One pass over one formula, along the branches that were taken."""

    def __init__(
        self,
        tracer: Tracer,
        trace: Trace,
        formula: Formula,
        temporaries: dict[str, Any],
        stage: int | None,
    ) -> None:
        self.earlier_stages: set[int] = set()
        self._tracer = tracer
        self._trace = trace
        self._formula = formula
        self._emitter = tracer.graph.emitter
        self._playback = Playback(tracer, trace.member, stage, temporaries)
        self._figures: dict[Span, str] = {}
        self._branches: list[str] = []

    def through(self, term: Term, scope: Scope, matters: bool) -> TraceText:
        self._visit(term, scope, matters)
        text, done, pieces = self._formula.text, 0, []
        for (start, end), figure in sorted(
            self._figures.items(), key=lambda f: (f[0][0], -f[0][1])
        ):
            if start >= done:
                is_raised = (
                    text[end:].lstrip().startswith("^") and not figure.replace(".", "").isdigit()
                )
                pieces += [text[done:start], f"({figure})" if is_raised else figure]
                done = end
        return TraceText(tidy(text), tidy("".join([*pieces, text[done:]])), tuple(self._branches))

    def _put(self, term: Term, scope: Scope, figure: str = "") -> None:
        if not scope.variables and term.span != terms.ELSEWHERE:  # in a total, it has many values
            self._figures[term.span] = figure or self._tracer.printed(
                self._playback.value(term, scope), term.type
            )

    def _text(self, term: Term) -> str:
        return tidy(self._formula.text[slice(*term.span)])

    def _visit(self, term: Term, scope: Scope, matters: bool) -> None:
        match term:
            case terms.Read():
                self._read(term, scope, matters)
            case terms.Earlier(word=word):
                self.earlier_stages.add(self._playback.earlier(word))
                self._put(term, scope)
            case terms.LookUp() | terms.CellAt() | terms.Earliest():
                self._cell(term, scope, matters)
            case terms.PreviousAt(subject=terms.LookUp(keys=keys)):
                for key in keys:
                    self._visit(key, scope, matters)
                self._put(term, scope)
            case terms.Amended() if not self._emitter.resolver.amendments(term, scope):
                self._visit(term.start, scope, matters)
            case terms.Amended():
                self._put(term, scope)
            case (
                terms.PreviousAt()
                | terms.Given()
                | terms.IsKind()
                | terms.SamePart()
                | terms.PartProperty()
            ):
                self._put(term, scope)
            case terms.Choose():
                self._choose(term, scope, matters)
            case terms.Logic(operator=operator, operands=operands):
                for operand in operands:
                    self._visit(operand, scope, matters)
                    if self._playback.value(operand, scope) is not (operator == "and"):
                        break
            case terms.Total():
                self._total(term, scope, matters)
            case (
                terms.Arithmetic(operands=inner)
                | terms.Apply(arguments=inner)
                | terms.Interpolation(holes=inner)
            ):
                for each in inner:
                    self._visit(each, scope, matters)

    def _read(self, term: terms.Read, scope: Scope, matters: bool) -> None:
        part = self._emitter.resolver.part(term.part, scope)
        if part and term.name in part.kind.members:
            key = part.key(term.name)
            self._trace.reads[key] = matters or self._trace.reads.get(key, False)
            self._put(term, scope, self._tracer.result.printed(key, self._tracer.metric, DIGITS))

    def _cell(
        self, term: terms.LookUp | terms.CellAt | terms.Earliest, scope: Scope, matters: bool
    ) -> None:
        for key in () if isinstance(term, terms.CellAt) else term.keys:
            self._visit(key, scope, matters)
        if (cell := self._playback.cell_read(term, scope)) and (
            term.table,
            *cell,
        ) not in self._trace.cells:
            self._trace.cells[term.table, *cell] = None
            self._through_cell(term.table, *cell)
        self._put(term, scope)

    def _through_cell(self, name: str, row: str, column: str) -> None:
        """A cell with a formula rests on the cells that that reads."""
        book, values = self._tracer.graph.book, self._emitter.tables.versions(name, row, column)
        table = book.tables[name]
        for number, cell in reversed(list(enumerate(table.rows[row].cells[column]))):
            formula = cell_content(cell, table.columns[column].type)
            if not isinstance(formula, Formula):
                break
            checked = book.check_cell(table, column, formula, is_first=not number)
            walk = _Walk(self._tracer, self._trace, formula, {"t0": values[number - 1]}, None)
            walk.through(checked.term, Scope(None), True)
            if not checked.earlier:
                break

    def _choose(self, term: terms.Choose, scope: Scope, matters: bool) -> None:
        taken: Term | None = term.otherwise
        verdicts = []
        for test, result in term.cases:
            self._visit(test, scope, matters)
            verdict = self._playback.value(test, scope)
            words = ("given", "not given") if test.span == result.span else ("true", "false")
            verdicts.append(f"{self._text(test)} is {words[verdict is not True]}")
            if verdict is not False:
                taken = result if verdict is True else None
                break
        for branch in (*(result for _, result in term.cases), term.otherwise):
            if branch is not taken and term.cases[0][0].span != terms.ELSEWHERE:
                self._put(branch, scope, "…")
        if taken and not scope.variables and term.cases[0][0].span != terms.ELSEWHERE:
            reason = (
                verdicts[-1]
                if taken is not term.otherwise or not verdicts[1:]
                else "no test is true"
            )
            self._branches.append(f"{reason}, so: {self._text(taken)}")
        if taken:
            self._visit(taken, scope, matters)

    def _total(self, term: terms.Total, scope: Scope, matters: bool) -> None:
        for item in term.items:
            if not isinstance(item, terms.Each):
                self._visit(item, scope, matters)
                continue
            figures = []
            for inner, value in self._playback.each(item, scope, term.function):
                counts = value is not ABSENT and not (term.function == "sum" and value == 0.0)
                if item.condition:
                    self._visit(item.condition, inner, False)
                if value is not ABSENT:
                    self._visit(item.body, inner, matters and counts)
                if counts:
                    named = inner.variables[item.variable].name
                    figures.append(
                        named
                        if term.function == "count"
                        else self._tracer.printed(value, item.type)
                    )
            more = [f"and {len(figures) - _ITEMS_SHOWN:,} more"] if figures[_ITEMS_SHOWN:] else []
            self._put(item, scope, "; ".join(figures[:_ITEMS_SHOWN] + more) or "nothing")
