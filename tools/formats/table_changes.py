"""How a table differs between two rulebooks, in old and new figures."""

from typing import NamedTuple

from wainwright.engine.previews import RowDifference, TextChange, changed_tables, table_difference
from wainwright.rules.checking import Rulebook

_ARROW = " \N{RIGHTWARDS ARROW} "


class TableChange(NamedTuple):
    """The rows and columns of a table that differ, ready to print."""

    title: str
    headings: list[str]
    rows: list[list[str]]


def table_changes(before: Rulebook, after: Rulebook, metric: bool) -> list[TableChange]:
    """Every table that differs. Raises InputError if a cell of one cannot be worked out."""
    changes = (table_change(name, before, after, metric) for name in changed_tables(before, after))
    return [change for change in changes if change]


def table_change(name: str, before: Rulebook, after: Rulebook, metric: bool) -> TableChange | None:
    table = table_difference(name, before, after, metric)
    if table is None:
        return None
    rows = [[_row_title(row), *map(_old_and_new, row.cells)] for row in table.rows]
    rows += [
        [f"{title}{_ARROW}removed", *[""] * len(table.headings)] for title in table.removed_rows
    ]
    title = f"{table.label}, in {table.unit}" if table.unit else table.label
    return TableChange(title, ["", *map(_old_and_new, table.headings)], rows)


def _old_and_new(text: TextChange) -> str:
    return f"{text.before}{_ARROW}{text.after}" if text.is_replaced else text.after


def _row_title(row: RowDifference) -> str:
    return f"{row.title.after} (new)" if row.is_added else _old_and_new(row.title)
