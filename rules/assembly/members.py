"""A member as it finally stands, folded from its history, with how it came to be."""

from dataclasses import dataclass
from typing import NamedTuple

from wainwright.rules.cache.memory import memoized
from wainwright.rules.definitions.catalogs import Entry, Sort
from wainwright.rules.definitions.keys import MemberKeys
from wainwright.rules.definitions.records import Formula, Naming
from wainwright.rules.definitions.types import NUMBER, YES_NO, Type
from wainwright.rules.sources.names import a, spoken, titled
from wainwright.rules.sources.problems import FileNote, refusal

_FIGURES = ("input", "value")


class Stage(NamedTuple):
    """One version of a member's formula or default. `previous` reads the stage before."""

    entry: Entry
    formula: Formula | None
    type: Type
    is_input: bool


@dataclass(frozen=True, eq=False, slots=True, weakref_slot=True)
class Member:
    """An input, value, check or automatic part of a kind, with every stage of its formula."""

    name: str
    sort: Sort
    type: Type
    stages: tuple[Stage, ...]
    entries: tuple[Entry, ...]
    keys: MemberKeys
    conditions: tuple[Formula, ...]  # all must hold for it to apply
    defaults: tuple[Formula, ...]
    # The stage that takes what a design gives, unless a descendant has made it a value.
    input_stage: int | None
    naming: Naming

    @property
    def label(self) -> str:
        return self.naming.label

    @property
    def called(self) -> str:
        """What a message calls the member: its label, or else its name in words."""
        return self.label if self.naming.is_own else spoken(self.name)

    @property
    def is_optional(self) -> bool:
        return self.sort == "input" and bool(self.keys.get("optional"))

    @property
    def is_required(self) -> bool:
        """Whether the member is an input that a design must give."""
        number = self.input_stage
        has_default = number is None or self.stages[number].formula is not None
        return self.sort == "input" and not (has_default or self.is_optional)

    @property
    def may_not_apply(self) -> bool:
        return self.is_optional or bool(self.conditions)

    @property
    def signature(self) -> tuple[object, ...]:
        """All that other formulas can tell about the member without its value."""
        is_given = self.input_stage is not None, "narrowed" in self.keys
        return (
            self.sort,
            self.type,
            self.may_not_apply,
            self.is_optional,
            is_given,
            self.keys.get("digits"),
            self.keys.get("labels"),
            [series.text for series in self.keys.get("over", {}).values()],
        )

    def earlier_stage(self, word: str, number: int) -> int:
        """The stage that "previous" or "inherited" reads, in stage `number`."""
        return number - 1 if word == "previous" else self.inherited_stage(number) or 0

    def inherited_stage(self, number: int) -> int | None:
        """The stage that `inherited` reads in stage `number`: the last of the kind's parents."""
        kind = self.stages[number].entry.kind
        earlier = [n for n in range(number) if self.stages[n].entry.kind != kind]
        return earlier[-1] if earlier else None


@memoized()
def member_from_history(history: tuple[Entry, ...]) -> Member | None:
    """The member that a history leaves, or None if it ends removed."""
    removals = [number for number, entry in enumerate(history) if entry.action.removes]
    entries = history[removals[-1] + 1 :] if removals else history
    sort = entries[0].sort if entries else None
    if sort is None:
        return None
    keys: MemberKeys = {}
    stages: list[Stage] = []
    guards: list[Formula] = []
    for entry in entries:
        was, sort = sort, entry.sort or sort
        if was != sort and not (was in _FIGURES and sort in _FIGURES):
            message = f'"{entry.name}" is already {a(was)}, so it cannot be {a(sort)}'
            raise refusal(message, entry.location, _declared(entries[0]), on_key=True)
        if was != sort:
            keys.pop("when", None)
        if was != sort or "when" in entry.keys:
            keys.pop("narrowed", None)
        if "body" in entry.keys and not entry.action.applies_last:
            keys.pop("optional", None)
        if "label" in entry.keys:
            keys.pop("sheet_label", None)
        keys |= entry.keys
        guards += [entry.keys["guard"]] if "guard" in entry.keys else []
        declared = _type(entry, sort, keys, stages)
        if stages and was == sort and "body" not in entry.keys and not entry.keys.get("optional"):
            stages[-1] = stages[-1]._replace(type=declared)
        else:
            is_input = sort == "input" and not entry.action.applies_last
            stages.append(Stage(entry, entry.keys.get("body"), declared, is_input))
    conditions = (*guards, *filter(None, (keys.get("when"), keys.get("narrowed"))))
    defaults = tuple(stage.formula for stage in stages if stage.is_input and stage.formula)
    return Member(
        entries[0].name,
        sort,
        stages[-1].type,
        tuple(stages),
        entries,
        keys,
        conditions,
        defaults,
        _input_stage(stages),
        Naming(
            keys.get("label") or titled(entries[0].name),
            keys.get("aliases", ()),
            # What a GM has put on the sheet is no longer mere working.
            keys.get("working", False) and not (keys.get("headline") or "sheet" in keys),
            "label" in keys,
        ),
    )


def _input_stage(stages: list[Stage]) -> int | None:
    for number in reversed(range(len(stages))):
        if stages[number].is_input:
            return number
        if stages[number].entry.action.defines:
            break
    return None


def _declared(entry: Entry) -> str:
    return FileNote(f'"{entry.name}" is declared at {entry.location}')


def _type(entry: Entry, sort: Sort, keys: MemberKeys, stages: list[Stage]) -> Type:
    if sort == "check":
        return YES_NO
    if sort == "part":
        if "kind" not in keys:
            raise refusal('an automatic part needs a "kind"', entry.location, on_key=True)
        return Type("part", kinds=frozenset([keys["kind"]]))
    declared: Type | None = entry.keys.get("type")
    if not stages:
        return declared or _inferred_type(entry.keys.get("body"))
    before = stages[-1].type
    # A child cannot change the type, since its parent's formulas were checked against that.
    is_same = not declared or (
        declared.agrees_with(before) and before.table in ("", declared.table)
    )
    if entry.action.defines and not is_same:
        message = f'"{entry.name}" is inherited as {before.describe()}, and must stay the same'
        raise refusal(message, entry.location, _declared(stages[0].entry), on_key=True)
    return declared or before


def _inferred_type(formula: Formula | None) -> Type:
    if formula is None:
        return NUMBER
    from wainwright.rules.assembly.type_inference import inferred_type

    return inferred_type(formula)
