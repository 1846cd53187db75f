"""CSV, for a program to read."""

from wainwright.tools.formats.report import Renderer, Report
from wainwright.tools.formats.tabular import csv_text


def render(report: Report) -> str:
    return csv_text(report.records())


# Excel takes a CSV file for UTF-8 only if it has the mark.
RENDERER = Renderer("csv", "CSV", ("csv",), render, encoding="utf-8-sig", is_for_programs=True)
