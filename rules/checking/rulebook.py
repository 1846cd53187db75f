"""Assembled rules, whose formulas are checked as they are wanted."""

import pickle
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeAlias, TypeVar

from wainwright.rules.assembly.assembled import Assembly
from wainwright.rules.assembly.members import Member
from wainwright.rules.cache.memory import SMALL, memoized
from wainwright.rules.cache.packing import packed
from wainwright.rules.checking.terms import PAST, Checked
from wainwright.rules.definitions.catalogs import Table
from wainwright.rules.definitions.records import Formula
from wainwright.rules.definitions.ruleset import Ruleset
from wainwright.rules.definitions.types import Type
from wainwright.rules.sources.problems import Problem

# The kind or table that a formula is in; then all else that its check depends on, but for names.
CheckKey: TypeAlias = tuple[Any, ...]
Key = TypeVar("Key")
Value = TypeVar("Value")


class PackedChecks(NamedTuple):
    """The checked formulas of one kind or table, packed until they are wanted."""

    uses: frozenset[str]
    packed: bytes


class Rulebook(Assembly):
    """An assembly that checks its formulas on demand, and remembers the results."""

    def __init__(
        self, ruleset: Ruleset, with_removals: bool = True, near: Assembly | None = None
    ) -> None:
        super().__init__(ruleset, with_removals, near)
        self.unit_warnings: list[Problem] = []  # of the formulas checked so far
        self.own_checks: dict[CheckKey, Checked] = {}  # those that it learned from no other
        self._checked: dict[CheckKey, Checked] = {}
        self._packed_checks: dict[str, PackedChecks] = {}
        # The names that meant something else when the checks were packed.
        self._stale: frozenset[str] = frozenset()
        self._memos: dict[tuple[object, object], Any] = {}

    def memoized(self, function: Callable[["Rulebook", Key], Value], key: Key) -> Value:
        """`function` of this rulebook and `key`. The memo lasts as long as the rulebook does."""
        value: Value | None = self._memos.get((function, key))
        if value is None:
            value = self._memos[function, key] = function(self, key)
        return value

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
        if isinstance(subject, str):
            owner, whose = formula.kind or subject.partition(".")[0], (subject,)
        else:
            owner, whose = formula.kind, (subject.name, formula in subject.defaults)  # type: ignore[assignment]
        renames = bool(self.collisions) and formula.location.source.is_shipped
        key: CheckKey = (
            owner,
            formula.text,
            formula.is_template,
            whose,
            wanted,
            previous,
            inherited,
            as_series,
            renames,
        )
        if (checked := self._checked.get(key) or self._unpacked(owner, key)) is None:
            if (checked := self.own_checks.get(key)) is None:
                from wainwright.rules.checking.checker import check_formula

                place = Type("part", kinds=frozenset([formula.kind])) if formula.kind else None
                checked = check_formula(
                    self, formula, place, wanted, subject, previous, inherited, as_series
                )
                if PAST in checked.uses:  # the same words mean something else in another amendment
                    key = (*key, formula.location)
                self.own_checks[key] = checked
            self._checked[key] = checked
        if checked.unit_warnings:
            self.unit_warnings += [
                unit_warning._replace(location=formula.location)
                for unit_warning in checked.unit_warnings
            ]
        return checked

    def check_stage(self, member: Member, number: int) -> Checked | None:
        stage = member.stages[number]
        if stage.formula is None:
            return None
        inherited = member.inherited_stage(number) if number else None
        return self.check(
            stage.formula,
            stage.type,
            member,
            member.stages[number - 1].type if number else None,
            None if inherited is None else member.stages[inherited].type,
        )

    def stages_in_use(self, member: Member) -> dict[int, Checked | None]:
        """The last stage, and each that a "previous" or an "inherited" leads back to."""
        stages: dict[int, Checked | None] = {}
        waiting = [len(member.stages) - 1]
        for number in waiting:
            if number not in stages:
                checked = stages[number] = self.check_stage(member, number)
                if checked:
                    waiting += [member.earlier_stage(word, number) for word in checked.earlier]
        return stages

    def check_cell(self, table: Table, column: str, formula: Formula, is_first: bool) -> Checked:
        wanted = table.columns[column].type
        return self.check(formula, wanted, f"{table.name}.{column}", None if is_first else wanted)

    def joins(self) -> set[tuple[str, str, int]]:
        """Each (table, other table, key) where a choice from one looks up the other, so far."""
        packed = (
            checked
            for pack in self._packed_checks.values()
            for checked in _loaded(pack.packed).values()
        )
        checks = [
            *self._checked.values(),
            *(checked for checked in packed if self._stale.isdisjoint(checked.uses)),
        ]
        return {join for checked in checks for join in checked.joins}

    def owners_using(self, names: frozenset[str]) -> set[str]:
        """The kinds and tables with a checked formula that depends on one of these names."""
        packed = {
            owner for owner, pack in self._packed_checks.items() if not names.isdisjoint(pack.uses)
        }
        return packed | {
            key[0] for key, checked in self._checked.items() if not names.isdisjoint(checked.uses)
        }

    def learn_from(self, other: "Rulebook", changed: frozenset[str]) -> None:
        """Take over the checks that depend on none of the `changed` names."""
        if self._checked or self._packed_checks:
            return
        self._checked = dict(other._checked)  # a copy hashes no key again
        for key, checked in other._checked.items() if changed else ():
            if not changed.isdisjoint(checked.uses):
                del self._checked[key]
        self._packed_checks, self._stale = other._packed_checks, other._stale | changed

    def packed(self) -> dict[str, PackedChecks]:
        owners: dict[str, dict[CheckKey, Checked]] = {}
        for key, checked in self._checked.items():
            owners.setdefault(key[0], {})[key] = checked
        return {
            owner: PackedChecks(
                frozenset().union(*(checked.uses for checked in checks.values())), packed(checks)
            )
            for owner, checks in owners.items()
        }

    def take_packed(self, packed_checks: Mapping[str, PackedChecks]) -> None:
        """Take checks that were packed from these very rules."""
        self._packed_checks, self._stale = dict(packed_checks), frozenset()

    def _unpacked(self, owner: str, key: CheckKey) -> Checked | None:
        pack = self._packed_checks.get(owner)
        checked: Checked | None = _loaded(pack.packed).get(key) if pack else None
        return checked if checked and self._stale.isdisjoint(checked.uses) else None


_loaded = memoized(lambda data: SMALL + len(data) // 200)(pickle.loads)
