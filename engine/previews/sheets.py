"""How a design's sheet differs between two builds."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from wainwright.engine.results.changes import ColumnChange, FigureChange, changes_on, column_changes
from wainwright.engine.results.on_sheet import sheet_figures
from wainwright.engine.results.result import Result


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
    return SheetChanges([*figures], [*column_changes(before, after)])
