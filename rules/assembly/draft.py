"""The rules while definitions and amendments are being laid down, one after another."""

from dataclasses import dataclass, field

from wainwright.rules.definitions.catalogs import (
    Addition,
    AmendmentEdit,
    Definitions,
    Entry,
    KindBlock,
    Section,
    Table,
)
from wainwright.rules.definitions.records import State
from wainwright.rules.reading.tables import (
    EVERY,
    with_column,
    with_labels,
    with_meanings,
    with_rows,
)
from wainwright.rules.sources.locations import Location
from wainwright.rules.sources.names import find, suggest
from wainwright.rules.sources.problems import Problem, collecting, refusal


@dataclass
class KindDraft:
    """The blocks that have been laid down for one kind, and its own members' histories."""

    blocks: list[KindBlock] = field(default_factory=list)
    histories: dict[str, tuple[Entry, ...]] = field(default_factory=dict)


@dataclass
class RulesDraft:
    """The mutable state of assembly, with the problems that have been met so far."""

    kinds: dict[str, KindDraft] = field(default_factory=dict)
    tables: dict[str, Table] = field(default_factory=dict)
    sections: dict[str, Section] = field(default_factory=dict)
    states: dict[str, State] = field(default_factory=dict)
    wraps: list[Entry] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    always_overridden: frozenset[AmendmentEdit] = frozenset()

    def copy(self) -> "RulesDraft":
        kinds = {
            name: KindDraft(kind.blocks, dict(kind.histories)) for name, kind in self.kinds.items()
        }
        return RulesDraft(kinds, dict(self.tables), dict(self.sections))

    def define(self, definitions: Definitions, with_checks: bool = True) -> None:
        """Lay down definitions. `with_checks` false leaves out checks added to older kinds."""
        for table in definitions.tables:
            with collecting(self.problems):
                self._claim(table.name, table.location)
                self.tables[table.name] = table
        for block in definitions.kinds:
            with collecting(self.problems):
                self._claim(block.name, block.location)
                self.kinds[block.name] = KindDraft()
                self._extend_kind(block)
        for addition in definitions.additions:
            with collecting(self.problems):
                self._add(addition, with_checks)
        for section in definitions.sections:
            if (first := self.sections.setdefault(section.name, section)) is not section:
                self._twice(f"sheet.{section.name}", section.location, first.location)
        for state in definitions.states:
            if (earlier := self.states.setdefault(state.name, state)) is not state:
                self._twice(f"state.{state.name}", state.location, earlier.location)

    def _twice(self, address: str, location: Location, first: Location) -> None:
        notes = (f"it is defined at {first}", "to change it, use set in an amendment")
        self.problems.append(Problem(f'"{address}" already exists', location, notes, on_key=True))

    def _claim(self, name: str, location: Location) -> None:
        if name in self.kinds or name in self.tables:
            first = self.tables.get(name) or self.kinds[name].blocks[0]
            fix = f"to add to it, write add.{name}; to change it, use set in an amendment"
            raise refusal(
                f'"{name}" already exists',
                location,
                f"it is defined at {first.location}",
                fix,
                on_key=True,
            )

    def owner_named(self, name: str, location: Location) -> str:
        """The kind or table that an address starts with."""
        if name in self.kinds or name in self.tables:
            return name
        owners = [*self.kinds, *self.tables]
        if owner := find(name, owners):
            return owner
        message = f'there is no kind or table "{name}"'
        fix = "a * stands only for a table's rows or columns" if name == EVERY else ""
        raise refusal(message, location, fix or suggest(name, owners), on_key=True)

    def _add(self, addition: Addition, with_checks: bool) -> None:
        block = addition.block
        name = self.owner_named(block.name, block.location)
        if name != block.name:
            raise refusal(f'write it as "{name}"', block.location, on_key=True)
        is_for_a_table = addition.rows or addition.columns or addition.labels or addition.meanings
        if name in self.kinds and not is_for_a_table:
            self._extend_kind(block, with_checks)
        elif name in self.tables and not (block.entries or block.extends or block.holds):
            table = self.tables[name]
            for label, column in addition.columns.items():
                at = block.location.at("columns", label)
                table = with_column(table, label, column, block.origin, at, addition.units)
            at = block.location.at("rows")
            table = with_rows(table, addition.rows, block.origin, at, self.problems)
            at = block.location.at("meanings")
            table = with_meanings(table, addition.meanings, at, self.problems)
            at = block.location.at("labels")
            self.tables[name] = with_labels(table, addition.labels, at, self.problems)
        else:
            message = "a kind takes members, and a table takes rows and columns"
            raise refusal(message, block.location, on_key=True)

    def _extend_kind(self, block: KindBlock, with_checks: bool = True) -> None:
        kind = self.kinds[block.name]
        kind.blocks.append(block)
        for entry in block.entries:
            history = kind.histories.get(entry.name, ())
            if history and not history[-1].action.removes:
                self._twice(entry.address, entry.location, history[0].location)
            elif with_checks or entry.sort != "check":
                kind.histories[entry.name] = (*history, entry)

    def lineage(self, name: str) -> list[KindDraft]:
        """A kind and its ancestors, nearest first."""
        names = [name]
        for ancestor in names:
            names += [
                parent.name
                for block in self.kinds[ancestor].blocks
                for parent in block.extends
                if parent.name in self.kinds and parent.name not in names
            ]
        return [self.kinds[ancestor] for ancestor in names]
