"""Several designs at once: one table of their headline figures, or a booklet of their sheets."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from wainwright.engine.results import Result, sheet_labels
from wainwright.engine.sheets import Sheet
from wainwright.rules.sources import mid_sentence, plural, sentence
from wainwright.tools.formats import sheets
from wainwright.tools.formats.report import (
    Block,
    Columns,
    Heading,
    Page,
    Report,
)
from wainwright.units.printing import Metric

_MOST_COLUMNS = 8


class HeadlineCell(NamedTuple):
    lines: list[str]  # one for each part that has it
    size: float  # to sort by


class FleetEntry(NamedTuple):
    file: str
    sheet: Sheet
    figures: dict[str, HeadlineCell]  # its headlines, by label

    @property
    def standing(self) -> str:
        count = sum(finding.level == "rule" for finding in self.sheet.findings)
        return "legal" if not count else "breaks a rule" if count == 1 else f"breaks {count} rules"


def entry_of(file: str, result: Result, sheet: Sheet, metric: Metric) -> FleetEntry:
    """A design's row of the table. Figures with one label, such as two top speeds, share a cell."""
    compiled, on_sheet = result.compiled, sheet_labels(result)
    alike: dict[str, list[str]] = {}
    leading = {cell[0].path: cell for _, cell in sheet.headlines if cell[0].path}
    for path in leading or (headline for headline in result.headlines() if headline in on_sheet):
        alike.setdefault(compiled.slot(path).naming.label, []).append(path)

    def line(path: str, is_alone: bool) -> str:
        part = mid_sentence(compiled.part_names[path.rpartition(".")[0]][0])
        # As on the sheet, which may say how long it holds; but a pin's mark has no path.
        own = "".join(run.text for run in leading.get(path, ()) if run.path)
        figure = own or result.printed(path, metric)
        return figure if is_alone else f"{figure} ({part})"

    figures = {
        label: HeadlineCell(
            [line(path, not paths[1:]) for path in paths],
            max(
                (value for value in map(result.raw, paths) if isinstance(value, float)),
                default=-math.inf,
            ),
        )
        for label, paths in alike.items()
    }
    return FleetEntry(file, sheet, figures)


class StatTable(NamedTuple):
    """The designs of one kind."""

    title: str
    labels: list[str]  # of the figures that most of them have
    entries: list[FleetEntry]

    @property
    def headings(self) -> list[str]:
        return ["Name", *self.labels, "Standing"]

    @property
    def rows(self) -> list[list[str]]:
        return [
            [entry.sheet.name, *map(", ".join, self.cells(entry)), entry.standing]
            for entry in self.entries
        ]

    def cells(self, entry: FleetEntry) -> list[list[str]]:
        return [
            entry.figures[label].lines if label in entry.figures else [] for label in self.labels
        ]


def stat_tables(entries: Sequence[FleetEntry], most: int = _MOST_COLUMNS) -> list[StatTable]:
    """A table for each kind of design, with up to `most` headlines that half of them have."""
    tables = []
    for kind, count in Counter(entry.sheet.kind for entry in entries).most_common():
        own = [entry for entry in entries if entry.sheet.kind == kind]
        uses = Counter(label for entry in own for label in entry.figures)
        labels = [label for label, users in uses.most_common(most) if users * 2 >= count]
        tables.append(StatTable(sentence(plural(kind)), labels, own))
    return tables


def _in_full(entries: Sequence[FleetEntry]) -> StatTable:
    """One table, with a column for every headline that any of the designs has."""
    labels = list(dict.fromkeys(label for entry in entries for label in entry.figures))
    return StatTable("", labels, list(entries))


def _in_order(entries: Sequence[FleetEntry]) -> list[FleetEntry]:
    return [entry for table in stat_tables(entries) for entry in table.entries]


def report_of(entries: Sequence[FleetEntry], as_booklet: bool) -> Report:
    return Report(
        lambda _: _blocks(entries, as_booklet),
        lambda: _records(entries, as_booklet),
        lambda: _page(entries, as_booklet),
        lambda: _blocks(entries, as_booklet, has_every_headline=True),
    )


def _blocks(
    entries: Sequence[FleetEntry], as_booklet: bool, has_every_headline: bool = False
) -> list[Block]:
    blocks: list[Block] = []
    for usual in stat_tables(entries):
        table = _in_full(usual.entries) if has_every_headline else usual
        blocks += [
            Heading(usual.title, gap=2 if blocks else 0),
            Columns(table.headings, table.rows),
        ]
    for entry in _in_order(entries) if as_booklet else ():
        blocks += sheets.blocks_of(entry.sheet, gap=2)
    return blocks


def _records(entries: Sequence[FleetEntry], as_booklet: bool) -> list[list[str]]:
    """One table, with a column for every headline; or for a booklet, one figure a row."""
    if as_booklet:
        rows = [
            [entry.sheet.name, *row] for entry in entries for row in sheets.csv_rows(entry.sheet)
        ]
        return [["Design", *sheets.CSV_HEADINGS], *rows]
    table = _in_full(entries)
    return [table.headings, *table.rows]


def _page(entries: Sequence[FleetEntry], as_booklet: bool) -> Page:
    ordered = _in_order(entries)
    pages = [
        (entry, sheets.subtitle(entry.sheet), sheets.remarks(entry.sheet))
        for entry in ordered
        if as_booklet
    ]
    return Page("fleet.html", {"tables": stat_tables(entries), "entries": ordered, "pages": pages})
