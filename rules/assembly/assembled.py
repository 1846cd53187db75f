"""The kinds, tables and sections that a ruleset leaves standing. No formula is checked here."""

import functools
import itertools
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Self
from weakref import WeakKeyDictionary

from wainwright.rules.assembly.differences import Difference, kinds_compared, table_outline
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
    def __init__(
        self, ruleset: Ruleset, with_removals: bool = True, near: "Assembly | None" = None
    ) -> None:
        """It is quicker to make from one that is `near` it, and no different."""
        self.ruleset = ruleset
        # The names that the shipped catalogs have left to others.
        self.collisions = frozenset[str]().union(
            *(catalog.collisions for catalog in ruleset.catalogs)
        )
        stack = stack_of(ruleset.catalogs)
        terms = MergeOptions(ruleset.always_overridden, with_removals)
        self._merge_result: MergeResult = merge(
            stack, stack.active(ruleset), terms, near._merge_result if near else None
        )
        self._merged = self._merge_result.owners
        self._differences: WeakKeyDictionary[Assembly, Difference] = WeakKeyDictionary()
        self._befores: dict[str, Self] = {}
        owners = self._merged.values()
        self.kinds: Mapping[str, Kind] = {n: k for owner in owners for n, k in owner.kinds.items()}
        self.tables: Mapping[str, Table] = {
            n: t for owner in owners for n, t in owner.tables.items()
        }

    @functools.cached_property
    def sections(self) -> Mapping[str, Section]:
        return {name: s for owner in self._merged.values() for name, s in owner.sections.items()}

    @functools.cached_property
    def states(self) -> Mapping[str, State]:
        return {name: s for owner in self._merged.values() for name, s in owner.states.items()}

    @functools.cached_property
    def hierarchy(self) -> Hierarchy:
        return Hierarchy(self.kinds)

    @functools.cached_property
    def touches(self) -> Mapping[str, list[Touch]]:
        """By amendment, in order."""
        by_layer = {
            k: touches for owner in self._merged.values() for k, touches in owner.touches.items()
        }
        found: dict[str, list[Touch]] = {
            name: [] for name in self.ruleset.in_order(self.ruleset.on)
        }
        for layer in sorted(by_layer, key=self._merge_result.stack.position.__getitem__):
            found[layer.amendment] += by_layer[layer]
        return found

    def before(self, amendment: str) -> Self:
        """The rules as they stood when that amendment came to be applied."""
        if amendment not in self._befores:
            since = itertools.dropwhile(amendment.__ne__, self.ruleset.amendments)
            earlier = replace(self.ruleset, on=self.ruleset.on.difference(since))
            self._befores[amendment] = type(self)(
                earlier, self._merge_result.terms.with_removals, self
            )
        return self._befores[amendment]

    def problems(self, kinds: Iterable[str]) -> list[Problem]:
        """In how the definitions and amendments fit together, and in these kinds' members."""
        within = (self.kinds[name].faults for name in kinds if name in self.kinds)
        return [*self._misfits, *(fault for faults in within for fault in faults)]

    @functools.cached_property
    def _misfits(self) -> list[Problem]:
        if all(owner.is_sound for owner in self._merged.values()):
            return []
        stack, active, terms, _ = self._merge_result
        return all_faults(stack, active, terms)

    def named_formula(self, name: str, asked_at: Location) -> NamedFormula | None:
        """The last of that name. A shipped catalog sees only the shipped ones."""
        catalogs = (
            catalog for catalog in reversed(self.ruleset.catalogs) if name in catalog.formulas
        )
        seen = (
            c for c in catalogs if c.location.source.is_shipped or not asked_at.source.is_shipped
        )
        return next((catalog.formulas[name] for catalog in seen), None)

    @functools.cached_property
    def _named_formulas(self) -> set[tuple[str, tuple[NamedFormula, ...]]]:
        """Each name's, in order, since the last wins."""
        catalogs = self.ruleset.catalogs
        names = {name for catalog in catalogs for name in catalog.formulas}
        return {(n, tuple(c.formulas[n] for c in catalogs if n in c.formulas)) for n in names}

    def choices(self, declared: Type) -> tuple[str, ...]:
        table = self.tables.get(declared.table)
        return tuple(table.names()) if table else declared.choices

    def as_printed(self, declared: Type, member: Member | None = None) -> Type:
        """With the labels of its choices, and the digits that `member` is shown to."""
        keys = member.keys if member else {}
        table = self.tables.get(declared.table)
        labels = {**(table.labels if table else {}), **keys.get("labels", {})}
        if not labels and "digits" not in keys:
            return declared
        return declared._replace(labels=tuple(labels.items()), digits=keys.get("digits", 0))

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
        return Difference(frozenset(meanings), frozenset(tables), frozenset(kinds), moves_parts)
