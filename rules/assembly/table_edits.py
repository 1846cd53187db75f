"""What an amendment's `set` and `remove` do to a table."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from wainwright.rules.definitions.catalogs import AmendmentEdit, Cell, Table
from wainwright.rules.definitions.cells import cell_content
from wainwright.rules.definitions.records import Formula, Key, Origin, formula_text
from wainwright.rules.reading.basics import scalar
from wainwright.rules.reading.tables import EVERY, column_label, existing_row, key_label
from wainwright.rules.sources.locations import Location
from wainwright.rules.sources.names import find, normalized_address
from wainwright.rules.sources.problems import refusal

LIMIT = "limit"
Words = tuple[str, ...]


class Reached(NamedTuple):
    """What follows the table's name in an address, and what the edit needs to be there."""

    rest: str
    relies_on: tuple[Origin, ...]


def with_rows_removed(table: Table, edit: AmendmentEdit) -> tuple[Table, list[Reached]]:
    words = edit.words[1:]
    gone = rows_meant(table, words, edit.location)
    rows = {label: row for label, row in table.rows.items() if label not in gone}
    reached = [Reached(label, _origins(table, words, label)) for label in gone]
    return replace(table, rows=rows), reached


def with_set_applied(
    table: Table, edit: AmendmentEdit, origin: Origin
) -> tuple[Table, list[Reached]]:
    """The table after a `set` of some cells or of a band's limit, and what the `set` reached."""
    words = edit.words[1:]
    if is_of_a_limit(table, words):
        return _with_limit_moved(table, words[:-1], edit)
    rows, reached = dict(table.rows), []
    for label, column, value, at in cells_set(table, edit):
        if edit.spared and normalized_address(f"{table.name}.{label}.{column}") in edit.spared:
            continue
        cell = Cell(scalar(value, at), origin, at, is_one_of_many=EVERY in words)
        row, declared = rows[label], table.columns[column]
        content = cell_content(cell, declared.type)
        builds_on_it = isinstance(content, Formula) and content.mentions("previous")
        is_dash = cell_content(row.cells[column][-1], declared.type) is None
        is_own_row = EVERY in words[:-1] and row.origin.amendment == origin.amendment
        if not (is_own_row or (cell.is_one_of_many and builds_on_it and is_dash)):
            rows[label] = row._replace(cells={**row.cells, column: (*row.cells[column], cell)})
            reached.append(Reached(f"{label}.{column}", _origins(table, words, label, column)))
    return replace(table, rows=rows), reached


def is_of_a_limit(table: Table, words: Words) -> bool:
    """Whether `words` address a band's limit, and not a column called "limit"."""
    return bool(words[1:]) and words[-1].lower() == LIMIT and not find(LIMIT, table.columns)


def _origins(table: Table, words: Words, row: str, column: str = "") -> tuple[Origin, ...]:
    """The origins that an edit relies on. A * takes what there is, so it needs no added row."""
    of_row = table.origin if EVERY in (words[:-1] if column else words) else table.rows[row].origin
    is_named = column and words[-1] != EVERY
    return (of_row, table.columns[column].origin) if is_named else (of_row,)


def rows_meant(table: Table, words: Words, at: Location) -> list[str]:
    """The labels of the rows that `words` address. After a *, each omitted key is a * too."""
    if EVERY not in words:
        return [existing_row(table, words, at)]
    last = len(table.keys) - 1
    texts = (*words[:last], ".".join(words[last:])) if words[last:] else words
    wanted = {
        position: key_label(text, key, at)[0]
        for position, (text, key) in enumerate(zip(texts, table.keys, strict=False))
        if text != EVERY
    }
    labels = [
        label
        for label in table.rows
        if all(label.split(".", last)[position] == word for position, word in wanted.items())
    ]
    if not labels:
        raise refusal(f'"{table.name}" has no row "{".".join(words)}"', at, on_key=True)
    return labels


def _row_and_column(table: Table, words: Words) -> tuple[Words, str]:
    is_decimal = ".".join(words[-2:]) in table.columns and len(words) > 2
    width = 2 if is_decimal and (EVERY in words or len(words) > len(table.keys) + 1) else 1
    return words[:-width], ".".join(words[-width:])


def cells_set(table: Table, edit: AmendmentEdit) -> Iterator[tuple[str, str, object, Location]]:
    """Each row and column that a `set` reaches, with the new content and its location."""
    words, value, at = edit.words[1:], edit.value, edit.location
    columns_note = f"the columns are {', '.join(table.columns)}"
    if isinstance(value, list):
        if len(value) != len(table.columns):
            raise refusal("a whole row needs a cell for each column", at, columns_note)
        cells = list(enumerate(zip(table.columns, value, strict=True)))
        for label in rows_meant(table, words, at):
            yield from ((label, column, content, at.at(n)) for n, (column, content) in cells)
        return
    if len(words) <= len(table.keys) and EVERY not in words:
        fix = f'for a whole row, write "{".".join((*edit.words, EVERY))}"' if words else ""
        raise refusal(
            f'a cell\'s address is "{table.name}.row.column"', at, columns_note, fix, on_key=True
        )
    row, column = _row_and_column(table, words)
    if column == EVERY:
        row += (EVERY,) if len(row) < len(table.keys) else ()
    columns = columns_for(table, value) if column == EVERY else [column_label(table, column, at)]
    for label in rows_meant(table, row, at):
        yield from ((label, name, value, at) for name in columns)


def columns_for(table: Table, value: object) -> list[str]:
    """The columns that a * stands for. A figure or formula leaves words and yes or no alone."""
    sort = "yes/no" if isinstance(value, bool) else "number"
    return [name for name, column in table.columns.items() if column.type.sort == sort] or [
        *table.columns
    ]


def _with_limit_moved(
    table: Table, words: Words, edit: AmendmentEdit
) -> tuple[Table, list[Reached]]:
    """The table with a band's limit moved. The band keeps its name, so other rules find it."""
    at = edit.location
    if table.across and words[0] == EVERY and words[-1] != EVERY and _names_column(table, words):
        name = column_label(table, _row_and_column(table, words)[1], at)
        limit = _limit(table.across, edit)
        if any(column.key == limit for other, column in table.columns.items() if other != name):
            raise _taken(edit)
        columns = {**table.columns, name: table.columns[name]._replace(key=limit)}
        reached = Reached(f"{EVERY}.{name}.{LIMIT}", (columns[name].origin,))
        return replace(table, columns=columns), [reached]
    rows, labels = dict(table.rows), rows_meant(table, words, at)
    for label in labels:
        keys = (*rows[label].keys[:-1], _limit(table.keys[-1], edit))
        if any(row.keys == keys for other, row in rows.items() if other != label):
            raise _taken(edit)
        rows[label] = rows[label]._replace(keys=keys)
    return replace(table, rows=rows), [
        Reached(f"{label}.{LIMIT}", _origins(table, words, label)) for label in labels
    ]


def _names_column(table: Table, words: Words) -> bool:
    return table.keys[-1].mode == "name" or set(_row_and_column(table, words)[0]) == {EVERY}


def _limit(key: Key, edit: AmendmentEdit) -> str | float:
    if key.mode == "name":
        raise refusal("only a band has a limit; this is picked by name", edit.location, on_key=True)
    text = formula_text(scalar(edit.value, edit.location)).removesuffix(key.unit.text).strip()
    return key_label(text.removeprefix(key.unit.text), key, edit.location)[1]


def _taken(edit: AmendmentEdit) -> Exception:
    return refusal("another band already has that limit", edit.location)
