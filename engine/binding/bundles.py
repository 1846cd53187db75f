"""Nodes, and the bundles in which they are made and kept."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from wainwright.engine.binding.emitter import Emitter, Site, gate_key
from wainwright.engine.binding.parts import Part
from wainwright.engine.binding.places import Scope
from wainwright.engine.results.slots import Parameter, Question, Slot, Words
from wainwright.engine.running.program import Assignment
from wainwright.rules.checking import terms
from wainwright.rules.checking.terms import Checked
from wainwright.rules.definitions.records import Formula
from wainwright.rules.definitions.types import TEXT, YES_NO, Type

_VARIABLE = re.compile(r"\bv(\d+)")


class Node(NamedTuple):
    slot: Slot
    number: int
    assignment: Assignment | None  # None for a parameter
    value: Any = None


@dataclass(slots=True)
class Bundle:
    """Nodes made together, with all that they were made from, so that they can be used again."""

    basis: tuple[Any, ...]
    nodes: list[Node] = field(default_factory=list)
    uses: set[str] = field(default_factory=set)
    asked: set[str] = field(default_factory=set)
    parameter: Parameter | None = None
    words: dict[str, Words] = field(default_factory=dict)
    ignores_input: bool = False


class Binder:
    """Fills one bundle, for one part."""

    def __init__(self, emitter: Emitter, part: Part, bundle: Bundle) -> None:
        self.emitter = emitter
        self.book = emitter.places.book
        self.part = part
        self.bundle = bundle

    def code(self, checked: Checked, site: Site, scope: Scope | None = None) -> str:
        self.emitter.asked = set()
        code = self.emitter.emit(checked.term, scope or Scope(self.part), site)
        self.bundle.uses |= checked.uses
        self.bundle.asked |= self.emitter.asked
        return code

    def add(self, slot: Slot, stages: Mapping[int, str]) -> None:
        number = self.emitter.symbols.number(slot.key)
        reads = frozenset(int(read) for code in stages.values() for read in _VARIABLE.findall(code))
        assignment = Assignment(number, tuple(sorted(stages.items())), reads)
        self.bundle.nodes.append(Node(slot, number, assignment))

    def add_parameter(self, slot: Slot, value: Any) -> str:
        self.bundle.nodes.append(Node(slot, self.emitter.symbols.number(slot.key), None, value))
        return self.emitter.symbols.variable(slot.key)

    def test(self, gate: str, conditions: Iterable[Formula], address: str) -> str:
        """The code for whether `gate` and all the conditions hold."""
        tests = [gate] + [
            self.code(self.book.check(condition, YES_NO), Site(address, condition.location))
            for condition in conditions
        ]
        if "False" in tests:
            return "False"
        return " and ".join(test for test in tests if test != "True") or "True"

    def gate(self) -> None:
        """The node for whether the part applies."""
        part, conditions = self.part, self.part.kind.conditions
        test = self.test(self.emitter.gate(part.parent), conditions, part.kind.name)
        self.add(Slot(gate_key(part), "gate", YES_NO, (conditions[-1].location,)), {0: test})

    def display(self, name: str, formula: Formula, wanted: Type = TEXT) -> None:
        """Something only for show: a label, a message, a cell of the sheet."""
        checked = self.book.check(formula, wanted)
        if isinstance(checked.term, terms.Constant) and wanted == TEXT:
            self.bundle.words[name] = Words(str(checked.term.value))
            return
        key = f"{self.part.path}:{name}"
        code = self.code(checked, Site(formula.kind, formula.location))
        self.add(Slot(key, "display", wanted, (formula.location,)), {0: code})
        self.bundle.words[name] = Words(formula.text, key)

    def question(self, asked: Question) -> None:
        key, formula, wanted = asked
        checked = self.emitter.places.check_in(self.part, formula, wanted)
        slot = Slot(key, "quiet", checked.term.type._replace(actual=None), (formula.location,))
        self.add(slot, {0: self.code(checked, Site(key, formula.location))})
