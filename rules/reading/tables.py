"""Tables, their rows and their columns."""

import math
import re
from collections.abc import Iterator, Mapping
from typing import Any

from msgspec.structs import replace

from wainwright.rules.definitions.catalogs import Cell, Column, Row, Table
from wainwright.rules.definitions.cells import NO_ENTRY
from wainwright.rules.definitions.records import Key, Origin
from wainwright.rules.definitions.types import NUMBER, TEXT
from wainwright.rules.reading import shapes
from wainwright.rules.reading.basics import (
    flatten_table,
    origin_of,
    read_type,
    read_unit,
    scalar,
    type_named,
    valid_name,
    with_capitals,
)
from wainwright.rules.reading.shape_checking import fitted
from wainwright.rules.sources.locations import Location
from wainwright.rules.sources.names import RESERVED, find, normalized, suggest, titled
from wainwright.rules.sources.problems import Problem, collecting, refusal
from wainwright.units.unit import DeclaredUnits

NO_LIMIT = "more"
EVERY = "*"

_REMARKS = set(shapes.Described.__struct_fields__)
_KEY = re.compile(r"(name|from|up to|below)(?: +(\S+))?")
_LIMIT = re.compile(r"[A-Za-z_]*([-+]?(?:[1-9]\d{0,2}(?:,\d{3})+|\d{1,20})(?:\.\d+)?)", re.ASCII)


def read_table(
    name: str,
    shape: shapes.Table,
    within: Origin,
    location: Location,
    units: DeclaredUnits | None,
    problems: list[Problem],
) -> Table:
    origin = origin_of(shape, within)
    keys = tuple(_key(text, location.at("by"), units) for text in shapes.as_list(shape.by) or [""])
    across = None if shape.across is None else _key(shape.across, location.at("across"), units)
    at = location.at("columns")
    if not shape.columns:
        raise refusal("a table needs at least one column", at)
    if isinstance(shape.columns, dict) and not across and shape.unit is None:
        columns = {
            valid_name(label, at.at(label)): _column(column, origin, at.at(label), units)
            for label, column in shape.columns.items()
        }
    elif isinstance(shape.columns, list) and across:
        model = _column(shape.unit or "number", origin, location.at("unit"), units)
        labelled = [key_label(str(text), across, at.at(n)) for n, text in enumerate(shape.columns)]
        columns = {label: model._replace(key=key) for label, key in labelled}
        if len(columns) < len(labelled):
            raise refusal("a column is listed twice", at)
    else:
        fix = 'write columns = { weight = "lb" }; or for a grid, give across, unit and a list'
        raise refusal("these columns do not suit this sort of table", at, fix)
    table = Table(
        valid_name(name, location, RESERVED),
        keys,
        across,
        columns,
        {},
        origin,
        location,
        shape.label or titled(name),
        tuple(shapes.as_list(shape.aliases)),
        with_capitals(map(str, shape.columns)) if across and across.mode == "name" else {},
        offered_as=shape.offered_as,
    )
    if shape.headings is not None:
        with collecting(problems):
            table = _with_headings(table, shape.headings, location.at("headings"))
    table = with_rows(table, shape.rows, origin, location.at("rows"), problems)
    table = with_meanings(table, shape.meanings, location.at("meanings"), problems)
    return with_labels(table, shape.labels, location.at("labels"), problems)


def with_meanings(
    table: Table, meanings: Mapping[str, str] | str, location: Location, problems: list[Problem]
) -> Table:
    if not meanings:
        return table
    if not isinstance(meanings, str):
        if isinstance(table.meanings, str) and table.meanings:
            message = f'"{table.name}" has its meanings in the column "{table.meanings}"'
            problems.append(Problem(message, location, ("give them there",)))
            return table
        added = _by_row(table, meanings, location, problems)
        return replace(table, meanings={**table.meanings_by_row(), **added})
    texts = [name for name, column in table.columns.items() if column.type == TEXT]
    if meanings not in texts:
        message = f'"{table.name}" has no column of text "{meanings}"'
        problems.append(Problem(message, location, (suggest(meanings, texts),)))
    return replace(table, meanings=meanings)


def _with_headings(table: Table, headings: list[str], location: Location) -> Table:
    keys, count = table.all_keys, len(table.all_keys)
    columns = {} if table.across else table.columns
    if len(headings) != count + len(columns):
        message = f"this table takes {count + len(columns)} headings, not {len(headings)}"
        last = "one for what goes across" if table.across else "one for each column"
        raise refusal(message, location, f"one for each key that picks a row, then {last}")
    labelled = [key._replace(label=label) for key, label in zip(keys, headings, strict=False)]
    headed = zip(columns.items(), headings[count:], strict=True)
    return replace(
        table,
        keys=tuple(labelled[: len(table.keys)]),
        across=table.across and labelled[-1],
        columns={
            **table.columns,
            **{name: column._replace(label=label) for (name, column), label in headed},
        },
    )


