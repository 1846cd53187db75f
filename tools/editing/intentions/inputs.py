"""Setting a part's input, pinning one of its figures, and waiving a rule."""

from contextlib import suppress
from dataclasses import dataclass, replace

from wainwright.engine.binding import Part, input_spec, part_by_path, part_titles
from wainwright.engine.results import read_literal
from wainwright.rules.definitions import EVERY_PART, PartPlan, formula_text
from wainwright.rules.reading import Words, path_words
from wainwright.rules.sources import InputError, mid_sentence, normalized, refusal, spoken
from wainwright.tools.editing.check.outline import Fact, Sort, check_name_for, route_of
from wainwright.tools.editing.drafts.design_file import PINS, STATES, WAIVERS
from wainwright.tools.editing.drafts.draft import Draft
from wainwright.tools.editing.intentions.intention import Outcome
from wainwright.tools.editing.intentions.path_keys import written_path
from wainwright.tools.editing.intentions.records import start_afresh
from wainwright.tools.editing.intentions.states import state_named
from wainwright.tools.editing.intentions.subjects import (
    DesignEditor,
    PartName,
    Subject,
    subject_of,
)

WORDS = ("name", "note")


def _facts(subject: Subject, sort: Sort, name: str, state: str = "") -> set[Fact]:
    return {Fact(route_of(part), sort, name, state) for part in subject.parts}


def _member_in_words(subject: Subject, name: str) -> str:
    """The words for a member of the subject, such as "the capacity of 2 fuel tanks"."""
    member = subject.chosen.kind.members.get(name)
    what = f"the {mid_sentence(member.label) if member else spoken(name)}"
    is_plain = subject.chosen.parent is None or what.endswith(subject.in_words.replace("the", "of"))
    return what if is_plain else f"{what} of {subject.in_words}"


def _shown(subject: Subject, name: str, value: object) -> str:
    """A value as a notice says it. A formula is not spelled out, since its field shows it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    member, book = subject.chosen.kind.members.get(name), subject.editor.graph.book
    text = formula_text(value) if isinstance(value, float) else str(value)
    if member is None:
        return text
    if member.type.kinds:
        named = part_by_path(subject.chosen, text)
        return part_titles(subject.editor.graph.parts)[named] if named else "another part"
    spec = book.memoized(input_spec, member)
    with suppress(InputError):  # then the edit is refused, in the build's own words
        if (literal := read_literal(spec, value, member.entries[0].location)) is None:
            return "a formula"
        if member.type.is_choice:
            return spec.type.label_of(str(literal))
    return text


@dataclass(frozen=True)
class SetInput:
    """Set a part's input, in the design or in one of its states. A value of None empties it."""

    part: PartName
    name: str
    value: object
    state: str = ""

    def write(self, draft: Draft) -> Outcome:
        subject = subject_of(draft, self.part)
        editor, name = subject.editor, self.name
        if name not in WORDS and name not in subject.chosen.kind.members:
            raise refusal("the design no longer has that field", None)
        facts, where = _facts(subject, "input", name, self.state), ""
        under: Words = ()
        fresh: tuple[str, ...] = ()
        also = ""
        if self.state:
            state = state_named(editor.graph, self.state)
            under, where = (*STATES, state.name), f', in the state "{state.label}"'
            if editor.file.copy_inherited_state(state):
                also = "gave this design its own copy of that state"
        else:
            fresh, also = start_afresh(subject, [name])
        message = f"Emptied {_member_in_words(subject, name)}{where}"
        if self.value is not None:
            editor.outline.facts |= dict.fromkeys(facts, self.value)
            subject.give(name, self.value, under)
            shown = _shown(subject, name, self.value)
            message = f"Set {_member_in_words(subject, name)} to {shown}{where}"
        elif self.state:
            editor.outline.forget(facts.__contains__)
            subject.leave_as_designed(name, state)
        else:
            subject.empty(name)
        return replace(editor.outcome(message), fresh=fresh).also(also)


