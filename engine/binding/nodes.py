"""The nodes for one member of one part."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from wainwright.engine.binding.emitter import Emitter, Site, gate_key
from wainwright.engine.binding.inputs import input_spec
from wainwright.engine.binding.parts import Literal, Part, Worked
from wainwright.engine.binding.places import Scope
from wainwright.engine.literals import InputSpec, read_literal
from wainwright.engine.request import Question
from wainwright.engine.running.gaps import ABSENT
from wainwright.engine.running.program import Assignment
from wainwright.engine.slots import Parameter, Slot, Words
from wainwright.rules.checking import terms
from wainwright.rules.checking.terms import Checked
from wainwright.rules.members import Member
from wainwright.rules.names import listing
from wainwright.rules.problems import InputError, refusal
from wainwright.rules.records import Formula
from wainwright.rules.sources import Location
from wainwright.rules.types import TEXT, YES_NO, Type

_VARIABLE = re.compile(r"\bv(\d+)")
_FURTHEST = 1e308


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
    """Fills one bundle."""

    def __init__(self, emitter: Emitter, part: Part, bundle: Bundle) -> None:
        self._emitter = emitter
        self._book = emitter.places.book
        self._part = part
        self._bundle = bundle
        emitter.asked = set()

    def _code(self, checked: Checked, site: Site, scope: Scope | None = None) -> str:
        self._bundle.uses |= checked.uses
        code = self._emitter.emit(checked.term, scope or Scope(self._part), site)
        self._bundle.asked |= self._emitter.asked
        return code

    def _add(self, slot: Slot, stages: Iterable[tuple[int, str]]) -> None:
        number = self._emitter.symbols.number(slot.key)
        ordered = tuple(sorted(stages))
        reads = frozenset(int(read) for _, code in ordered for read in _VARIABLE.findall(code))
        self._bundle.nodes.append(Node(slot, number, Assignment(number, ordered, reads)))

    def _add_parameter(self, slot: Slot, value: Any) -> str:
        self._bundle.nodes.append(Node(slot, self._emitter.symbols.number(slot.key), None, value))
        return self._emitter.symbols.variable(slot.key)

    def _test(self, gate: str, conditions: Iterable[Formula], address: str) -> str:
        tests = [gate] + [
            self._code(self._book.check(condition, YES_NO), Site(address, condition.location))
            for condition in conditions
        ]
        return (
            "False" if "False" in tests else " and ".join(t for t in tests if t != "True") or "True"
        )

    def gate(self) -> None:
        """The node for whether the part applies."""
        part, conditions = self._part, self._part.kind.conditions
        test = self._test(self._emitter.gate(part.parent), conditions, part.kind.name)
        self._add(Slot(gate_key(part), "gate", YES_NO, (conditions[-1].location,)), [(0, test)])

    def display(self, name: str, formula: Formula, wanted: Type = TEXT) -> None:
        """Something only for show: a label, a message, a cell of the sheet."""
        checked = self._book.check(formula, wanted)
        if isinstance(checked.term, terms.Constant) and wanted == TEXT:
            self._bundle.words[name] = Words(str(checked.term.value))
            return
        key = f"{self._part.path}:{name}"
        code = self._code(checked, Site(formula.kind, formula.location))
        self._add(Slot(key, "display", wanted, (formula.location,)), [(0, code)])
        self._bundle.words[name] = Words(formula.text, key)

    def question(self, asked: Question) -> None:
        key, formula, wanted = asked
        checked = self._emitter.places.check_in(self._part, formula, wanted)
        code = self._code(checked, Site(key, formula.location))
        self._add(
            Slot(key, "quiet", checked.term.type._replace(actual=None), (formula.location,)),
            [(0, code)],
        )

    def member(self, member: Member, gate: str) -> None:
        part, key = self._part, self._part.key(member.name)
        role = member.sort if member.sort != "part" else "value"
        slot = Slot(key, role, member.type, (), bool(member.keys.get("headline")))
        if pin := part.pins.get(member.name):
            spec = InputSpec(member.name, member.type, self._book.choices(member.type))
            if (value := read_literal(spec, pin.value, pin.location)) is None:
                raise refusal("a pin is a plain figure or choice, not a formula", pin.location)
            self._add_parameter(slot._replace(locations=(pin.location,)), value)
            slot = Slot(f"{key}:computed", "quiet", member.type)
        self._stages(member, slot, gate)
        for name in ("label", "message"):
            if name in member.keys and (name == "message" or "sheet" in member.keys):
                self.display(f"{member.name}.{name}", member.keys[name])

    def _stages(self, member: Member, slot: Slot, gate: str) -> None:
        top = len(member.stages) - 1
        given = self._part.given.get(member.name)
        locations = [(stage.formula or stage.entry).location for stage in member.stages]
        if given and member.input_stage is not None:
            at = given.location if isinstance(given, Literal) else given.formula.location
            locations[member.input_stage] = at
        slot = slot._replace(locations=tuple(locations))
        fixed = self._fixed_input(member)
        if fixed is not None and (
            member.input_stage == top or (fixed is ABSENT and member.is_optional)
        ):
            self._add_parameter(slot, fixed)
            if member.input_stage == top and slot.role == "input":
                self._bundle.parameter = Parameter(slot.key, input_spec(self._book, member))
            return
        test = self._test(gate, member.conditions, member.stages[top].entry.address)
        codes: dict[int, str] = {}
        waiting = [top]
        while waiting and test != "False":
            if (number := waiting.pop()) not in codes:
                codes[number] = self._stage(member, number, fixed, waiting)
        if test != "True":
            codes[top] = f"({codes[top]} if {test} else ABSENT)" if codes else "ABSENT"
        self._bundle.ignores_input = (
            bool(given) and test != "False" and member.input_stage not in codes
        )
        self._add(slot._replace(stands_for=self._repeated(member, slot)), codes.items())

    def _repeated(self, member: Member, slot: Slot) -> str:
        if member.sort != "value" or not member.conditions or slot.headline:
            return ""
        checked = self._book.check_stage(member, len(member.stages) - 1)
        term = checked.term if checked else None
        if isinstance(term, terms.Phrase) and term.pieces == ("", ""):
            term = term.holes[0]
        return (
            self._part.key(term.name) if isinstance(term, terms.Read) and term.part is None else ""
        )

    def _fixed_input(self, member: Member) -> Any:
        """The input's value, if it takes no working out."""
        if (number := member.input_stage) is None:
            return None
        if given := self._part.given.get(member.name):
            return given.value if isinstance(given, Literal) else None
        if default := self._book.check_stage(member, number):
            self._bundle.uses |= default.uses
            return default.term.value if isinstance(default.term, terms.Constant) else None
        return (
            ABSENT
            if member.keys.get("optional") or member.stages[number].entry.keys.get("optional")
            else None
        )

    def _stage(self, member: Member, number: int, fixed: Any, waiting: list[int]) -> str:
        def earlier(word: str) -> str:
            waiting.append(
                number - 1 if word == "previous" else member.inherited_stage(number) or 0
            )
            return f"t{waiting[-1]}"

        part, stage = self._part, member.stages[number]
        site = Site(
            stage.entry.address,
            (stage.formula or stage.entry).location,
            stage.entry.origin.note,
            earlier,
            part.key(member.name) if stage.is_input else "",
        )
        given = part.given.get(member.name) if number == member.input_stage else None
        if number == member.input_stage and fixed is not None:
            if fixed is ABSENT:
                return self._emitter.missing(f'uses "{part.key(member.name)}", which is not given')
            hidden = Slot(f"{part.key(member.name)}:given", "quiet", stage.type)
            if member.name not in part.pins:
                self._bundle.parameter = Parameter(hidden.key, input_spec(self._book, member))
            return self._add_parameter(hidden, fixed)
        if isinstance(given, Worked):
            checked, scope = self._emitter.places.worked(part, member, given)
            code = self._code(
                checked,
                site._replace(address=part.key(member.name), location=given.formula.location),
                scope,
            )
        elif default := self._book.check_stage(member, number):
            code = self._code(default, site)
        elif stage.is_input and number == member.input_stage:
            raise missing_input(part, input_spec(self._book, member))
        else:
            raise refusal(
                f'"{stage.entry.address}" has no formula or default to use', site.location
            )
        return self._bounded(member, code) if number == member.input_stage else code

    def _bounded(self, member: Member, code: str) -> str:
        spec = input_spec(self._book, member)
        if spec.type.sort != "number" or not spec.bounds():
            return code
        cause = self._emitter.symbols.constant(f"must be {spec.bounds()}")
        least, most = max(spec.least, -_FURTHEST / 2), min(spec.most, _FURTHEST / 2)
        return f"within({code}, {least!r}, {most!r}, {spec.type.whole}, {cause})"


def missing_input(part: Part, spec: InputSpec) -> InputError:
    unit = spec.type.unit.text
    examples = {"yes/no": "true", "number": f'"1 {unit}"' if unit else "1"}
    example = f'"{spec.choices[0]}"' if spec.choices else examples.get(spec.type.sort, '"..."')
    fix = f"add a line such as {spec.name} = {example}"
    if spec.type.sort == "part":
        fix = f"add a [{part.key(spec.name)}], or the path of a part"
    choices = f"the choices are {listing(spec.choices)}" if spec.choices else ""
    at: Location = part.location
    message = f'{part.describe()} needs "{spec.name}", {spec.type.describe()}'
    return refusal(message, at, fix, choices, on_key=True)