def with_labels(
    table: Table, labels: Mapping[str, str], location: Location, problems: list[Problem]
) -> Table:
    if not labels:
        return table
    return replace(table, labels={**table.labels, **_by_row(table, labels, location, problems)})


def _by_row(
    table: Table, texts: Mapping[str, str], location: Location, problems: list[Problem]
) -> dict[str, str]:
    """Some texts by the normalized names of their rows. A name that is no row's is a problem."""
    names = {name for position in range(len(table.all_keys)) for name in table.names(position)}
    problems += [
        Problem(f'"{table.name}" has no "{name}"', location.at(name), (suggest(name, names),))
        for name in texts
        if normalized(name) not in names
    ]
    return {normalized(name): text for name, text in texts.items()}


def _key(text: str, location: Location, units: DeclaredUnits | None) -> Key:
    match = _KEY.fullmatch(text.strip().replace("up_to", "up to"))
    if not match:
        fix = 'write "name", "from", "up to" or "below", and then any unit'
        raise refusal(f'"{text}" is not a way to pick a row', location, fix)
    return Key(match[1], read_unit(match[2] or "", location, units))


def key_label(text: str, key: Key, location: Location) -> tuple[str, str | float]:
    """How a row or column is spelled in an address, and what a look-up compares with."""
    if key.mode == "name":
        return normalized(text), normalized(text)
    if text == NO_LIMIT and key.mode != "from":
        return text, math.inf
    if not (limit := _LIMIT.fullmatch(text.strip())):
        fix = f'a band is named by its limit, such as 7 or "0.5"; or by {NO_LIMIT}, if it has none'
        raise refusal(f'"{text}" is not a number', location, fix, on_key=True)
    number = float(limit[1].replace(",", ""))
    return f"{number:.15g}", key.unit.to_base(number)


def _column(
    shape: str | shapes.Column, within: Origin, location: Location, units: DeclaredUnits | None
) -> Column:
    if isinstance(shape, str):
        return Column(type_named(shape, location, units), within, location)
    origin = origin_of(shape, within)
    declared = read_type(shape, location, units) or NUMBER
    column = Column(declared, origin, location, label=shape.label or "")
    if shape.default is None:
        return column
    at = location.at("default")
    return column._replace(default=Cell(scalar(shape.default, at), origin, at))


def read_cell(written: object, within: Origin, location: Location, problems: list[Problem]) -> Cell:
    if isinstance(written, dict):
        shape = fitted(written, shapes.Cell, location, problems)
        written, within, location = shape.value, origin_of(shape, within), location.at("value")
    return Cell(scalar(written, location), within, location)


def with_rows(
    table: Table, tree: Mapping[str, Any], origin: Origin, at: Location, problems: list[Problem]
) -> Table:
    rows, names = dict(table.rows), list[str]()
    for words, written, location in _written_rows(tree, table, at, ()):
        with collecting(problems):
            label, keys = row_label(table, words, location)
            if label in rows:
                earlier = f"it is defined at {rows[label].location}; use set to change its cells"
                message = f'"{table.name}" already has a row "{label}"'
                raise refusal(message, location, earlier, on_key=True)
            rows[label] = _row(replace(table, rows=rows), keys, written, origin, location, problems)
            texts = zip(_key_texts(table, words), table.keys, strict=True)
            names += [text for text, key in texts if key.mode == "name"]
    older = {key for row in table.rows.values() for key in row.keys}
    labels = {name: label for name, label in with_capitals(names).items() if name not in older}
    return replace(table, rows=rows, labels={**labels, **table.labels})


def _written_rows(
    tree: Mapping[str, Any], table: Table, location: Location, words: tuple[str, ...]
) -> Iterator[tuple[tuple[str, ...], Any, Location]]:
    for key, value in tree.items():
        so_far = (*words, *(key.split(".") if len(words) + 1 < len(table.keys) else [key]))
        if isinstance(value, dict) and (
            len(so_far) < len(table.keys) or _are_decimals(value, table)
        ):
            yield from _written_rows(value, table, location.at(key), so_far)
        else:
            yield so_far, value, location.at(key)


def _are_decimals(tree: Mapping[str, Any], table: Table) -> bool:
    """Whether `tree` is of decimals. TOML reads a bare `rows.0.5` as a table `0`, key `5`."""
    return (
        table.keys[-1].mode != "name"
        and bool(tree)
        and all(key.isdigit() and isinstance(value, list) for key, value in tree.items())
    )


def row_label(
    table: Table, words: tuple[str, ...], location: Location
) -> tuple[str, tuple[str | float, ...]]:
    last = len(table.keys) - 1
    if len(words) <= last:
        message = f'a row of "{table.name}" has {last + 1} keys, joined by points'
        raise refusal(message, location, on_key=True)
    texts = _key_texts(table, words)
    labelled = [key_label(text, key, location) for text, key in zip(texts, table.keys, strict=True)]
    return ".".join(label for label, _ in labelled), tuple(key for _, key in labelled)


def _key_texts(table: Table, words: tuple[str, ...]) -> tuple[str, ...]:
    last = len(table.keys) - 1
    return (*words[:last], ".".join(words[last:]))


