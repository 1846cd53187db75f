"""A part's inputs, pins and waivers, matched with its kind's members."""

import math
from contextlib import suppress

from wainwright.engine.binding.hints import supplier_hint
from wainwright.engine.binding.parts import FormulaInput, LiteralInput, Part
from wainwright.engine.results.literals import (
    literal_warnings,
    read_literal,
    to_formula,
)
from wainwright.engine.results.specs import InputSpec
from wainwright.rules.assembly.members import Member
from wainwright.rules.checking import terms
from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.checking.whole_book import limit
from wainwright.rules.definitions.designs import PartPlan, Surroundings
from wainwright.rules.definitions.records import Formula, Setting
from wainwright.rules.reading.additions import comes_with, switched_off_suppliers
from wainwright.rules.sources.names import (
    a,
    as_shipped,
    find,
    nearest,
    normalized,
    suggest,
)
from wainwright.rules.sources.problems import FileNote, InputError, Problem, collecting, refusal
from wainwright.rules.sources.words import gist
from wainwright.units.unit import Unit


def input_spec(book: Rulebook, member: Member) -> InputSpec:
    """What a member accepts as an input: its type, choices, limits and other units."""
    stage = member.stages[-1 if member.input_stage is None else member.input_stage]
    declared = book.as_printed(stage.type, member)
    least = limit(book, member, member.keys["min"]) if "min" in member.keys else -math.inf
    most = limit(book, member, member.keys["max"]) if "max" in member.keys else math.inf
    choices, accepts = book.choices(declared), accepted_units(book, member)
    units = book.ruleset.units
    return InputSpec(member.name, declared, choices, least, most, accepts, member.called, units)


def spec_uses(book: Rulebook, member: Member) -> frozenset[str]:
    """The names that an input's limits, and the worth of its other units, depend on."""
    keys = member.keys
    uses: frozenset[str] = frozenset()
    for bound in filter(None, (keys.get("min"), keys.get("max"))):
        uses |= book.check(bound, member.type, member).uses
    for _, worth in keys.get("accepts", ()):
        uses |= book.check(worth, member.type).uses
    return uses


def accepted_units(book: Rulebook, member: Member) -> tuple[tuple[Unit, float | str], ...]:
    """The other units that an input accepts, each with its worth as a figure or a formula."""
    units: list[tuple[Unit, float | str]] = []
    for unit, worth in member.keys.get("accepts", ()):
        term = book.check(worth, member.type).term
        units.append((unit, float(term.value) if isinstance(term, terms.Constant) else worth.text))
    return tuple(units)


def missing_input(part: Part, spec: InputSpec) -> InputError:
    unit = spec.type.unit.text
    examples = {"yes/no": "true", "number": f'"1 {unit}"' if unit else "1"}
    example = f'"{spec.choices[0]}"' if spec.choices else examples.get(spec.type.sort, '"..."')
    fix = FileNote(f"add a line such as {spec.name} = {example}")
    if spec.type.sort == "part":
        fix = FileNote(f"add a [{part.key(spec.name)}], or the name of a part")
    advice = spec.what_to_give()
    notes = (fix, advice) if spec.choices else (fix.else_in_a_form(advice),)
    message = f'{part.describe()} needs "{spec.called}", {spec.type.describe()}'
    return InputError(Problem(message, part.location, notes, on_key=True, missing_key=spec.name))