@dataclass(frozen=True)
class Pin:
    """Pin one of a part's figures. A value of None takes the pin out."""

    part: PartName
    name: str
    value: object

    def write(self, draft: Draft) -> Outcome:
        subject = subject_of(draft, self.part)
        editor, name = subject.editor, self.name
        if name not in subject.chosen.kind.members:
            raise refusal("choose the figure to pin", None)
        facts = _facts(subject, "pin", name)
        if self.value is not None:
            editor.outline.facts |= dict.fromkeys(facts, self.value)
            subject.give(name, self.value, PINS)
            shown = _shown(subject, name, self.value)
            return editor.outcome(f"Pinned {_member_in_words(subject, name)} at {shown}")
        editor.outline.leave_open(facts.__contains__)
        if not subject.take_back(name, PINS) and (pin := subject.chosen.pins.get(name)):
            is_own = editor.file.is_source_of(pin.location)
            where = "for all of its copies" if is_own else "in the design that this one starts from"
            raise refusal(f"it is pinned {where}", None, "take the pin out there")
        subject.ensure_tables()
        return editor.outcome(f"Unpinned {_member_in_words(subject, name)}")


@dataclass(frozen=True)
class Waive:
    """Waive a part's check. `reason` is words, or true for none; false enforces the check again."""

    part: PartName
    check: str
    reason: str | bool

    def write(self, draft: Draft) -> Outcome:
        subject = subject_of(draft, self.part)
        editor, part = subject.editor, subject.chosen
        member = part.kind.members.get(self.check)
        if not (member and member.sort == "check"):
            raise refusal("the design no longer has that rule", None)
        editor.outline.facts |= dict.fromkeys(_facts(subject, "waiver", self.check), self.reason)
        spellings = {
            key for copy in subject.parts for key in _waived_as(copy, copy.plan, self.check)
        }
        for key in spellings - {self.check} if self.reason else spellings:
            subject.take_back(key, WAIVERS)
        subject.ensure_tables()
        if self.reason or any(self._is_still_waived(editor, copy) for copy in subject.parts):
            subject.give(self.check, self.reason, WAIVERS)
        verb, whose = "Waived" if self.reason else "Enforced", f" for {subject.in_words}"
        return editor.outcome(f'{verb} "{member.label}"{whose if part.parent else ""}')

    def _is_still_waived(self, editor: DesignEditor, part: Part) -> bool:
        """Whether the check is still waived by another file, for every copy or for the design."""
        plan = editor.file.plans_at(written_path(part), editor.files)
        wide = part.waivers_within.get(self.check)
        is_own = isinstance(plan, PartPlan) and bool(_waived_as(part, plan, self.check))
        return is_own or bool(wide and wide.value is not False)


def _waived_as(part: Part, plan: PartPlan | None, check: str) -> list[str]:
    """The keys by which a plan waives a check, which may be its name or its label."""
    return [key for key in (plan.waivers if plan else ()) if check_name_for(part, key) == check]


@dataclass(frozen=True)
class WaiveEverywhere:
    """Waive a check, as `Waive` does, for every part of a design."""

    design: str
    check: str
    reason: str | bool

    def write(self, draft: Draft) -> Outcome:
        editor = DesignEditor(draft, self.design)
        file, outline, top = editor.file, editor.outline, editor.graph.top
        members = (part.kind.members.get(self.check) for part in editor.graph.parts)
        member = next((member for member in members if member and member.sort == "check"), None)
        waiver = top.waivers_within.get(self.check)
        if not (member if self.reason else waiver):
            raise refusal("the design no longer has that rule, or that waiver", None)
        label, words = member.label if member else spoken(self.check), path_words(self.check)
        spelled = top.plan.waivers_within.items() if top.plan else ()
        key = next((key for key, setting in spelled if setting is waiver), self.check)
        outline.facts[Fact((), "waiver within", key)] = self.reason
        if self.reason:
            exceptions = {
                fact
                for fact, value in outline.facts.items()
                if fact.name == self.check and value is False
            }
            outline.leave_open(lambda fact: fact in exceptions and fact.sort == "waiver")
            file.drop_all(
                lambda flat_key: (
                    flat_key.under == WAIVERS
                    and flat_key.path[-1:] == words
                    and flat_key.value is False
                )
            )
            file.set_key((EVERY_PART,), key, self.reason, WAIVERS)
            return editor.outcome(f'Waived "{label}" for the whole design')
        file.unset_key((EVERY_PART,), key, WAIVERS)
        if normalized(key) in map(normalized, file.as_read(editor.files).root.waivers_within):
            file.set_key((EVERY_PART,), key, False, WAIVERS)
        return editor.outcome(f'Enforced "{label}" for the whole design')
