"""Rules that check, but may not do what is meant: too little, too much, or nothing at all."""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

from wainwright.rules.assembly.kinds import Kind
from wainwright.rules.assembly.members import Member
from wainwright.rules.assembly.shadowed_sets import is_overridden, members_under
from wainwright.rules.assembly.table_edits import is_of_a_limit
from wainwright.rules.checking import terms
from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.definitions.catalogs import Amendment, Cell, Entry, Table
from wainwright.rules.definitions.cells import cell_content
from wainwright.rules.definitions.records import Formula
from wainwright.rules.definitions.types import Type
from wainwright.rules.formula.earlier import looks_back
from wainwright.rules.reading.tables import NO_LIMIT
from wainwright.rules.sources.locations import Location
from wainwright.rules.sources.names import a, listing
from wainwright.rules.sources.problems import Problem


def _entries_of(book: Rulebook, catalog: str) -> Iterator[Entry]:
    """The formulas that a catalog's amendments give to members which are still there."""
    for touch in itertools.chain(*book.touches.values()):
        entry = touch.entry
        is_own_formula = entry and entry.origin.catalog == catalog and "body" in entry.keys
        if entry and is_own_formula and entry.kind in book.kinds:
            yield entry


def _in_use(book: Rulebook, member: Member) -> list[Entry]:
    return [member.stages[number].entry for number in book.stages_in_use(member)]


def without_effect(book: Rulebook, catalog: str) -> list[Problem]:
    """A warning for each of a catalog's rules that can move no figure of any design."""
    problems = [*_idle_formulas(book, catalog), *_idle_cells(book, catalog)]
    problems += [
        _idle(amendment.location, "it has no set, wrap, add or remove")
        for amendment in book.ruleset.amendments.values()
        if amendment.origin.catalog == catalog and _is_empty(amendment)
    ]
    return problems


def _idle(location: Location, cause: str) -> Problem:
    return Problem(f"this rule can have no effect: {cause}", location, on_key=True, level="warning")


def _is_empty(amendment: Amendment) -> bool:
    return not (
        amendment.adds
        or amendment.edits
        or amendment.about
        or amendment.needs
        or amendment.excludes
        or amendment.settles
        or amendment.gives_way
    )


def _idle_formulas(book: Rulebook, catalog: str) -> Iterator[Problem]:
    for entry in _entries_of(book, catalog):
        members = [member for _, member in members_under(book, entry.kind, entry.name)]
        if not members:
            yield _idle(entry.location, f'no kind of part has "{entry.address}"')
        elif entry.action.applies_last and members[0].type.sort == "part":
            yield _idle(entry.location, "an input that names a part can only be given a default")
        elif not any(entry in _in_use(book, member) for member in members):
            last = _in_use(book, members[0])[-1]
            cause = f"{last.origin.amendment or last.address} replaces it, at {last.location}"
            if not _looks_back(book, last.origin.amendment):
                yield _idle(entry.location, cause)


def _idle_cells(book: Rulebook, catalog: str) -> Iterator[Problem]:
    """A warning for each replaced cell. A formula for many must be replaced in all of them."""
    replacers: dict[Location, list[Cell | None]] = {}
    for table in book.tables.values():
        for row, (name, column) in itertools.product(table.rows.values(), table.columns.items()):
            cells = row.cells[name]
            for number in (n for n in range(1, len(cells)) if cells[n].origin.catalog == catalog):
                later = (
                    cell for cell in cells[number + 1 :] if not _builds_on(book, cell, column.type)
                )
                replacers.setdefault(cells[number].location, []).append(next(later, None))
    for location, successors in replacers.items():
        if all(successors) and (last := successors[-1]):
            yield _idle(location, f"{last.origin.amendment} replaces it, at {last.location}")


def _builds_on(book: Rulebook, cell: Cell, column: Type) -> bool:
    content = cell_content(cell, column)
    is_read = isinstance(content, Formula) and content.mentions("previous")
    return bool(is_read) or _looks_back(book, cell.origin.amendment)


def _looks_back(book: Rulebook, amendment: str) -> bool:
    edits = book.ruleset.amendments[amendment].edits if amendment else ()
    return any(isinstance(edit.value, str) and looks_back(edit.value) for edit in edits)


def bands_crossed(book: Rulebook, catalog: str) -> Iterator[Problem]:
    """A warning for each limit that is moved past a neighbour's, which reorders the rows."""
    ruleset = book.ruleset
    own = (
        amendment
        for amendment in ruleset.amendments.values()
        if amendment.origin.catalog == catalog
    )
    for edit in (
        edit for amendment in own if amendment.id in ruleset.on for edit in amendment.edits
    ):
        table = book.tables.get(edit.words[0])
        if table and is_of_a_limit(table, edit.words[1:]) and not _is_in_order(table):
            message, fix = "this moves a band past its neighbour", "move that one's limit too"
            yield Problem(message, edit.location, (fix,), level="warning")


