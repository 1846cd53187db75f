"""What a table's rows, columns and cells are called."""

import math

from wainwright.rules.definitions.catalogs import Table
from wainwright.rules.definitions.records import Key
from wainwright.rules.sources.names import spoken, titled
from wainwright.rules.sources.words import mid_sentence
from wainwright.units.printing import print_figure

_BAND_DIGITS = 9
_BANDS = {"from": "from {}", "up to": "up to {}", "below": "under {}"}


def key_text(table: Table, key: Key, value: str | float, metric: bool = False) -> str:
    """A key's value as it reads under its heading: `cheap`, `up to 30 cf`, or `TL7`."""
    if isinstance(value, str):
        return table.labels.get(value) or spoken(value)
    if math.isinf(value):
        return "more"
    figure = print_figure(value, key.unit, metric, _BAND_DIGITS)
    if is_a_level(key):
        return (
            f"{key.label}{figure}"
            if key.mode == "from"
            else _BANDS[key.mode].format(key.label + figure)
        )
    return _BANDS[key.mode].format(figure)


def is_a_level(key: Key) -> bool:
    """Whether a key's label is an abbreviation, which is written hard against its number."""
    return key.label.isupper() and key.label.isalpha() and not key.unit.text


def _key_title(table: Table, key: Key, value: str | float) -> str:
    """A key's value as it reads with no heading to stand under."""
    text = key_text(table, key, value)
    is_plain = isinstance(value, str) or is_a_level(key) or not key.label
    if isinstance(value, float) and math.isinf(value):
        return f"any greater {mid_sentence(key.label)}".rstrip()
    return text if is_plain else f"{mid_sentence(key.label)} {text}"


def row_title(table: Table, row: str, keys: int | None = None) -> str:
    """A row's title, made of all its keys, or of only the first `keys` of them."""
    pairs = list(zip(table.keys, table.rows[row].keys, strict=True))[:keys]
    return ", ".join(_key_title(table, key, value) for key, value in pairs)


def column_heading(table: Table, name: str, metric: bool = False) -> str:
    column = table.columns[name]
    if table.across:
        return key_text(table, table.across, column.key, metric)
    return column.label or titled(name)


def column_title(table: Table, name: str) -> str:
    """The title of what one of a column's cells gives."""
    return table.label if table.across else column_heading(table, name)


def cell_title(table: Table, row: str, column: str) -> str:
    """A cell's title, which can be typed back: `Armor weight: metal, cheap, TL7`."""
    keys = [row_title(table, row)]
    if table.across:
        keys.append(_key_title(table, table.across, table.columns[column].key))
    elif len(table.columns) > 1:
        keys.append(mid_sentence(column_heading(table, column)))
    return f"{table.label}: {', '.join(keys)}"


def rows_in_order(table: Table) -> list[str]:
    """The rows' labels in order: names as they were written, and bands by their limits."""
    firsts: dict[tuple[str | float, ...], int] = {}

    def place(name: str) -> list[float]:
        keys = table.rows[name].keys
        return [
            firsts.setdefault(keys[: at + 1], len(firsts)) if isinstance(key, str) else key
            for at, key in enumerate(keys)
        ]

    return sorted(table.rows, key=place)


def columns_in_order(table: Table) -> list[str]:
    is_banded = table.across and table.across.mode != "name"
    return sorted(table.columns, key=lambda name: table.columns[name].key if is_banded else 0)
