"""Markdown. Users' text stays text."""

import re
from typing import assert_never

from wainwright.tools.formats.report import (
    Block,
    Bullets,
    Columns,
    Divider,
    Heading,
    Labeled,
    Paragraph,
    Renderer,
    Report,
)
from wainwright.tools.formats.tabular import is_figures, one_line

_MARKUP = r"[\\`*_\[\]<>|#&~!$]"


def render(report: Report) -> str:
    return "\n\n".join(text for block in report.blocks(None) for text in _paragraphs(block) if text)


def escaped(text: str) -> str:
    return re.sub(_MARKUP, r"\\\g<0>", one_line(text))


def _paragraphs(block: Block) -> list[str]:
    match block:
        case Heading(text=text, level=level, subtitle=subtitle):
            return [f"{'#' * level} {escaped(text)}", subtitle and f"*{escaped(subtitle)}*"]
        case Divider():
            return []
        case Paragraph(text=text):
            return [escaped(text)]
        case Bullets(items=items, lead=lead):
            bullets = "\n".join(f"- {escaped(item)}" for item in items)
            return [lead and f"{escaped(lead)}:", bullets]
        case Labeled(rows=rows):
            return ["\n".join(f"- **{escaped(label)}:** {escaped(text)}" for label, text in rows)]
        case Columns():
            return ["\n".join(table_lines(block))]
        case _:
            assert_never(block)


def table_lines(table: Columns) -> list[str]:
    columns = enumerate(zip(*table.rows, strict=True))
    rule = ["--:" if number and is_figures(column) else "---" for number, column in columns]
    rows = [
        map(escaped, table.headings),
        rule or ["---"] * len(table.headings),
        *(map(escaped, row) for row in table.rows),
    ]
    return [f"| {' | '.join(row)} |" for row in rows]


RENDERER = Renderer("markdown", "Markdown", ("md",), render, rank=2)
