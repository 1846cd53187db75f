"""The rules that a ruleset leaves standing."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from wainwright.rules.assembly.draft import Draft
from wainwright.rules.assembly.edits import Touch, apply_edits
from wainwright.rules.assembly.hierarchy import Hierarchy
from wainwright.rules.assembly.inheritance import Kind, complete_kinds
from wainwright.rules.assembly.members import Member
from wainwright.rules.assembly.newcomers import names_yielded
from wainwright.rules.checking.terms import Checked
from wainwright.rules.definitions.catalogs import Catalog, Section, Table
from wainwright.rules.definitions.records import Formula, State
from wainwright.rules.definitions.ruleset import Ruleset
from wainwright.rules.definitions.types import Type
from wainwright.rules.sources.problems import Problem
from wainwright.rules.sources.readings import doubtful_readings


@dataclass(eq=False)
class Rulebook:
    ruleset: Ruleset
    kinds: Mapping[str, Kind]
    tables: Mapping[str, Table]
    sections: Mapping[str, Section]
    states: Mapping[str, State]
    hierarchy: Hierarchy
    touches: Mapping[str, list[Touch]]  # by amendment
    problems: tuple[Problem, ...]
    yielded: Mapping[str, str]  # what the shipped catalogs call members whose names are taken
    _checked: dict[tuple[Any, ...], Checked] = field(default_factory=dict)

    def check(
        self,
        formula: Formula,
        wanted: Type | None,
        subject: Member | str = "",
        previous: Type | None = None,
        inherited: Type | None = None,
        as_series: bool = False,
    ) -> Checked:
        """A formula with its names resolved and its units checked. Raises InputError."""
        key = (formula, wanted, previous, inherited)
        if key not in self._checked:
            from wainwright.rules.checking.checker import check_formula

            place = Type("part", kinds=frozenset([formula.kind])) if formula.kind else None
            self._checked[key] = check_formula(
                self, formula, place, wanted, subject, previous, inherited, as_series
            )
        return self._checked[key]

    def check_stage(self, member: Member, number: int) -> Checked | None:
        stage = member.stages[number]
        if stage.formula is None:
            return None
        inherited = member.inherited_stage(number)
        return self.check(
            stage.formula,
            stage.type,
            member,
            member.stages[number - 1].type if number else None,
            None if inherited is None else member.stages[inherited].type,
        )

    def stages_in_use(self, member: Member) -> dict[int, Checked | None]:
        """The last stage, and each that a "previous" or an "inherited" leads back to."""
        found: dict[int, Checked | None] = {}
        waiting = [len(member.stages) - 1]
        for number in waiting:
            if number not in found:
                checked = found[number] = self.check_stage(member, number)
                waiting += (
                    [member.earlier_stage(w, number) for w in checked.earlier] if checked else []
                )
        return found

    def check_cell(self, table: Table, column: str, formula: Formula, is_first: bool) -> Checked:
        wanted = table.columns[column].type
        return self.check(formula, wanted, f"{table.name}.{column}", None if is_first else wanted)

    def joins(self) -> set[tuple[str, str, int]]:
        """Of the formulas checked so far."""
        return {join for checked in self._checked.values() for join in checked.joins}

    def readings(self) -> list[Problem]:
        """How each unit in doubt was read: in declarations, and the formulas checked so far."""
        found = [each for checked in self._checked.values() for each in checked.readings]
        for kind in self.kinds.values():
            for entry in (entry for block in kind.blocks for entry in block.entries):
                if "type" in entry.keys:
                    found += doubtful_readings(entry.keys["type"].unit, entry.location.at("unit"))
        for table in self.tables.values():
            for column in table.columns.values():
                found += doubtful_readings(column.type.unit, column.location)
            for key in table.all_keys:
                found += doubtful_readings(key.unit, table.location.at("by"))
        return list(dict.fromkeys(found))

    def choices(self, declared: Type) -> tuple[str, ...]:
        table = self.tables.get(declared.table)
        return tuple(table.names()) if table else declared.choices

    def changed_names(self, other: "Rulebook") -> set[str]:
        """Names that mean something else to a formula in `other`."""
        changed = self.kinds.keys() ^ other.kinds.keys()
        for name in self.tables.keys() | other.tables.keys():
            if self.tables.get(name) != other.tables.get(name):
                changed.add(name)
        for name in self.kinds.keys() & other.kinds.keys():
            ours, theirs = self.kinds[name].members, other.kinds[name].members
            if ours != theirs:
                changed |= ours.keys() ^ theirs.keys()
                changed.update(
                    member.name
                    for member in ours.values()
                    if (twin := theirs.get(member.name, member)) is not member
                    and twin.signature != member.signature
                )
        return changed

    def reuse_checks(self, other: "Rulebook", changed: set[str]) -> None:
        """Not for a book that is yet to be checked whole: new kinds could make a formula wrong."""
        kept = {key: c for key, c in other._checked.items() if changed.isdisjoint(c.uses)}
        self._checked = kept | self._checked


def assemble(ruleset: Ruleset, with_removals: bool = True) -> Rulebook:
    """Lay down each catalog's definitions, then its amendments. Formulas are checked on demand."""
    yielded = names_yielded(ruleset.catalogs)
    draft = Draft(always_overridden=ruleset.always_overridden, yielded=yielded)
    touches: dict[str, list[Touch]] = {}
    for catalog in ruleset.catalogs:
        _lay_down(catalog, ruleset, with_removals, draft, touches)
    kinds = complete_kinds(draft)
    return Rulebook(
        ruleset,
        kinds,
        draft.tables,
        draft.sections,
        draft.states,
        Hierarchy(kinds),
        touches,
        tuple(draft.problems),
        yielded,
    )


def _lay_down(
    catalog: Catalog,
    ruleset: Ruleset,
    with_removals: bool,
    draft: Draft,
    touches: dict[str, list[Touch]],
) -> None:
    draft.define(catalog.definitions)
    for amendment in catalog.amendments:
        if amendment.id in ruleset.on:
            draft.define(amendment.adds)
            touches[amendment.id] = apply_edits(draft, amendment.edits, with_removals)
        elif amendment.id in ruleset.kept:
            draft.define(amendment.adds, with_checks=False)
