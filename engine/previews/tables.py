"""How the catalogs' tables differ between two rulebooks."""

from typing import NamedTuple

from wainwright.engine.audit.table_layout import laid_out
from wainwright.engine.binding.emitter import cell_values
from wainwright.engine.results.changes import FigureChange
from wainwright.engine.results.slots import Slot, Title
from wainwright.rules.browsing.tables import column_heading, columns_in_order, row_title
from wainwright.rules.browsing.titles import address_title, table_cells_at
from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.definitions.catalogs import Table


class TextChange(NamedTuple):
    """A cell or a heading as it is printed, before and after."""

    before: str | None  # None if it is new
    after: str

    @property
    def is_replaced(self) -> bool:
        return self.before not in (None, self.after)


class RowDifference(NamedTuple):
    title: TextChange
    cells: list[TextChange]
    is_added: bool  # to a table that was there already


class TableDifference(NamedTuple):
    """The rows and columns of a table that differ, without the rest."""

    label: str
    unit: str  # of every cell, in a grid
    headings: list[TextChange]
    rows: list[RowDifference]
    removed_rows: list[str]  # their titles


def cell_change(address: str, before: Rulebook, after: Rulebook) -> FigureChange | None:
    """The cell's figure before and after, or None if `address` is not one cell."""
    name, _, within = address.partition(".")
    cells = table_cells_at(before.tables[name], within) if name in before.tables else []
    if len(cells) != 1:
        return None
    [(row, column)] = cells
    old, new = (cell_values(book).cell(name, row, column) for book in (before, after))
    slot = Slot(address, "value", after.tables[name].columns[column].type)
    return FigureChange(slot, Title("", address_title(after, address)), old, new)


def changed_tables(before: Rulebook, after: Rulebook) -> list[str]:
    """The names of the tables that are new or amended.

    Raises InputError if one of their cells cannot be worked out, so that the fault does not wait
    for a design to read it.
    """
    names = sorted(after.difference(before).tables & after.tables.keys())
    for name in names:
        values, table = cell_values(after), after.tables[name]
        for row in table.rows:
            for column in table.columns:
                values.cell(name, row, column)
    return names


def table_difference(
    name: str, before: Rulebook, after: Rulebook, metric: bool
) -> TableDifference | None:
    """What differs in a table as it is printed, or None if nothing does."""
    old, new = before.tables.get(name), after.tables.get(name)
    if new is None or new is old:
        return None
    layout, columns = laid_out(after, new, metric), columns_in_order(new)
    old_rows = laid_out(before, old, metric).rows if old else []
    old_texts = {cell.address: cell.text for row in old_rows for cell in row.cells}
    cells = {
        (row.name, column): TextChange(old_texts.get(cell.address), cell.text)
        for row in layout.rows
        for column, cell in zip(columns, row.cells, strict=True)
    }
    moved = [place for place, cell in cells.items() if cell.before != cell.after]
    moved_rows, moved_columns = {row for row, _ in moved}, {column for _, column in moved}

    headings = {}
    for column, heading in zip(columns, layout.headings, strict=True):
        former = _former_heading(old, new, column, metric)
        if former is not None or column in moved_columns:
            headings[column] = TextChange(former, heading)
    rows = []
    for row in (row.name for row in layout.rows):
        title = TextChange(
            row_title(old, row) if old and row in old.rows else None, row_title(new, row)
        )
        if title.is_replaced or row in moved_rows:
            is_added = old is not None and row not in old.rows
            rows.append(RowDifference(title, [cells[row, column] for column in headings], is_added))
    removed = [row_title(old, row) for row in old.rows if row not in new.rows] if old else []
    if not (headings or rows or removed):
        return None
    return TableDifference(new.label, layout.unit, [*headings.values()], rows, removed)


def _former_heading(old: Table | None, new: Table, column: str, metric: bool) -> str | None:
    """A column's old heading, or None unless it had another than it has now."""
    if old is None or column not in old.columns:
        return None
    heading = column_heading(old, column, metric)
    return heading if heading != column_heading(new, column, metric) else None
