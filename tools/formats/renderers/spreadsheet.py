"""A spreadsheet for people: labels first, and figures as they print."""

from wainwright.tools.formats.report import Renderer, Report

_ANY_WIDTH = 10**6  # so that no table is split


def render(report: Report) -> bytes:
    from wainwright.tools.formats.workbooks import workbook

    return workbook(report.wide_blocks() if report.wide_blocks else report.blocks(_ANY_WIDTH))


RENDERER = Renderer("spreadsheet", "Spreadsheet", ("xlsx",), render, rank=3, phrase="a spreadsheet")