def _is_in_order(table: Table) -> bool:
    """Whether the bands are still in the order of their names, which are their first limits."""
    runs: dict[object, list[tuple[str, str | float]]] = {}
    for name, row in table.rows.items() if table.keys[-1].mode != "name" else ():
        runs.setdefault(row.keys[:-1], []).append(
            (name.split(".", len(row.keys) - 1)[-1], row.keys[-1])
        )
    if table.across and table.across.mode != "name":
        runs[None] = [(name, column.key) for name, column in table.columns.items()]
    firsts = (
        [
            math.inf if name == NO_LIMIT else float(name)
            for name, _ in sorted(run, key=lambda band: band[1])
        ]
        for run in runs.values()
    )
    return all(first == sorted(first) for first in firsts)


def sets_that_fall_short(book: Rulebook, catalog: str) -> list[Problem]:
    """A note for each `set` in a catalog that does not reach some kinds or some designs."""
    problems = []
    for entry in (entry for entry in _entries_of(book, catalog) if entry.action.overwrites):
        members = dict(members_under(book, entry.kind, entry.name))
        fix = "to change theirs too, write wrap in place of set"
        if overriding := [kind for kind, member in members.items() if is_overridden(entry, member)]:
            names = listing(overriding)
            message = f'this does not reach kinds with a "{entry.name}" of their own: {names}'
        elif entry.sort is None and any(member.sort == "input" for member in members.values()):
            message = (
                f'this is only a default, so it does not reach designs that give "{entry.name}"'
            )
        else:
            continue
        problems.append(Problem(message, entry.location, (fix,), on_key=True, level="note"))
    return problems


class Compounding(NamedTuple):
    """A figure that one rule scales, though it is worked out from one that another scales."""

    kinds: list[str]
    later: Entry
    earlier: Entry
    labels: list[str]  # of those kinds that extend none of the others

    @property
    def amendments(self) -> list[str]:
        return list(dict.fromkeys(entry.origin.amendment for entry in (self.earlier, self.later)))

    def describe(self) -> str:
        whose = listing([a(label) for label in self.labels])
        return (
            f'in {whose}, "{self.later.name}" is worked out from "{self.earlier.name}", '
            f"so it is changed twice, by {' and by '.join(self.amendments)}"
        )

    def as_note(self) -> Problem:
        return Problem(self.describe(), self.later.location, on_key=True, level="note")


def find_compoundings(book: Rulebook) -> list[Compounding]:
    """The compoundings among the rules that are not shipped."""
    kinds_by_pair: dict[tuple[Entry, Entry], list[str]] = {}
    own = (
        catalog.id for catalog in book.ruleset.catalogs if not catalog.location.source.is_shipped
    )
    entries = [
        entry for catalog in own for entry in _entries_of(book, catalog) if _scales(book, entry)
    ]
    for later in entries:
        for name, member in members_under(book, later.kind, later.name):
            kind = book.kinds[name]
            for source in _sources(book, kind, member) if later in _in_use(book, member) else ():
                for earlier in (entry for entry in _in_use(book, source) if entry in entries):
                    kinds_by_pair.setdefault((later, earlier), []).append(name)
    return [
        Compounding(kinds, *pair, _eldest_labels(book, kinds))
        for pair, kinds in kinds_by_pair.items()
    ]


def _eldest_labels(book: Rulebook, names: list[str]) -> list[str]:
    kinds = (book.kinds[name] for name in names)
    return [kind.label for kind in kinds if kind.lineage.intersection(names) == {kind.name}]


def _scales(book: Rulebook, entry: Entry) -> bool:
    """Whether an entry multiplies or divides what was there before."""
    member = book.kinds[entry.kind].members.get(entry.name)
    stages = [n for n, stage in enumerate(member.stages) if stage.entry is entry] if member else []
    checked = book.check_stage(member, stages[0]) if member and stages else None
    return any(
        isinstance(term, terms.Arithmetic)
        and term.operators[0] == "*"
        and any(isinstance(operand, terms.Earlier) for operand in term.operands)
        for term in (terms.within(checked.term) if checked else ())
    )


def _sources(book: Rulebook, kind: Kind, member: Member) -> list[Member]:
    """The figures of its own part that a member is worked out from, at any remove."""
    members = [member]
    for reader in members:
        for checked in filter(None, book.stages_in_use(reader).values()):
            names = sorted(checked.own_reads)
            members += [
                source
                for name in names
                if (source := kind.members.get(name)) and source not in members
            ]
    return [source for source in members[1:] if source.type.sort == "number"]


def missing_rows(book: Rulebook, catalog: str) -> list[Problem]:
    """A warning for each choice that a catalog adds to one table, but not to another read by it."""
    problems = []
    for chosen, other, position in sorted(book.joins()):
        if not book.tables.keys() >= {chosen, other}:
            continue
        table, other_names = book.tables[chosen], book.tables[other].names(position)
        older = {name for name, origin in table.names().items() if origin.catalog != catalog}
        if not older <= other_names.keys():
            continue  # a table that lacks older choices too is meant to be partial
        for name in table.names().keys() - older - other_names.keys():
            row = next(row for row in table.rows.values() if row.keys[0] == name)
            message = f'"{other}" is looked up by this choice too, but has no "{name}"'
            fix = f"add it under add.{other}.rows; wain show {other} gives the columns"
            problems.append(Problem(message, row.location, (fix,), on_key=True, level="warning"))
    return problems
