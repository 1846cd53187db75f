"""Rows and columns for a terminal and for a spreadsheet. Users' text stays text."""

import itertools
import re
import shutil
from collections.abc import Iterable, Sequence
from typing import TypeAlias

import click

from wainwright.rules.sources import printable

Rows: TypeAlias = Sequence[Sequence[str]]

_FIGURE = re.compile(
    r"[-+]?\$?[\d.,]+(?:e[-+]\d+)?(?:[/-][\d,]+|[ /%](?:[^\s,]{0,4}|\S*/\S*))?|unknown|n/a|-"
)
_NUMBER = re.compile(r"[-+]?\$?[\d.,]+(?:e[-+]?\d+)?%?")
_MONTH = r"(?:jan|feb|mar|march|apr|april|may|june?|july?|aug|august|sept?|oct|nov|dec)"
_DATE_OR_TIME = re.compile(
    rf"\d+(?: ?[-/:] ?\d+){{1,2}}|\d+[-/ ]{_MONTH}|{_MONTH}[-/ ]\d+|\d+ [ap]m?", re.IGNORECASE
)
_NARROWEST = 24
_GAP = "  "


def width() -> int:
    return max(60, min(shutil.get_terminal_size((120, 0)).columns, 140))


def one_line(text: str) -> str:
    return printable(text).replace("\n", " ")


def bold(text: str) -> str:
    return click.style(one_line(text), bold=True)


def dim(text: str) -> str:
    return click.style(text, dim=True)


def titled_line(title: str, aside: str) -> str:
    return f"{bold(title)}  {dim(one_line(aside))}"


def paragraph(text: str, first: str = "  ", rest: str | None = None) -> str:
    """Text wrapped to the terminal. `first` leads its first line, and `rest` the others."""
    line = first + one_line(text)
    if len(line) <= width():
        return line
    import textwrap

    hanging = " " * len(first) if rest is None else rest
    return textwrap.fill(
        one_line(text),
        width(),
        initial_indent=first,
        subsequent_indent=hanging,
        break_long_words=False,
        break_on_hyphens=False,
    )


def is_figures(column: Iterable[str]) -> bool:
    """Whether a column holds only figures and gaps, with at least one figure."""
    cells = [cell for cell in column if cell]
    return all(map(_FIGURE.fullmatch, cells)) and any(
        character.isdigit() for cell in cells for character in cell
    )


def aligned(
    rows: Rows, headings: Sequence[str] = (), indent: str = "  ", right: bool = True
) -> list[str]:
    """A table's lines. Figures go to the right, and if need be the widest column of words wraps."""
    table = [
        [one_line(cell) for cell in row] for row in ([headings] if headings else []) + list(rows)
    ]
    columns = list(zip(*table, strict=True))
    widths = [max(map(len, column)) for column in columns]
    rights = [
        right and i > 0 and is_figures(column[bool(headings) :]) for i, column in enumerate(columns)
    ]
    wordy = [
        i
        for i, column in enumerate(columns)
        if not rights[i] and any(" " in cell for cell in column)
    ]
    excess = len(indent) + sum(widths) + len(_GAP) * (len(widths) - 1) - width()
    if excess > 0 and wordy:
        widest = max(wordy, key=widths.__getitem__)
        longest_word = max(len(word) for cell in columns[widest] for word in cell.split(" "))
        widths[widest] = max(min(_NARROWEST, widths[widest]), longest_word, widths[widest] - excess)
    lines = []
    for row in table:
        for pieces in itertools.zip_longest(*map(_wrapped, row, widths), fillvalue=""):
            cells = zip(pieces, widths, rights, strict=True)
            text = indent + _GAP.join(
                cell.rjust(room) if is_right else cell.ljust(room) for cell, room, is_right in cells
            )
            lines.append(dim(text.rstrip()) if headings and row is table[0] else text.rstrip())
    return lines


def _wrapped(cell: str, room: int) -> list[str]:
    if len(cell) <= room:
        return [cell]
    import textwrap

    return textwrap.wrap(cell, room, break_on_hyphens=False)


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    import csv
    import io

    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [inert_cell(cell) for cell in row] for row in rows
    )
    return text.getvalue().removesuffix("\n")


def inert_cell(cell: object) -> object:
    """A cell made safe for a spreadsheet, which would run a formula and take 4-6 for a date."""
    if not isinstance(cell, str):
        return cell
    text = one_line(cell)
    is_formula = text.lstrip()[:1] in ("=", "+", "-", "@") and not _NUMBER.fullmatch(text)
    return f"'{text}" if is_formula or _DATE_OR_TIME.fullmatch(text.strip()) else text
