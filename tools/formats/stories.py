"""The answer to `why`, told as a story."""

from collections.abc import Iterator, Sequence
from typing import Any

from wainwright.engine.audit import Story
from wainwright.engine.certainty import Doubt
from wainwright.engine.sheets import text_of
from wainwright.tools.formats import doubts, ledgers, tabular
from wainwright.tools.formats.ledgers import LedgerReport
from wainwright.tools.formats.terminal import lines_of

_SOURCES = {
    "given": "you gave it",
    "pinned": "you pinned it",
    "default": "you left it at its default",
    "table": "from the table",
    "rule": "a fixed figure of the rules",
}
_STEP = "    "


def source_text(story: Story) -> str:
    source = _SOURCES.get(story.basis, "")
    return (
        f"{source}{':' if story.basis != 'table' else ''} {story.source}"
        if story.source
        else source
    )


def share_text(story: Story) -> str:
    if story.share is None:
        return ""
    return (
        "<1%" if story.share < 0.005 else ">99%" if story.share >= 0.995 else f"{story.share:.0%}"
    )


def moved_text(story: Story) -> str:
    return f"moved by {'; '.join(story.moved_by)}" if story.moved_by else ""


def _working(story: Story) -> Iterator[str]:
    yield from filter(None, (story.remark, story.rounding))
    if story.words:
        steps = dict.fromkeys([text_of(story.words), story.figures])
        yield " ".join(f"= {step}" for step in steps if step != story.shown)
    if story.reasons:
        yield f"since {'; '.join(map(text_of, story.reasons))}"


def _aside(story: Story) -> str:
    asides = (
        source_text(story),
        story.page,
        moved_text(story),
        "as above" if story.is_repeat else "",
    )
    return "; ".join(filter(None, asides))


def _lines(story: Story, margin: str) -> Iterator[str]:
    """What goes under a story's own line."""
    yield from (tabular.paragraph(text, margin, f"{margin}  ") for text in _working(story) if text)
    titles, figures = (
        max((len(text) for text in column), default=0)
        for column in ([part.title for part in story.parts], [part.shown for part in story.parts])
    )
    for part in story.parts:
        share = f"  {share_text(part):>4}" if story.is_sum else ""
        line = tabular.one_line(
            f"{margin}{part.title:{min(titles, 44)}}  {part.shown:>{min(figures, 16)}}{share}  "
        )
        aside = tabular.paragraph(_aside(part), line, " " * min(len(line), 60))[len(line) :]
        yield line + tabular.dim(aside) if aside else line.rstrip()
        yield from _lines(part, margin + _STEP)


def as_text(top: Story, moves: LedgerReport, rulings: Sequence[Doubt]) -> str:
    aside = "; ".join(filter(None, (source_text(top), top.page)))
    lines = [tabular.titled_line(f"{top.title} = {top.shown}", aside).rstrip(), *_lines(top, "  ")]
    if top.inputs:
        given = "; ".join(f"{story.title} ({story.shown})" for story in top.inputs)
        lines.append(tabular.paragraph(f"Further down, from your design: {given}", "  ", "    "))
    if moves.columns:
        lines += [
            "",
            tabular.bold("What amendments did to it"),
            *lines_of(ledgers.table_blocks(moves, tabular.width())),
        ]
    if rulings:
        lines += ["", tabular.bold("Rulings that move it")]
        lines += [
            tabular.paragraph(doubts.of_one_figure(ruling, moves.metric), "  - ")
            for ruling in rulings
        ]
    if top.checked:
        lines += [
            "",
            tabular.paragraph(f"Checked against your book: {'; '.join(top.checked)}", "", "  "),
        ]
    lines += ["", tabular.one_line(f"To change this rule: {top.address}")]
    return "\n".join(
        [
            *lines,
            tabular.dim("Ask why of any name here to go further, or use --full for every step."),
        ]
    )


def as_json(story: Story) -> dict[str, Any]:
    return {
        "label": story.title,
        "shown": story.shown,
        "path": story.path or None,
        "page": story.page or None,
        "source": source_text(story) or None,
        "working": [text for text in _working(story) if text],
        "share": story.share,
        "moved_by": story.moved_by,
        "parts": list(map(as_json, story.parts)),
    }
