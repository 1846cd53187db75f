"""The nodes for one input, value or check of one part."""

from dataclasses import replace
from typing import Any

from wainwright.engine.binding.bundles import Binder
from wainwright.engine.binding.emitter import Site, unnarrowed_key
from wainwright.engine.binding.inputs import accepted, input_spec, missing_input, names_behind_spec
from wainwright.engine.binding.parts import FormulaInput, LiteralInput
from wainwright.engine.binding.python_source import call, literal, only_if
from wainwright.engine.results.literals import read_literal
from wainwright.engine.results.slots import Parameter, Slot
from wainwright.engine.results.specs import InputSpec
from wainwright.engine.running.code import FALSE, NOTHING, Code
from wainwright.rules.assembly.members import Member
from wainwright.rules.checking import terms
from wainwright.rules.checking.whole_book import KEY_TYPES
from wainwright.rules.definitions.gaps import ABSENT
from wainwright.rules.definitions.keys import LINE_KEYS
from wainwright.rules.sources.locations import Location
from wainwright.rules.sources.problems import refusal

_NO_LIMIT = 5e307


def bind_member(binder: Binder, member: Member, gate: Code) -> None:
    """`gate` is whether the member's part applies."""
    key = binder.part.key(member.name)
    role = "value" if member.sort == "part" else member.sort
    declared = binder.book.as_printed(member.type, member)
    is_headline = bool(member.keys.get("headline"))
    slot = Slot(key, role, declared, headline=is_headline, naming=member.naming)
    if member.sort == "check":
        is_waived = member.name in binder.part.waivers
        slot = slot._replace(level="waived" if is_waived else member.keys.get("level", "rule"))
    binder.bundle.uses |= {member.type.table, *names_behind_spec(binder.book, member)}
    if pin := binder.part.pins.get(member.name):
        choices, accepts = binder.book.choices(member.type), accepted(binder.book, member)
        spec = InputSpec(member.name, declared, choices, accepts=accepts, label=member.called)
        if (value := read_literal(spec, pin.value, pin.location)) is None:
            raise refusal("a pin is a plain figure or choice, not a formula", pin.location)
        binder.add_parameter(slot._replace(locations=(pin.location,)), value)
        slot = Slot(f"{key}:computed", "quiet", declared)
    _Stages(binder, member).bind(slot, gate)
    if "narrowed" in member.keys:
        as_released = replace(member, conditions=member.conditions[:-1])
        _Stages(binder, as_released).bind(Slot(unnarrowed_key(key), "quiet", member.type), gate)
    for name in LINE_KEYS if "sheet" in member.keys else ():
        if formula := member.keys.get(name):
            binder.display(f"{member.name}.{name}", formula, KEY_TYPES[name])