def _row(
    table: Table,
    keys: tuple[str | float, ...],
    written: Any,
    origin: Origin,
    location: Location,
    problems: list[Problem],
) -> Row:
    at = location
    origin = origin._replace(note="")
    if (
        isinstance(written, dict)
        and "cells" not in written
        and (remarks := _REMARKS & written.keys() - table.columns.keys())
    ):
        described = fitted(
            {key: written[key] for key in remarks}, shapes.Described, location, problems
        )
        origin = origin_of(described, origin)
        written = {key: item for key, item in written.items() if key not in remarks}
    elif isinstance(written, dict) and "cells" in written:
        shape = fitted(written, shapes.Row, location, problems)
        written, origin, at = shape.cells, origin_of(shape, origin), location.at("cells")
    cells = {label: column.default for label, column in table.columns.items() if column.default}
    if isinstance(written, str):
        cells |= _made_from_rows(table, Cell(written, origin, at, is_one_of_many=True))
    elif isinstance(written, dict):
        if EVERY in written:
            shared_cell = read_cell(written[EVERY], origin, at.at(EVERY), problems)
            cells |= _made_from_rows(table, shared_cell._replace(is_one_of_many=True))
        for key, item in ((key, item) for key, item in written.items() if key != EVERY):
            cells[column_label(table, key, at.at(key))] = read_cell(
                item, origin, at.at(key), problems
            )
    elif not isinstance(written, list):
        raise refusal("a row is a list of cells in [ ], or a formula over other rows", location)
    elif len(written) > len(table.columns):
        message = f"this row has {len(written)} cells, for {len(table.columns)} columns"
        raise refusal(message, at, f"the columns are {', '.join(table.columns)}")
    else:
        for index, (label, item) in enumerate(zip(table.columns, written, strict=False)):
            cells[label] = read_cell(item, origin, at.at(index), problems)
    if missing := [label for label in table.columns if label not in cells]:
        fix = f'the columns are {", ".join(table.columns)}; write "-" for no entry'
        raise refusal(f'this row has no cell for "{missing[0]}"', at, fix)
    return Row(keys, {label: (cell,) for label, cell in cells.items()}, origin, location)


def _made_from_rows(table: Table, cell: Cell) -> dict[str, Cell]:
    """The cells of a row given as one formula. Words, and yes or no, come from its first row."""
    others = [name for name, column in table.columns.items() if column.type.sort != "number"]
    copied = {}
    if others and cell.content not in NO_ENTRY:
        from wainwright.rules.formula.earlier import paths_named

        names = (path.removeprefix(f"{table.name}.") for path in paths_named(str(cell.content)))
        if not (first := next(filter(None, (find(name, table.rows) for name in names)), None)):
            fix = suggest(str(cell.content), table.rows)
            raise refusal(f'this names no earlier row of "{table.name}"', cell.location, fix)
        for name in others:
            content = table.rows[first].cells[name][-1].content
            is_plain_text = table.columns[name].type == TEXT or content in NO_ENTRY
            copied[name] = cell._replace(
                content=content if is_plain_text else f"{table.name}.{first}"
            )
    return dict.fromkeys(table.columns, cell) | copied


def column_label(table: Table, text: str, location: Location) -> str:
    label = find(
        key_label(text, table.across, location)[0] if table.across else text, table.columns
    )
    if label is None:
        message = f'"{table.name}" has no column "{text}"'
        raise refusal(message, location, suggest(text, table.columns), on_key=True)
    return label


def with_column(
    table: Table,
    text: str,
    shape: str | shapes.Column,
    origin: Origin,
    location: Location,
    units: DeclaredUnits | None,
) -> Table:
    """Add a column. Rows that its `cells` do not name take its default, or have no entry."""
    column = _column(shape, origin, location, units)
    if table.across:
        label, key = key_label(text, table.across, location)
        column = column._replace(key=key, type=next(iter(table.columns.values())).type)
    else:
        label = valid_name(text, location)
    if label in table.columns:
        raise refusal(f'"{table.name}" already has a column "{label}"', location, on_key=True)
    column = column._replace(default=column.default or Cell("-", origin, location))
    cells = dict.fromkeys(table.rows, column.default)
    for words, item, at in flatten_table(
        {} if isinstance(shape, str) else shape.cells, location.at("cells")
    ):
        cells[existing_row(table, words, at)] = Cell(scalar(item, at), column.origin, at)
    rows = {
        name: row._replace(cells={**row.cells, label: (cell,)})
        for name, row in table.rows.items()
        if (cell := cells[name])
    }
    labels = with_capitals([text]) if table.across and table.across.mode == "name" else {}
    columns = {**table.columns, label: column}
    return replace(table, columns=columns, rows=rows, labels={**labels, **table.labels})


def existing_row(table: Table, words: tuple[str, ...], location: Location) -> str:
    label, _ = row_label(table, words, location)
    if label not in table.rows:
        message = f'"{table.name}" has no row "{label}"'
        raise refusal(message, location, suggest(label, table.rows), on_key=True)
    return label
