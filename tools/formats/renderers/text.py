"""Plain text, for a terminal."""

from wainwright.tools.formats import tabular
from wainwright.tools.formats.report import Renderer, Report
from wainwright.tools.formats.terminal import lines_of


def render(report: Report) -> str:
    return "\n".join(lines_of(report.blocks(tabular.width())))


RENDERER = Renderer("text", "Text", ("txt",), render, rank=1, phrase="text")
