"""What binding needs of a member, whichever part has it. It is computed once for each rulebook."""

import functools

from wainwright.engine.binding.inputs import input_spec, spec_uses
from wainwright.engine.results.slots import Slot
from wainwright.engine.results.specs import InputSpec
from wainwright.rules.assembly.differences import UNITS
from wainwright.rules.assembly.members import Member
from wainwright.rules.checking import terms
from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.checking.terms import Checked
from wainwright.rules.checking.whole_book import KEY_TYPES
from wainwright.rules.definitions.keys import LINE_KEYS
from wainwright.rules.definitions.types import YES_NO


class Declaration:
    """A member under one rulebook. A formula is checked only once some part needs it."""

    def __init__(self, book: Rulebook, member: Member) -> None:
        self._book = book
        self._checked: dict[int, Checked | None] = {}
        self.member = member
        self.uses = spec_uses(book, member) | {member.type.table, UNITS}
        self.slot = Slot(
            key="",
            role="value" if member.sort == "part" else member.sort,
            type=book.as_printed(member.type, member),
            locations=tuple([(stage.formula or stage.entry).location for stage in member.stages]),
            headline=bool(member.keys.get("headline")),
            level=member.keys.get("level", "rule") if member.sort == "check" else "",
            naming=member.naming,
        )
        # The formulas for the member's line on the sheet, each with its key.
        self.line_formulas = [
            (key, formula)
            for key in (LINE_KEYS if "sheet" in member.keys else ())
            if (formula := member.keys.get(key))
        ]

    def checked(self, stage: int) -> Checked | None:
        """The formula of one stage, or None if the stage has none."""
        if stage not in self._checked:
            self._checked[stage] = self._book.check_stage(self.member, stage)
        return self._checked[stage]

    @functools.cached_property
    def checked_formulas(self) -> list[Checked | None]:
        """Every formula of the member's own that a part could be bound with. Raises InputError."""
        book, member = self._book, self.member
        return [
            *book.stages_in_use(member).values(),
            None if member.input_stage is None else self.checked(member.input_stage),
            *(book.check(condition, YES_NO) for condition in member.conditions),
            *(book.check(formula, KEY_TYPES[key]) for key, formula in self.line_formulas),
        ]

    @property
    def spec(self) -> InputSpec:
        return self._book.memoized(input_spec, self.member)

    def repeated_member(self) -> str:
        """The name of the member that this one only repeats under some condition, or ""."""
        member = self.member
        if member.sort != "value" or not member.conditions:
            return ""
        checked = self.checked(len(member.stages) - 1)
        match checked and checked.term:
            case terms.Read(part=None, name=name):
                return name
            case terms.Interpolation(pieces=("", ""), holes=[terms.Read(part=None, name=name)]):
                return name
        return ""
