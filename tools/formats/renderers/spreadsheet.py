"""CSV, for a spreadsheet."""

from wainwright.tools.formats.report import Renderer, Report
from wainwright.tools.formats.tabular import csv_text


def render(report: Report) -> str:
    return csv_text(report.records())


# Excel takes a CSV file for UTF-8 only if it has the mark.
RENDERER = Renderer(
    "csv", "Spreadsheet", ("csv",), render, encoding="utf-8-sig", rank=3, phrase="a spreadsheet"
)
