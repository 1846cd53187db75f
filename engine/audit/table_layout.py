"""A catalog's table, laid out as a book would have it, with every cell printed."""

from typing import Any, NamedTuple

from wainwright.engine.audit.history import cell_history
from wainwright.engine.binding.emitter import cell_values
from wainwright.engine.results.result import format_value
from wainwright.engine.results.slots import Slot
from wainwright.rules.browsing.tables import (
    column_heading,
    columns_in_order,
    is_a_level,
    key_text,
    rows_in_order,
)
from wainwright.rules.browsing.titles import citation
from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.definitions.catalogs import Table
from wainwright.rules.definitions.gaps import ABSENT
from wainwright.rules.sources.problems import InputError
from wainwright.units.printing import in_metric
from wainwright.units.reading import read_figure
from wainwright.units.unit import Unit, UnitError

_CELL_DIGITS = 9


class TableCell(NamedTuple):
    address: str
    text: str
    amendment: str  # the last to give it a figure
    change: str  # what it was before that, and whose word each is


class TableRow(NamedTuple):
    name: str
    keys: list[str]  # blank where they repeat the row above
    cells: list[TableCell]


class TableLayout(NamedTuple):
    unit: str  # of every cell, in a grid
    key_headings: list[str]
    headings: list[str]
    rows: list[TableRow]


def laid_out(book: Rulebook, table: Table, metric: bool = False, start: str = "") -> TableLayout:
    """The table with its headings, keys and cells; with `start`, only the rows that start so."""
    columns = columns_in_order(table)
    units = {name: table.columns[name].type.unit for name in columns}
    units = {name: in_metric(unit) if metric else unit for name, unit in units.items()}
    headings = [column_heading(table, name, metric) for name in columns]
    if not table.across:
        headings = [
            f"{heading} ({unit.text})" if unit.text else heading
            for heading, unit in zip(headings, units.values(), strict=True)
        ]
    elif table.across.label and not is_a_level(table.across):
        headings[0] = f"{table.across.label}: {headings[0]}"
    above: tuple[str | float, ...] = ()
    rows, cells = [], _CellPrinter(book, table, units)
    for name in rows_in_order(table):
        if start and not f"{name}.".startswith(f"{start}."):
            continue
        keys = table.rows[name].keys
        texts = [
            "" if keys[: i + 1] == above[: i + 1] else key_text(table, key, keys[i], metric)
            for i, key in enumerate(table.keys)
        ]
        rows.append(TableRow(name, texts, [cells.at(name, column) for column in columns]))
        above = keys
    grid_unit = units[columns[0]].text if table.across else ""
    return TableLayout(grid_unit, [key.label for key in table.keys], headings, rows)


class _CellPrinter:
    def __init__(self, book: Rulebook, table: Table, units: dict[str, Unit]) -> None:
        self._book, self._table, self._units = book, table, units
        self._values = cell_values(book)

    def at(self, row: str, column: str) -> TableCell:
        history = cell_history(self._table, row, column)
        try:
            texts = [
                self._text(value, column, history[-1].text)
                for value in self._values.versions(self._table.name, row, column)
            ]
        except InputError:  # it fails only if some design reads it
            texts = [version.text for version in history]
        last = history[-1]
        change = (
            f"was {texts[0]}; changed by {citation(self._book, last.origin)}" if history[1:] else ""
        )
        return TableCell(last.address, texts[-1], last.origin.amendment, change)

    def _text(self, value: Any, column: str, written: str) -> str:
        unit = self._units[column]
        declared = self._book.as_printed(self._table.columns[column].type)
        is_converted = unit != declared.unit or self._is_in_another_unit(written, unit)
        digits = 0 if is_converted else _CELL_DIGITS
        bare = declared._replace(unit=unit._replace(text=""))
        return (
            "-" if value is ABSENT else format_value(value, Slot("", "value", bare), digits=digits)
        )

    def _is_in_another_unit(self, written: str, unit: Unit) -> bool:
        try:
            figure = read_figure(written, self._book.ruleset.units)
        except UnitError:
            return False
        return bool(figure and figure.unit.text and figure.unit != unit)
