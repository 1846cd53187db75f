"""Nodes, and the bundles in which they are made and kept."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from wainwright.engine.binding.emitter import Emitter, Site, gate_key
from wainwright.engine.binding.parts import Part
from wainwright.engine.binding.path_resolver import Scope
from wainwright.engine.binding.python_source import joined
from wainwright.engine.results.slots import Parameter, Question, SheetText, Slot
from wainwright.engine.running.code import FALSE, Code
from wainwright.engine.running.program import Assignment
from wainwright.rules.checking import terms
from wainwright.rules.checking.terms import Checked
from wainwright.rules.definitions.records import Formula
from wainwright.rules.definitions.types import TEXT, YES_NO, Type


class GraphNode(NamedTuple):
    slot: Slot
    number: int
    assignment: Assignment | None  # None for a parameter
    value: Any = None


@dataclass(slots=True)
class Bundle:
    """Nodes made together, with all that they were made from, so that they can be used again."""

    basis: tuple[Any, ...]
    nodes: list[GraphNode] = field(default_factory=list)
    uses: set[object] = field(default_factory=set)  # names in the rules, and facts about parts
    asked: set[str] = field(default_factory=set)
    parameter: Parameter | None = None
    words: dict[str, SheetText] = field(default_factory=dict)
    ignores_input: bool = False


class Binder:
    """Fills one bundle, for one part."""

    def __init__(self, emitter: Emitter, part: Part, bundle: Bundle) -> None:
        self.emitter = emitter
        self.book = emitter.resolver.book
        self.part = part
        self.bundle = bundle

    def code(self, checked: Checked, site: Site, scope: Scope | None = None) -> Code:
        emitter, bundle = self.emitter, self.bundle
        bundle.uses |= checked.uses
        emitter.asked, emitter.resolver.consulted = bundle.asked, bundle.uses
        try:
            return emitter.emit(checked.term, scope or Scope(self.part), site)
        finally:
            emitter.asked, emitter.resolver.consulted = set(), set()

    def add(self, slot: Slot, stages: Mapping[int, Code]) -> None:
        number = self.emitter.symbols.number(slot.key)
        reads, traits = frozenset[int](), 0
        for code in stages.values():
            reads, traits = reads | code.reads, traits | code.traits
        sources = tuple([(stage, stages[stage].source) for stage in sorted(stages)])
        self.bundle.nodes.append(
            GraphNode(slot, number, Assignment(number, sources, reads, traits))
        )

    def add_parameter(self, slot: Slot, value: Any) -> Code:
        self.bundle.nodes.append(
            GraphNode(slot, self.emitter.symbols.number(slot.key), None, value)
        )
        return self.emitter.symbols.variable(slot.key)

    def test(self, gate: Code, conditions: Iterable[Formula], address: str) -> Code:
        """Whether `gate` and all the conditions hold."""
        tests = [gate] + [
            self.code(self.book.check(condition, YES_NO), Site(address, condition.location))
            for condition in conditions
        ]
        return FALSE if FALSE in tests else joined("and", tests)

    def gate(self) -> None:
        """The node for whether the part applies."""
        part, conditions = self.part, self.part.kind.conditions
        test = self.test(self.emitter.gate(part.parent), conditions, part.kind.name)
        self.add(Slot(gate_key(part), "gate", YES_NO, (conditions[-1].location,)), {0: test})

    def display(self, name: str, formula: Formula, wanted: Type = TEXT) -> None:
        """Something only for show: a label, a message, a cell of the sheet."""
        checked = self.book.check(formula, wanted)
        if isinstance(checked.term, terms.Constant) and wanted == TEXT:
            self.bundle.words[name] = SheetText(str(checked.term.value))
            return
        key = f"{self.part.path}:{name}"
        code = self.code(checked, Site(formula.kind, formula.location))
        self.add(Slot(key, "display", wanted, (formula.location,)), {0: code})
        self.bundle.words[name] = SheetText(formula.text, key)

    def question(self, asked: Question) -> None:
        key, formula, wanted = asked
        checked = self.emitter.resolver.check_in(self.part, formula, wanted)
        slot = Slot(key, "quiet", checked.term.type._replace(actual=None), (formula.location,))
        self.add(slot, {0: self.code(checked, Site(key, formula.location))})
