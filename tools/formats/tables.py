"""A catalog's table, laid out as a book would have it."""

from typing import Any, NamedTuple

from wainwright.engine.audit import cell_history
from wainwright.engine.binding import cell_values
from wainwright.engine.results import Slot, shown
from wainwright.rules.browsing import (
    cell_title,
    citation,
    column_heading,
    columns_in_order,
    is_a_level,
    key_text,
    rows_in_order,
)
from wainwright.rules.checking import Rulebook
from wainwright.rules.definitions import ABSENT, Table
from wainwright.rules.sources import InputError
from wainwright.tools.formats import explanations, tabular
from wainwright.units.printing import in_metric
from wainwright.units.unit import Unit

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
    """With `start`, only the rows whose names start so."""
    columns = columns_in_order(table)
    units = {name: table.columns[name].type.unit for name in columns}
    units = {name: in_metric(unit) if metric else unit for name, unit in units.items()}
    headings = [column_heading(table, name, metric) for name in columns]
    if not table.across:
        headings = [
            f"{h} ({u.text})" if u.text else h
            for h, u in zip(headings, units.values(), strict=True)
        ]
    elif table.across.label and not is_a_level(table.across):
        headings[0] = f"{table.across.label}: {headings[0]}"
    above: tuple[str | float, ...] = ()
    rows, cells = [], _Cells(book, table, units)
    for name in (n for n in rows_in_order(table) if f"{n}.".startswith(start and f"{start}.")):
        own = table.rows[name].keys
        keys = [
            "" if own[: n + 1] == above[: n + 1] else key_text(table, key, own[n], metric)
            for n, key in enumerate(table.keys)
        ]
        rows.append(TableRow(name, keys, [cells.at(name, column) for column in columns]))
        above = own
    unit = units[columns[0]].text if table.across else ""
    return TableLayout(unit, [key.label for key in table.keys], headings, rows)


class _Cells:
    def __init__(self, book: Rulebook, table: Table, units: dict[str, Unit]) -> None:
        self._book, self._table, self._units = book, table, units
        self._values = cell_values(book)

    def at(self, row: str, column: str) -> TableCell:
        history = cell_history(self._table, row, column)
        try:
            texts = [
                self._text(each, column)
                for each in self._values.versions(self._table.name, row, column)
            ]
        except InputError:  # it fails only if some design reads it
            texts = [version.text for version in history]
        last = history[-1]
        change = (
            f"was {texts[0]}; changed by {citation(self._book, last.origin)}" if history[1:] else ""
        )
        return TableCell(last.address, texts[-1], last.origin.amendment, change)

    def _text(self, value: Any, column: str) -> str:
        unit, declared = (
            self._units[column],
            self._book.as_printed(self._table.columns[column].type),
        )
        digits = _CELL_DIGITS if unit == declared.unit else 0
        bare = declared._replace(unit=unit._replace(text=""))
        return "-" if value is ABSENT else shown(value, Slot("", "value", bare), digits=digits)


def as_text(book: Rulebook, table: Table, start: str = "") -> str:
    unit, key_headings, headings, rows = laid_out(book, table, start=start)
    title = f"{table.label}, in {unit}" if unit else table.label
    lines = [tabular.titled_line(title, explanations.cited(book, table.origin))]
    lines += map(tabular.paragraph, explanations.remarks(table.origin))
    texts = [[*row.keys, *(cell.text for cell in row.cells)] for row in rows]
    lines += tabular.aligned(texts, [*key_headings, *headings])
    for row in rows:
        for column, cell in zip(columns_in_order(table), row.cells, strict=True):
            if cell.change:
                lines.append(
                    tabular.paragraph(f"{cell_title(table, row.name, column)} {cell.change}")
                )
    example = (
        f"To change a cell, give its address, as in {rows[0].cells[-1].address}" if rows else ""
    )
    return "\n".join([*lines, tabular.dim(tabular.paragraph(f"{example} ({table.location})"))])


def as_json(table: Table) -> dict[str, Any]:
    return {
        "table": table.name,
        "label": table.label,
        "page": table.origin.page,
        "columns": {name: column.type.unit.text for name, column in table.columns.items()},
        "rows": {
            label: {c: row.cells[c][-1].content for c in table.columns}
            for label, row in table.rows.items()
        },
    }
