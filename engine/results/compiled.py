"""A design and its rules, compiled: all that is needed to work it out and print its sheet."""

from typing import NamedTuple

from wainwright.engine.results.slots import CheckSlot, Parameter, SectionLayout, Slot
from wainwright.engine.running.program import Program
from wainwright.rules.definitions.records import State
from wainwright.rules.sources.locations import Location
from wainwright.rules.sources.names import normalized, suggest
from wainwright.rules.sources.problems import Problem, refusal


class Compiled(NamedTuple):
    name: str
    kind: str
    rules: tuple[str, ...]
    program: Program
    slots: list[Slot]  # in the order of the program's values
    positions: dict[str, int]  # by key, in the order of the design
    parameters: dict[str, Parameter]  # by path
    part_labels: dict[str, str]
    part_locations: dict[str, Location]
    checks: list[CheckSlot]
    sections: list[SectionLayout]
    notes: list[str]
    states: tuple[State, ...]
    notices: list[Problem]

    def slot(self, key: str) -> Slot:
        return self.slots[self.positions[key]]

    def number(self, key: str) -> int:
        """Of its node."""
        return self.program.numbers[self.positions[key]]

    def source_path(self, key: str) -> str:
        """The path to audit for a figure on the sheet; empty if it has none."""
        return "" if not key or ":" in key else self.slot(key).stands_for or key

    def paths(self) -> list[str]:
        return [key for key, position in self.positions.items() if self.slots[position].is_shown]

    def headlines(self) -> list[str]:
        """The values marked so; or if none is, all those of the top part."""
        slots = [slot for at in self.positions.values() if (slot := self.slots[at]).is_shown]
        marked = [slot.key for slot in slots if slot.headline]
        return marked or [
            slot.key for slot in slots if slot.role == "value" and "." not in slot.key
        ]

    def path_named(self, typed: str, location: Location | None = None) -> str:
        """The path of a value or check, from however it was typed."""
        if typed in self.positions and ":" not in typed:
            return typed
        known = [key for key in self.positions if ":" not in key]
        spelling = ".".join(map(normalized, typed.split(".")))
        if matches := [key for key in known if key.lower() == spelling]:
            return matches[0]
        lines = [line for section in self.sections for line in section.lines]
        labelled = [
            self.source_path(line.key) for line in lines if normalized(line.label.text) == spelling
        ]
        within = labelled or [key for key in known if key.lower().endswith(f".{spelling}")]
        if spelling in self.part_labels:
            within = [
                key
                for key in known
                if key.rpartition(".")[0] == spelling and self.slot(key).is_shown
            ]
        fix = (
            f"did you mean {' or '.join(within[:4])}?"
            if within
            else suggest(typed, known, or_list=False)
        )
        advice = "wain build DESIGN --all lists every path"
        if "." in spelling and spelling.partition(".")[0] not in self.part_labels:
            advice = f"if it is the address of a rule, try wain show {typed}"
        at = location or Location.typed("PATH", typed)
        raise refusal(f'this design has no value "{typed}"', at, fix, advice)
