"""The kinds, tables and sections that a ruleset leaves standing. No formula is checked here."""

import functools
import itertools
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Self
from weakref import WeakKeyDictionary

from wainwright.rules.assembly.differences import UNITS, Difference, kinds_compared, table_outline
from wainwright.rules.assembly.edits import Touch
from wainwright.rules.assembly.hierarchy import Hierarchy
from wainwright.rules.assembly.kinds import Kind
from wainwright.rules.assembly.layers import stack_of
from wainwright.rules.assembly.members import Member
from wainwright.rules.assembly.merging import MergeOptions, MergeResult, all_faults, merge
from wainwright.rules.definitions.catalogs import NamedFormula, Section, Table
from wainwright.rules.definitions.records import State
from wainwright.rules.definitions.ruleset import Ruleset
from wainwright.rules.definitions.types import Type
from wainwright.rules.sources.locations import Location
from wainwright.rules.sources.names import qualified
from wainwright.rules.sources.problems import Problem


class Assembly:
    """The kinds, tables, sections and states that result from one ruleset."""

    def __init__(
        self, ruleset: Ruleset, with_removals: bool = True, near: "Assembly | None" = None
    ) -> None:
        """A similar assembly, given as `near`, makes this quicker and changes no result."""
        self.ruleset = ruleset
        # The names that the shipped catalogs have left to others.
        self.collisions = frozenset[str]().union(
            *(catalog.collisions for catalog in ruleset.catalogs)
        )
        stack = stack_of(ruleset.catalogs)
        options = MergeOptions(ruleset.always_overridden, with_removals)
        self._merge_result: MergeResult = merge(
            stack, stack.active(ruleset), options, near._merge_result if near else None
        )
        self._merged = self._merge_result.owners
        self._differences: WeakKeyDictionary[Assembly, Difference] = WeakKeyDictionary()
        self._befores: dict[str, Self] = {}
        owners = self._merged.values()
        self.kinds: Mapping[str, Kind] = {
            name: kind for owner in owners for name, kind in owner.kinds.items()
        }
        self.tables: Mapping[str, Table] = {
            name: table for owner in owners for name, table in owner.tables.items()
        }

    @functools.cached_property
    def sections(self) -> Mapping[str, Section]:
        return {
            name: section
            for owner in self._merged.values()
            for name, section in owner.sections.items()
        }

    @functools.cached_property
    def states(self) -> Mapping[str, State]:
        return {
            name: state for owner in self._merged.values() for name, state in owner.states.items()
        }

    @functools.cached_property
    def hierarchy(self) -> Hierarchy:
        return Hierarchy(self.kinds)

    @functools.cached_property
    def touches(self) -> Mapping[str, list[Touch]]:
        """What each amendment's edits reached, by the amendment's id, in order."""
        by_layer = {
            layer: touches
            for owner in self._merged.values()
            for layer, touches in owner.touches.items()
        }
        by_amendment: dict[str, list[Touch]] = {
            name: [] for name in self.ruleset.in_order(self.ruleset.on)
        }
        for layer in sorted(by_layer, key=self._merge_result.stack.position.__getitem__):
            by_amendment[layer.amendment] += by_layer[layer]
        return by_amendment

    def before(self, amendment: str) -> Self:
        """The rules as they stood when `amendment` came to be applied."""
        if amendment not in self._befores:
            since = itertools.dropwhile(amendment.__ne__, self.ruleset.amendments)
            earlier = replace(self.ruleset, on=self.ruleset.on.difference(since))
            self._befores[amendment] = type(self)(
                earlier, self._merge_result.options.with_removals, self
            )
        return self._befores[amendment]

    def problems(self, kinds: Iterable[str]) -> list[Problem]:
        """The faults in how definitions and amendments fit together, and in `kinds`' members."""
        within = (self.kinds[name].faults for name in kinds if name in self.kinds)
        return [*self._merge_problems, *(fault for faults in within for fault in faults)]

    @functools.cached_property
    def _merge_problems(self) -> list[Problem]:
        if all(owner.is_sound for owner in self._merged.values()):
            return []
        stack, active, options, _ = self._merge_result
        return all_faults(stack, active, options)

    def named_formula(self, name: str, asked_at: Location) -> NamedFormula | None:
        """The last named formula called `name`. A shipped catalog sees only shipped ones."""
        catalogs = (
            catalog for catalog in reversed(self.ruleset.catalogs) if name in catalog.formulas
        )
        visible = (
            catalog
            for catalog in catalogs
            if catalog.location.source.is_shipped or not asked_at.source.is_shipped
        )
        return next((catalog.formulas[name] for catalog in visible), None)

    @functools.cached_property
    def _named_formulas(self) -> set[tuple[str, tuple[NamedFormula, ...]]]:
        """Each name with all its formulas, in order, since the last wins."""
        by_name: dict[str, tuple[NamedFormula, ...]] = {}
        for catalog in self.ruleset.catalogs:
            for name, formula in catalog.formulas.items():
                by_name[name] = (*by_name.get(name, ()), formula)
        return set(by_name.items())

    def choices(self, declared: Type) -> tuple[str, ...]:
        table = self.tables.get(declared.table)
        return tuple(table.names()) if table else declared.choices

    def as_printed(self, declared: Type, member: Member | None = None) -> Type:
        """`declared`, with the labels of its choices and the digits that `member` is shown to."""
        keys = member.keys if member else {}
        table = self.tables.get(declared.table)
        labels = {**(table.labels if table else {}), **keys.get("labels", {})}
        if not labels and "digits" not in keys:
            return declared
        return declared._replace(labels=tuple(labels.items()), digits=keys.get("digits", 0))

    def listed_choices(self, declared: Type, member: Member | None = None) -> dict[str, str]:
        """Each choice as a list offers it: its label, with what any initials stand for."""
        printed, table = self.as_printed(declared, member), self.tables.get(declared.table)
        meanings = table.meanings_by_row() if table else {}
        return {
            choice: printed.label_of(choice)
            + (f" ({meanings[choice]})" if choice in meanings else "")
            for choice in self.choices(declared)
        }

    def difference(self, other: "Assembly") -> Difference:
        if other not in self._differences:
            self._differences[other] = self._difference(other)
        return self._differences[other]

    def _difference(self, other: "Assembly") -> Difference:
        kinds, tables = set[str](), set[str]()
        for _, owner in self._merged.items() ^ other._merged.items():
            kinds.update(owner.kinds)
            tables.update(owner.tables)
        meanings, moves_parts = kinds_compared(kinds, self.kinds, other.kinds)
        meanings |= {
            name
            for name in tables
            if table_outline(self.tables.get(name)) != table_outline(other.tables.get(name))
        }
        for name in self.collisions ^ other.collisions:
            meanings |= {name, *(qualified(kind, name) for kind in self.kinds)}
        if self.ruleset.catalogs != other.ruleset.catalogs:
            ours, theirs = self._named_formulas, other._named_formulas
            meanings |= {name for name, _ in ours ^ theirs}
            meanings |= {UNITS} if self.ruleset.units != other.ruleset.units else set()
        return Difference(frozenset(meanings), frozenset(tables), frozenset(kinds), moves_parts)