class InputReader:
    """The reader of what a design gives for each part. It adds what is wrong to `problems`.

    If `lenient`, keys that the rules do not know are passed over, as an audit needs.
    """

    def __init__(self, book: Rulebook, lenient: bool, problems: list[Problem]) -> None:
        self._book = book
        self._lenient = lenient
        self._problems = problems
        self.adders: set[str] = set()  # the amendments that add rows which the design chooses
        self.unit_warnings: list[Problem] = []

    def read(self, part: Part, plan: PartPlan) -> None:
        """Fill in the part's inputs, pins and waivers from its plan."""
        for key, setting in plan.inputs.items():
            try:
                if member := self._member(part, key, setting, "input"):
                    part.given[member.name] = self._read_value(member, setting)
            except InputError as error:
                if self._lenient:  # a choice or unit that only a later amendment allows
                    continue
                self._problems += error.problems
                part.unread.add(nearest(key, part.kind.members) or key)
        if plan.left_behind:
            self._read_travelling_inputs(part, plan.left_behind)
        for key, setting in plan.pins.items():
            with collecting(self._problems):
                if member := self._member(part, key, setting, "value"):
                    part.pins[member.name] = setting
                    spec = InputSpec(member.name, member.type, units=self._book.ruleset.units)
                    self.unit_warnings += literal_warnings(spec, setting.value, setting.location)
        self._waive_within(part, plan)
        # A refusal to waive has the last word, whether the other gives a name or a label.
        for key, setting in sorted(
            plan.waivers.items(), key=lambda waiver: waiver[1].value is False
        ):
            with collecting(self._problems):
                member = self._member(part, key, setting, "check")
                if member and setting.value is not False:
                    part.waivers[member.name] = "" if setting.value is True else str(setting.value)
                elif member:
                    part.waivers.pop(member.name, None)

    def _read_travelling_inputs(self, part: Part, surroundings: Surroundings) -> None:
        """Give each input that `travels` the value that its holders gave it in its own design."""
        kinds = self._book.kinds
        top = surroundings.top_kind and kinds.get(find(surroundings.top_kind.name, kinds) or "")
        for name, member in part.kind.members.items():
            if not member.keys.get("travels") or name in part.given or name in surroundings.dropped:
                continue
            setting = surroundings.inputs.get(name)
            if (
                not setting
                and top
                and (top_member := top.members.get(name))
                and top_member.defaults
            ):
                default = top_member.defaults[-1]
                setting = Setting(name, default.text, default.location)
            if setting and member.input_stage is not None:
                with suppress(InputError):  # a holder's input of that name may be another thing
                    self._set_travelling_input(part, member, self._read_value(member, setting))

    def _set_travelling_input(
        self, part: Part, member: Member, given: LiteralInput | FormulaInput
    ) -> None:
        if isinstance(given, LiteralInput):
            part.given[member.name] = given
            part.travelled += (member.name,)
        else:
            message = f'{part.describe()} cannot bring its "{member.called}", which is a formula'
            fix = "give it where the part is taken"
            self.unit_warnings.append(Problem(message, part.location, (fix,), level="warning"))

    def _waive_within(self, part: Part, plan: PartPlan) -> None:
        """Apply the waivers that the part, or any holder, gives for all that is within it."""
        part.waivers_within = part.parent.waivers_within if part.parent else {}
        if plan.waivers_within:
            own = {
                name: setting
                for key, setting in plan.waivers_within.items()
                for name in self._checks_called(key, setting)
            }
            part.waivers_within = {**part.waivers_within, **own}
        for name, setting in part.waivers_within.items():
            member = part.kind.members.get(name)
            if member and member.sort == "check" and setting.value is not False:
                part.waivers[name] = "" if setting.value is True else str(setting.value)

    def _checks_called(self, key: str, setting: Setting) -> set[str]:
        """The names of the checks, in any kind, that have `key` as a name or else as a label."""
        histories = (history for kind in self._book.kinds.values() for history in kind.own.values())
        checks = [entry for history in histories for entry in history if entry.sort == "check"]
        names = {check.name for check in checks if normalized(check.name) == normalized(key)}
        names = names or {
            check.name for check in checks if gist(check.keys.get("label", "")) == gist(key)
        }
        if not (names or self._lenient):
            fix = suggest(key, (check.name for check in checks))
            message = f'no part has a check "{key}"'
            self._problems.append(Problem(message, setting.location, (fix,), on_key=True))
        return names

    def _member(self, part: Part, key: str, setting: Setting, sort: str) -> Member | None:
        """The member of this sort that `key` names, or None if the key is to be passed over."""

        def suits(member: Member) -> bool:
            if sort == "input":
                return member.input_stage is not None
            return member.sort == sort or (sort, member.sort) == ("value", "input")

        members = part.kind.members
        member = members.get(find(key, members) or "")
        if self._book.collisions and (setting.location.source.is_shipped or not member):
            member = members.get(as_shipped(normalized(key)), member)
        labelled = []
        if not member:
            labelled = [
                candidate
                for candidate in members.values()
                if suits(candidate) and gist(candidate.label) == gist(key)
            ]
            if sort == "check" and len(labelled) == 1:
                member = labelled[0]
        if member and suits(member):
            return member
        if self._lenient or (sort == "input" and self._is_dormant(part, key)):
            return None
        if labelled:
            message = f'in a file, "{labelled[0].label}" is written {labelled[0].name}'
            raise refusal(message, setting.location, on_key=True)
        valid_names = [candidate.name for candidate in members.values() if suits(candidate)]
        raise self._bad_key_error(part, key, setting, sort, valid_names)

    def _is_dormant(self, part: Part, key: str) -> bool:
        """Whether `key` was entered at the table for a rule that is now off.

        Such an input stays on record, and draws a note in place of an error.
        """
        book, holder, rules = self._book, part.parent, self._book.ruleset
        play = holder and rules.aids.play_for(holder.kind.lineage, book.kinds)
        if not (play and play.adds.name in part.kind.lineage) or key in part.kind.members:
            return False
        if suppliers := switched_off_suppliers(key, part.kind.lineage, rules.catalogs, rules.on):
            message = f"{comes_with(key, suppliers).in_a_form}, so it is not used"
            self.unit_warnings.append(Problem(message, level="note"))
        return bool(suppliers)

    def _bad_key_error(
        self, part: Part, key: str, setting: Setting, sort: str, valid_names: list[str]
    ) -> InputError:
        member = part.kind.members.get(key)
        message = f'{a(part.kind.label)} has no {sort} "{key}"'
        fix = supplier_hint(key, part.kind.lineage, self._book.ruleset)
        if member and (sort, member.sort) == ("input", "value"):
            message = f'"{member.called}" is worked out by the rules, so it is not an input'
            fix = fix or FileNote(
                f'to force it, write pin.{key} = "..." in the design, or use --pin'
            )
        elif (
            not fix
            and not nearest(key, valid_names)
            and part.parent
            and key in part.root.kind.members
        ):
            fix = FileNote("it belongs at the top of the design, above the first [heading]")
        elif not fix and (inner := self._automatic_part_with(part, key)):
            fix = f'did you mean "{part.key(inner)}.{key}"?'
        elif not fix and key in ("quantity", "count", "number") and part.parent:
            fix = FileNote(f"{suggest(key, valid_names)}; for several of a part, write copies = 2")
        return refusal(message, setting.location, fix or suggest(key, valid_names), on_key=True)

    def _automatic_part_with(self, part: Part, key: str) -> str | None:
        """The name of an automatic part of `part` that has the input `key`, if there is one."""
        for member in part.kind.members.values():
            kind = self._book.kinds.get(member.keys["kind"]) if member.sort == "part" else None
            if kind and key in kind.members and kind.members[key].sort == "input":
                return member.name
        return None

    def _read_value(self, member: Member, setting: Setting) -> LiteralInput | FormulaInput:
        spec = self._book.memoized(input_spec, member)
        value = None
        if spec.type.sort != "part":
            try:
                value = read_literal(spec, setting.value, setting.location)
            except InputError as error:
                owners = {spec.type.table, *(entry.kind for entry in member.entries)}
                ruleset = self._book.ruleset
                fix = supplier_hint(str(setting.value), owners, ruleset) if spec.choices else ""
                problems = [
                    problem._replace(notes=(fix, *problem.notes)) for problem in error.problems
                ]
                raise InputError(*problems) from None
        if value is None:
            formula = Formula(to_formula(spec, setting.value), setting.location)
            return FormulaInput(formula, as_written=str(setting.value))
        self.unit_warnings += literal_warnings(spec, setting.value, setting.location)
        if spec.type.table and isinstance(value, str):
            adder = self._book.tables[spec.type.table].names()[value].amendment
            with_input = self._book.ruleset.with_needs(
                entry.origin.amendment for entry in member.entries
            )
            self.adders |= {adder} - with_input
        return LiteralInput(value, setting.location, setting.value)
