"""Putting a catalog's formulas to the parts of a design that is already worked out."""

from typing import Any, NamedTuple

from wainwright.engine.binding.bundles import Binder
from wainwright.engine.binding.emitter import Site, gate_key
from wainwright.engine.binding.graph import Graph
from wainwright.engine.binding.parts import Part
from wainwright.engine.binding.path_resolver import Scope
from wainwright.engine.results.result import Result
from wainwright.engine.running.steps import Assignment
from wainwright.rules.checking.aids import checked_in
from wainwright.rules.definitions.gaps import ABSENT
from wainwright.rules.definitions.records import Formula
from wainwright.rules.definitions.types import YES_NO, Type
from wainwright.rules.sources.problems import InputError


class TypedValue(NamedTuple):
    value: Any  # in base units, or a gap
    type: Type


class FormulaEvaluator:
    """Works out a catalog's formulas for the parts of one graph.

    A shipped formula that house rules have left without meaning does not apply. A fault in the GM's
    own raises InputError.
    """

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._bound: dict[tuple[Part, Formula, Type | None], tuple[Assignment, Type] | None] = {}

    def answer(
        self, result: Result, part: Part, formula: Formula, wanted: Type | None
    ) -> TypedValue:
        """The formula's value for `part`. `result` is of this graph, on any inputs."""
        if (key := (part, formula, wanted)) not in self._bound:
            self._bound[key] = self._assignment(*key)
        if not (bound := self._bound[key]):
            return TypedValue(ABSENT, wanted or YES_NO)
        (assignment, declared), symbols = bound, self.graph.symbols
        namespace = {f"v{number}": result.raw(symbols.keys[number]) for number in assignment.reads}
        namespace["__builtins__"] = symbols.scope
        return TypedValue(assignment.value(namespace), declared)

    def holds(self, result: Result, part: Part, test: Formula | None) -> bool:
        return test is None or self.answer(result, part, test, YES_NO).value is True

    def parts(self, result: Result, part: Part, series: Formula | None) -> list[Part]:
        """The parts of `series` that apply. With no series, `part` itself."""
        if series is None:
            return [part]
        try:
            checked = checked_in(self.graph.book, part.kind.name, series, as_parts=True)
        except InputError:
            if series.location.source.is_shipped:
                return []
            raise
        parts = self.graph.resolver.part_or_parts(checked.term, Scope(part))
        return [item for item in parts if applies(result, item)]

    def _assignment(
        self, part: Part, formula: Formula, wanted: Type | None
    ) -> tuple[Assignment, Type] | None:
        try:
            checked = checked_in(self.graph.book, part.kind.name, formula, wanted)
            binder = Binder(self.graph.emitter, part)
            code = binder.code(checked, Site(part.kind.name, formula.location))
        except InputError:
            if formula.location.source.is_shipped:
                return None
            raise
        number = self.graph.symbols.number(":asked")
        return Assignment.of(number, {0: code}), checked.term.type


def applies(result: Result, part: Part) -> bool:
    return not part.gate or result.raw(gate_key(part.gate)) is not False
