"""How a design's sheet differs between two builds."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from wainwright.engine.results.changes import FigureChange, changes_on
from wainwright.engine.results.on_sheet import sheet_figures
from wainwright.engine.results.result import Result


class ColumnChange(NamedTuple):
    """A column that a table of the sheet gains or loses."""

    path: str
    section_title: str
    heading: str
    is_gained: bool


class SheetChanges(NamedTuple):
    figures: Sequence[FigureChange] = ()  # headlines, then rules and cautions, then the rest
    columns: Sequence[ColumnChange] = ()

    def where(self, is_wanted: Callable[[str], bool]) -> "SheetChanges":
        """The changes whose paths are wanted."""
        return SheetChanges(
            [figure for figure in self.figures if is_wanted(figure.slot.key)],
            [column for column in self.columns if is_wanted(column.path)],
        )


def sheet_changes(before: Result, after: Result, metric: bool) -> SheetChanges:
    """All that differs on the sheet. A check's title is its message, in the units asked for."""
    titles = {path: str(title) for path, title in sheet_figures([before, after]).items()}
    headlines = {path: titles[path] for path in before.headlines() if path in titles}
    checks = {
        finding.address: finding.message
        for result in (before, after)
        for finding in result.findings(metric)
    }
    figures = changes_on(headlines | checks | titles, before, after)
    return SheetChanges([*figures], [*_column_changes(before, after)])


def _column_changes(before: Result, after: Result) -> Iterator[ColumnChange]:
    old_headings = {
        section.name: section.headings for section in before.compiled.sections if section.rows
    }
    for section in after.compiled.sections:
        if not (section.rows and section.name in old_headings):
            continue
        old, new = old_headings[section.name], section.headings
        for heading in (*old, *new):
            if (heading in old) != (heading in new):
                path = f"sheet.{section.name}.{heading}"
                yield ColumnChange(path, section.title, heading, is_gained=heading in new)
