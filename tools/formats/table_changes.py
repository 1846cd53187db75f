"""How a table differs between two rulebooks, in old and new figures."""

from typing import NamedTuple

from wainwright.rules.browsing import column_heading, columns_in_order, row_title
from wainwright.rules.checking import Rulebook
from wainwright.rules.definitions import Table
from wainwright.tools.formats.tables import laid_out

_ARROW = " \N{RIGHTWARDS ARROW} "


class TableChange(NamedTuple):
    """Only the rows and columns that differ."""

    title: str
    headings: list[str]
    rows: list[list[str]]


def table_change(name: str, before: Rulebook, after: Rulebook, metric: bool) -> TableChange | None:
    old, new = before.tables.get(name), after.tables.get(name)
    if new is None or new is old:
        return None
    layout, columns = laid_out(after, new, metric), columns_in_order(new)
    rows_before = laid_out(before, old, metric).rows if old else []
    was = {cell.address: cell.text for row in rows_before for cell in row.cells}
    cells = {
        (row.name, column): _either(was.get(cell.address), cell.text)
        for row in layout.rows
        for column, cell in zip(columns, row.cells, strict=True)
    }
    moved = {key for key, text in cells.items() if text != was.get(".".join((name, *key)))}
    rows = {row.name: _row_title(old, new, row.name) for row in layout.rows}
    headings = {
        column: _either(_heading(old, column, metric), heading)
        if _heading(old, column, metric) not in (None, _heading(new, column, metric))
        else heading
        for column, heading in zip(columns, layout.headings, strict=True)
    }
    rebanded = [row for row in rows if old and row in old.rows and rows[row] != row_title(new, row)]
    recut = [
        column
        for column in columns
        if _heading(old, column, metric) not in (None, _heading(new, column, metric))
    ]
    shown_rows = [row for row in rows if row in rebanded or any((row, c) in moved for c in columns)]
    shown = [c for c in columns if c in recut or any((row, c) in moved for row in rows)]
    lines = [[rows[row], *(cells[row, c] for c in shown)] for row in shown_rows]
    lines += [
        [f"{row_title(old, row)}{_ARROW}removed", *[""] * len(shown)]
        for row in (old.rows if old else ())
        if old and row not in new.rows
    ]
    title = new.label + (f", in {layout.unit}" if layout.unit else "")
    return (
        TableChange(title, ["", *map(headings.__getitem__, shown)], lines)
        if lines or shown
        else None
    )


def _either(was: str | None, now: str) -> str:
    return now if was in (None, now) else f"{was}{_ARROW}{now}"


def _heading(table: Table | None, column: str, metric: bool) -> str | None:
    return column_heading(table, column, metric) if table and column in table.columns else None


def _row_title(old: Table | None, new: Table, row: str) -> str:
    now = row_title(new, row)
    if old is None:
        return now
    return _either(row_title(old, row), now) if row in old.rows else f"{now} (new)"