class _Stages:
    """Code for a member's last formula, and for each earlier one that `previous` leads to."""

    def __init__(self, binder: Binder, member: Member) -> None:
        self._binder = binder
        self._member = member
        self._key = binder.part.key(member.name)
        self._top = len(member.stages) - 1
        self._input = member.input_stage
        self._given = binder.part.given.get(member.name)
        self._fixed = None if self._input is None else self._fixed_input(self._input)
        self._waiting = [self._top]

    def _fixed_input(self, number: int) -> Any:
        """The input's value, if it takes no working out."""
        member, book = self._member, self._binder.book
        if self._given:
            return self._given.value if isinstance(self._given, LiteralInput) else None
        default = book.check_stage(member, number)
        if default is None:
            said = (member.keys, member.stages[number].entry.keys)
            return ABSENT if any(keys.get("optional") for keys in said) else None
        self._binder.bundle.uses |= default.uses
        if not isinstance(default.term, terms.Constant):
            return None
        value = default.term.value
        return (
            None
            if isinstance(value, float) and not input_spec(book, member).allows(value)
            else value
        )

    def bind(self, slot: Slot, gate: Code) -> None:
        binder, member = self._binder, self._member
        slot = slot._replace(locations=tuple(map(self._location, range(self._top + 1))))
        if self._fixed is not None and self._input == self._top:
            self._parameter(slot)
        elif self._fixed is ABSENT and member.is_optional:  # there is nothing for a wrap to change
            binder.add_parameter(slot, ABSENT)
        else:
            test = binder.test(gate, member.conditions, member.stages[-1].entry.address)
            slot = slot._replace(stands_for="" if slot.headline else self._repeated())
            binder.add(slot, {self._top: NOTHING} if test == FALSE else self._codes(test))

    def _codes(self, test: Code) -> dict[int, Code]:
        codes: dict[int, Code] = {}
        for number in self._waiting:  # it grows as formulas read earlier ones
            if number not in codes:
                codes[number] = (
                    self._input_code(number) if number == self._input else self._code(number)
                )
        codes[self._top] = only_if(test, codes[self._top])
        self._binder.bundle.ignores_input = bool(self._given) and self._input not in codes
        return codes

    def _location(self, number: int) -> Location:
        if number == self._input and self._given:
            given = self._given
            return given.location if isinstance(given, LiteralInput) else given.formula.location
        stage = self._member.stages[number]
        return (stage.formula or stage.entry).location

    def _repeated(self) -> str:
        """The value that this one only repeats, so as to show it when some condition holds."""
        member = self._member
        if member.sort != "value" or not member.conditions:
            return ""
        checked = self._binder.book.check_stage(member, self._top)
        match checked and checked.term:
            case terms.Read(part=None, name=name):
                return self._binder.part.key(name)
            case terms.Interpolation(pieces=("", ""), holes=[terms.Read(part=None, name=name)]):
                return self._binder.part.key(name)
        return ""

    def _parameter(self, slot: Slot) -> Code:
        binder = self._binder
        if self._member.name not in binder.part.pins:
            binder.bundle.parameter = Parameter(slot.key, input_spec(binder.book, self._member))
        return binder.add_parameter(slot, self._fixed)

    def _code(self, number: int) -> Code:
        def earlier(word: str) -> Code:
            self._waiting.append(self._member.earlier_stage(word, number))
            return Code(f"t{self._waiting[-1]}")

        stage, at = self._member.stages[number], self._location(number)
        checked = self._binder.book.check_stage(self._member, number)
        if checked is None:
            raise refusal(f'"{stage.entry.address}" has no formula or default to use', at)
        input_path = self._key if stage.is_input else ""
        title = self._binder.part.called(self._member) if self._member.naming.is_own else ""
        site = Site(stage.entry.address, at, stage.entry.origin.note, earlier, input_path, title)
        return self._binder.code(checked, site)

    def _input_code(self, number: int) -> Code:
        binder, member = self._binder, self._member
        if self._fixed is ABSENT:
            return binder.emitter.missing(
                f'uses "{binder.part.called(member)}", which is not given'
            )
        if self._fixed is not None:
            return self._parameter(Slot(f"{self._key}:given", "quiet", member.stages[number].type))
        spec = input_spec(binder.book, member)
        if isinstance(self._given, FormulaInput):
            checked, scope = binder.emitter.resolver.worked(binder.part, member, self._given)
            code = binder.code(checked, Site(self._key, self._location(number)), scope)
        elif member.stages[number].formula:
            code = self._code(number)
        else:
            raise missing_input(binder.part, spec)
        if spec.type.sort != "number" or not spec.bounds():
            return code
        cause = binder.emitter.symbols.constant(f"must be {spec.bounds()}")
        least, most = max(spec.least, -_NO_LIMIT), min(spec.most, _NO_LIMIT)
        is_whole = spec.type.whole and not self._only_follows_a_whole(number)
        return call("within", code, *map(literal, (least, most, is_whole)), cause)

    def _only_follows_a_whole(self, number: int) -> bool:
        """If a house rule has made that one a fraction, it has broken a rule already."""
        default = None if self._given else self._binder.book.check_stage(self._member, number)
        return bool(default and isinstance(default.term, terms.Read) and default.term.type.whole)
