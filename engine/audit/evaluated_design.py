"""The evaluated trees of a whole design: each member's stages and conditions, and each cell."""

import functools
from collections.abc import Mapping
from typing import Any, NamedTuple

from wainwright.engine.audit.evaluated import Evaluated, evaluate
from wainwright.engine.audit.replay import CellAddress, Replay, stage_values
from wainwright.engine.audit.resolving import PartMember, ScopedFormula, stage_source
from wainwright.engine.binding.graph import Graph
from wainwright.engine.binding.parts import LiteralInput, Part
from wainwright.engine.binding.path_resolver import Scope
from wainwright.rules.assembly.members import Member
from wainwright.rules.definitions.cells import cell_content
from wainwright.rules.definitions.records import Formula
from wainwright.rules.definitions.types import YES_NO


class EvaluatedFormula(NamedTuple):
    formula: Formula
    tree: Evaluated


class EvaluatedMember:
    """The formulas of one member of one part. Each is walked once, when it is first wanted."""

    def __init__(self, graph: Graph, part: Part, member: Member) -> None:
        self.part = part
        self.member = member
        self._graph = graph
        self._stages: dict[int, EvaluatedFormula | LiteralInput | None] = {}

    @functools.cached_property
    def is_computed(self) -> bool:
        """Whether the build runs any code for it. It runs none for a plain input or a pin."""
        node = self._graph.node(self.part.key(self.member.name))
        return bool(node and node.assignment)

    @functools.cached_property
    def conditions(self) -> list[EvaluatedFormula]:
        """The member's own tests of whether it applies."""
        return [self._condition(formula, self.part) for formula in self.member.conditions]

    @functools.cached_property
    def gates(self) -> list[list[EvaluatedFormula]]:
        """The conditions of each part around the member that has any, innermost part first."""
        gates, gate = [], self.part.gate
        while gate:
            gates.append([self._condition(formula, gate) for formula in gate.kind.conditions])
            gate = gate.parent.gate if gate.parent else None
        return gates

    def stage(self, number: int) -> EvaluatedFormula | LiteralInput | None:
        """A stage's formula, or the figure that the design gives for it; None if it has neither."""
        if number not in self._stages:
            source = stage_source(self._graph.resolver, self.part, self.member, number)
            if isinstance(source, ScopedFormula):
                self._stages[number] = self._evaluated(source, number, self._stage_values)
            else:
                self._stages[number] = source
        return self._stages[number]

    @functools.cached_property
    def _stage_values(self) -> dict[int, Any]:
        return stage_values(self._graph, self.part.key(self.member.name))

    def _condition(self, formula: Formula, part: Part) -> EvaluatedFormula:
        term = self._graph.book.check(formula, YES_NO).term
        return self._evaluated(ScopedFormula(formula, term, Scope(part)), 0, {})

    def _evaluated(
        self, source: ScopedFormula, stage: int, values: Mapping[int, Any]
    ) -> EvaluatedFormula:
        graph, member = self._graph, self.member
        location = member.stages[stage].entry.location
        replay = Replay(graph, location, values, lambda word: member.earlier_stage(word, stage))
        tree = evaluate(source.term, source.scope, graph.resolver, replay)
        return EvaluatedFormula(source.formula, tree)


class EvaluatedDesign:
    """Makes and keeps the evaluated trees of one graph."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._parts = {part.path: part for part in graph.parts}
        self._members: dict[str, EvaluatedMember] = {}
        self._cells: dict[CellAddress, list[EvaluatedFormula]] = {}

    def at(self, path: str) -> PartMember:
        owner, _, name = path.rpartition(".")
        part = self._parts[owner]
        return PartMember(part, part.kind.members[name])

    def member(self, path: str) -> EvaluatedMember:
        if path not in self._members:
            self._members[path] = EvaluatedMember(self._graph, *self.at(path))
        return self._members[path]

    def cell(self, address: CellAddress) -> list[EvaluatedFormula]:
        """A cell's formula, if it has one, and each earlier one that `previous` leads back to."""
        if address not in self._cells:
            self._cells[address] = self._cell_formulas(address)
        return self._cells[address]

    def _cell_formulas(self, address: CellAddress) -> list[EvaluatedFormula]:
        graph, column = self._graph, address.column
        table, values = graph.book.tables[address.table], graph.emitter.tables.versions(*address)
        formulas = []
        for number, version in reversed(list(enumerate(table.rows[address.row].cells[column]))):
            formula = cell_content(version, table.columns[column].type)
            if not isinstance(formula, Formula):
                break
            checked = graph.book.check_cell(table, column, formula, is_first=not number)
            replay = Replay(graph, version.location, {0: values[number - 1]}, lambda _: 0)
            tree = evaluate(checked.term, Scope(None), graph.resolver, replay)
            formulas.append(EvaluatedFormula(formula, tree))
            if not checked.earlier:
                break
        return formulas
