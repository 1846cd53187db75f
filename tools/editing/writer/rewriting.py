"""The text that an operation leaves. All that it does not name stays as it was written."""

import functools
from collections.abc import Iterable, Mapping
from typing import Any, assert_never

from wainwright.rules.sources import Keys, Span, Statement
from wainwright.tools.editing.writer.adding import Content, added, with_comments_above
from wainwright.tools.editing.writer.layout import Layout
from wainwright.tools.editing.writer.new_text import heading_text, key_text, value_text
from wainwright.tools.editing.writer.operations import (
    Add,
    Comment,
    Drop,
    Move,
    Operation,
    Rename,
    Replace,
    is_under,
    value_at,
)


def rewritten(layout: Layout, data: Mapping[str, Any], operation: Operation) -> Layout:
    """The layout after an operation. `data` is what the text says before it."""
    match operation:
        case Add(keys, value, before, as_block):
            return Layout(added(layout, keys, Content(value, as_block), before))
        case Replace(keys, value):
            [span] = [statement.value for statement in layout.under(keys) if statement.value]
            return Layout(_spliced(layout.text, [(span, value_text(value))]))
        case Drop(keys, with_comments):
            return _dropped(layout, keys, with_comments)
        case Rename(keys, name):
            words = (_key_span(statement, len(keys) - 1) for statement in layout.under(keys))
            return Layout(_spliced(layout.text, ((span, key_text((name,))) for span in words)))
        case Move():
            return _moved(layout, value_at(data, operation.source), operation)
        case Comment(keys, lines):
            start = layout.under(keys)[0].span[0]
            return Layout(
                with_comments_above(layout, start, layout.text, Content({}, comments=lines))
            )
        case _:
            assert_never(operation)


def _spliced(text: str, splices: Iterable[tuple[Span, str]]) -> str:
    for (start, end), new in sorted(splices, reverse=True):
        text = text[:start] + new + text[end:]
    return text


def _key_span(statement: Statement, index: int) -> Span:
    """The span in which a statement spells the key at `index` of its keys."""
    earlier = statement.keys[len(statement.holder) : index]
    return statement.words[sum(isinstance(key, str) for key in earlier)]


def _dropped(layout: Layout, keys: Keys, with_comments: bool = True) -> Layout:
    first = layout.under(keys)[0]
    stand_in = _empty_table_text(first, keys) if _anchors_its_table(layout, keys) else ""
    if first.is_inline:
        # Last first, and one at a time, so that no two claim one comma.
        for number in reversed(range(len(layout.under(keys)))):
            statement, span = layout.under(keys)[number], layout.owned(keys)[number]
            is_replaced = stand_in and not number
            splices = (
                [(statement.span, stand_in)] if is_replaced else _cuts(layout, statement, span)
            )
            layout = Layout(_spliced(layout.text, splices))
        return layout
    splices = []
    for number, span in enumerate(layout.owned(keys)):
        lines = [] if with_comments else layout.comments_in(span)
        if stand_in and not number:
            lines.append(stand_in)
        replacement = "".join(f"{line}\n" for line in lines)
        splices.append((span if lines else layout.with_gap(span), replacement))
    return Layout(_spliced(layout.text, splices))


def _anchors_its_table(layout: Layout, keys: Keys) -> bool:
    """Whether the table around `keys` is only implied, and would vanish or move without them."""
    holder = keys[:-1]
    if not holder or isinstance(keys[-1], int) or layout.at(holder):
        return False
    first, *_ = mentions = layout.under(holder)
    others = [mention for mention in mentions if not is_under(mention.keys, keys)]
    if not is_under(first.keys, keys) or not others:
        return not others
    between = (heading for heading in layout.headings if first.span < heading.span < others[0].span)
    is_all_headings = all(mention.value is None for mention in mentions)
    return is_all_headings and any(not is_under(statement.keys, holder) for statement in between)


def _empty_table_text(dropped: Statement, keys: Keys) -> str:
    """The text of an empty table, to stand in for the one that only `dropped` implied."""
    if dropped.value is None:
        return heading_text(keys[:-1])
    return f"{key_text(keys[len(dropped.holder) : -1])} = {{}}"


def _cuts(layout: Layout, statement: Statement, extent: Span) -> list[tuple[Span, str]]:
    """The splices that remove a statement in braces or brackets, and its comma."""
    comma, siblings = layout.comma_after(statement), layout.written_in(statement.holder)
    if comma is not None and comma >= extent[1]:
        rest = layout.text[comma + 1 :]
        return [(extent, ""), ((comma, len(layout.text) - len(rest.lstrip(" "))), "")]
    if comma is None and not layout.has_own_line(statement) and siblings[1:]:
        comma = layout.comma_after(siblings[-2]) or 0
        if not layout.text[comma + 1 : extent[0]].strip(" "):
            return [((comma, extent[1]), "")]
    return [(extent, "")]


def _moved(layout: Layout, value: object, move: Move) -> Layout:
    statements = layout.under(move.source)
    is_all_sections = all(statement.value is None for statement in statements)
    if is_all_sections and move.target == (*move.source, 0) and statements[0].keys == move.source:
        return Layout(_spliced(layout.text, [(statements[0].span, heading_text(move.target))]))
    content = _moved_content(layout, statements, value)
    if (
        move.source == move.target
        and not statements[1:]
        and statements[0].keys == move.source
        and statements[0].value
    ):
        content = _as_written(layout, statements[0].value, content)
    if is_all_sections:
        content = content._replace(sections=functools.partial(_sections, layout, move.source))
    if not move.keeps_source:
        pairs = (
            statement
            for statement in statements
            if statement.value and layout.has_own_line(statement)
        )
        above = ((layout.comments_start(pair), layout.line_start(pair.span[0])) for pair in pairs)
        layout = Layout(_spliced(layout.text, ((span, "") for span in above)))
        layout = _dropped(layout, move.source)
    return Layout(added(layout, move.target, content, move.before))


def _moved_content(layout: Layout, statements: list[Statement], value: object) -> Content:
    """A moved value with its comments, including those above it that it does not own."""
    comments: list[str] = []
    for statement in statements:
        start, end = layout.extent(statement)
        comments += layout.comments_in(
            (layout.comments_start(statement) if layout.has_own_line(statement) else start, end)
        )
    is_one_line = not statements[1:] and statements[0].value and layout.has_own_line(statements[0])
    end = statements[0].span[1]
    if is_one_line and (beside := layout.comments_in((end, layout.line_end(end)))):
        return Content(value, True, comments[:-1], f"  {beside[0]}")
    return Content(value, True, comments)


def _as_written(layout: Layout, span: Span, content: Content) -> Content:
    """`content` with its own lines and the comments among them, for a value that is reordered."""
    inner = layout.comments_in(span)
    above = content.comments[: len(content.comments) - len(inner)]
    return content._replace(as_block=False, comments=above, written=layout.text[slice(*span)])


def _sections(layout: Layout, source: Keys, target: Keys) -> str:
    """The sections at `source`, as they are written but for their headings."""
    statements, texts = layout.under(source), []
    if isinstance(target[-1], int) and statements[0].keys != source:
        texts.append(f"{heading_text(target)}\n")
        if late_heading := layout.at(
            source
        ):  # it came after its own parts, as an item of a list cannot
            statements, texts = (
                [late_heading, *(other for other in statements if other is not late_heading)],
                [],
            )
    for statement in statements:
        (start, end), heading = layout.extent(statement), statement.span
        new = heading_text((*target, *statement.keys[len(source) :]))
        texts.append(layout.text[start : heading[0]] + new + layout.text[heading[1] : end])
    return "\n".join(texts)
