"""The blocks of a report, as lines for a terminal."""

from collections.abc import Iterable
from typing import assert_never

from wainwright.tools.formats import tabular
from wainwright.tools.formats.report import (
    Block,
    Bullets,
    Columns,
    Divider,
    Heading,
    Labeled,
    Paragraph,
)


def lines_of(blocks: Iterable[Block]) -> list[str]:
    return [line for block in blocks for line in (*[""] * block.gap, *_lines(block))]


def _lines(block: Block) -> list[str]:
    match block:
        case Heading(text=text, subtitle=subtitle, code=code):
            aside = f"({subtitle})" if subtitle else code
            return [tabular.titled_line(text, aside) if aside else tabular.bold(text)]
        case Divider(text=text):
            return [tabular.bold(text)]
        case Paragraph(text=text, is_indented=is_indented):
            return [tabular.paragraph(text, "  " if is_indented else "")]
        case Bullets(items=items, lead=lead):
            if not lead:
                return [tabular.paragraph(item, "  - ") for item in items]
            paragraphs = (tabular.paragraph(item, "    ", "        ") for item in items)
            return [tabular.dim(f"  {lead}"), *paragraphs]
        case Labeled(rows=rows):
            return tabular.aligned(rows, right=False)
        case Columns(headings=headings, rows=rows, has_figure_columns=has_figures):
            return tabular.aligned(rows, headings, right=has_figures)
        case _:
            assert_never(block)
