"""The values of table cells. They depend on no design, so they are worked out once, here."""

import math
from collections.abc import Callable
from typing import Any

from wainwright.engine.running.lookup import Lookup, TableLabels
from wainwright.rules.browsing.tables import cell_title, column_heading
from wainwright.rules.checking import terms
from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.definitions.cells import cell_content
from wainwright.rules.definitions.gaps import ABSENT, Failure, Missing, Unknown
from wainwright.rules.definitions.records import Formula
from wainwright.rules.sources.problems import refusal

_LONGEST_CHAIN = 30


class Tables:
    """The values and look-ups of a rulebook's tables, each computed when it is first wanted."""

    def __init__(
        self,
        book: Rulebook,
        evaluate: Callable[[terms.Term, Any], Any],
        before: "Callable[[str], Tables]",
    ) -> None:
        """`evaluate` gives the value of a term, given that of `previous`.

        `before` gives the tables as they were before an amendment.
        """
        self._book = book
        self._before = before
        self._evaluate = evaluate
        self._lookups: dict[tuple[str, str], Lookup] = {}
        self._values: dict[tuple[str, str, str], Any] = {}
        self.uses: dict[str, set[str]] = {}  # for each table, what its cells so far have named
        self._in_progress: list[
            tuple[str, str, str]
        ] = []  # the cells being evaluated, outermost first

    def reuse(self, other: "Tables", changed: set[str]) -> None:
        """Take over the look-ups of `other`, but for those of the tables that have `changed`."""
        self._lookups |= {
            key: lookup for key, lookup in other._lookups.items() if key[0] not in changed
        }
        self.uses |= {name: set(used) for name, used in other.uses.items() if name not in changed}

    def with_users(self, changed: set[str]) -> set[str]:
        """The `changed` names, and each table whose cells depend on one, however indirectly."""
        affected = set(changed)
        while more := {name for name, used in self.uses.items() if used & affected} - affected:
            affected |= more
        return affected

    def index(self, name: str, column: str) -> Lookup:
        """A look-up that can find cells, though its values may not be worked out yet."""
        if (name, column) not in self._lookups:
            table = self._book.tables[name]
            cells: dict[tuple[Any, ...], tuple[str, str]] = {}
            for label, row in table.rows.items():
                if column:
                    cells[row.keys] = label, column
                else:
                    for heading, grid_column in table.columns.items():
                        cells[(*row.keys, grid_column.key)] = label, heading
            keys = table.keys if column else table.all_keys
            heading = column and column_heading(table, column)
            labels = TableLabels(table.label, heading, table.labels, table.origin.reference)
            self._lookups[name, column] = Lookup(name, keys, cells, labels)
        return self._lookups[name, column]

    def lookup(self, name: str, column: str) -> Lookup:
        """A look-up with its values, for one column; or for the whole grid if `column` is ""."""
        lookup = self.index(name, column)
        lookup.values = lookup.values or [self.cell(name, *cell) for cell in lookup.cells]
        return lookup

    def cell(self, *address: str) -> Any:
        """The value of a cell, by its table, row and column. A dash is ABSENT."""
        name, row, column = address
        key = name, row, column
        if key not in self._values:
            if key in self._in_progress or len(self._in_progress) > _LONGEST_CHAIN:
                location = self._book.tables[name].rows[row].cells[column][-1].location
                message = f"cells use each other in a circle, or more than {_LONGEST_CHAIN} deep"
                raise refusal(message, location)
            self._in_progress.append(key)
            try:
                self._values[key] = self.versions(name, row, column)[-1]
            finally:
                self._in_progress.pop()
        return self._values[key]

    def versions(self, name: str, row: str, column: str) -> list[Any]:
        """The value of each version of a cell, oldest first."""
        table = self._book.tables[name]
        address = f"{name}.{row}.{column}"
        values: list[Any] = []
        cells, follows_others = table.rows[row].cells[column], False
        for number, cell in enumerate(cells):
            amendment = cell.origin.amendment
            is_first_of_rule = number and cells[number - 1].origin.amendment != amendment
            if cell.is_one_of_many and follows_others and is_first_of_rule:
                # Or a row made from others would be changed twice: itself, and through them.
                values[-1] = self._before(amendment).cell(name, row, column)
                self.uses[name].add(terms.PAST)
            value: Any = cell_content(cell, table.columns[column].type)
            if isinstance(value, Formula):
                checked = self._book.check_cell(table, column, value, is_first=not values)
                self.uses.setdefault(name, set()).update(checked.uses)
                term, follows_others = checked.term, follows_others or name in checked.uses
                if isinstance(term, terms.UnknownValue):
                    title = cell_title(table, row, column) if table.keys[0].label else ""
                    reason = term.reason or cell.origin.note
                    value = Unknown(address, reason, cell.location, title=title)
                else:
                    value = self._evaluate(term, values[-1] if values else None)
            if isinstance(value, Missing) and cell.is_one_of_many:
                value = None
            if isinstance(value, Failure) or (
                isinstance(value, float) and not math.isfinite(value)
            ):
                cause = value.cause if isinstance(value, Failure) else "is too large a number"
                raise refusal(f'"{address}" {cause}', cell.location)
            values.append(ABSENT if value is None else value)
        return values
