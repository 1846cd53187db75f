"""Putting a value into a TOML text, in the layout that the text already has at that place."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from wainwright.rules.reading import is_tables
from wainwright.rules.sources import Keys, Statement
from wainwright.tools.editing.writer.layout import Layout
from wainwright.tools.editing.writer.new_text import block_text, heading_text, key_text, value_text
from wainwright.tools.editing.writer.operations import is_under, nested


class Content(NamedTuple):
    """A value, with whatever text it brings from another place."""

    value: object
    as_block: bool = False
    comments: Sequence[str] = ()  # to go above it
    beside: str = ""  # the end of its line, with a comment
    sections: Callable[[Keys], str] | None = None  # all of it as it was written, under other keys
    written: str = ""  # the value's own text, if it has comments inside

    def as_item(self, keys: Keys, indent: str, comma: str = ",") -> str:
        """The value as an item of a list, on lines of its own."""
        return self._replace(beside=comma + self.beside).as_lines(keys, indent)

    def as_pair(self, keys: Keys) -> str:
        """The text `key = value`; or just the value, if `keys` are empty or start with an index."""
        name_count = next(
            (depth for depth, key in enumerate(keys) if isinstance(key, int)), len(keys)
        )
        if not name_count:
            return self.written or value_text(self.value)
        if self.written and name_count == len(keys):
            return f"{key_text(keys)} = {self.written}"
        return (
            f"{key_text(keys[:name_count])} = {value_text(nested(keys[name_count:], self.value))}"
        )

    def as_lines(self, keys: Keys, indent: str = "") -> str:
        lines = [*self.comments, self.as_pair(keys) + self.beside]
        return "".join(f"{indent}{line}\n" for line in lines)

    def as_sections(self, keys: Keys) -> str:
        if self.sections:
            return self.sections(keys)
        return self.all_comments() + block_text(keys, self.value)

    def all_comments(self) -> str:
        return "".join(
            f"{comment.strip()}\n" for comment in (*self.comments, self.beside) if comment
        )


def added(layout: Layout, keys: Keys, content: Content, before: str | None) -> str:
    """The text with `content` added at `keys`, ahead of the key `before` if there is one."""
    neighbour = keys if isinstance(keys[-1], int) else (*keys[:-1], before or "")
    if following := next(iter(layout.under(neighbour)), None):
        return _added_before(layout, keys, content, following)
    depth = next(
        (length for length in range(len(keys) - 1, 0, -1) if layout.under(keys[:length])), 0
    )
    table = keys[:depth]
    opening = layout.at(table)
    dotted = [
        statement
        for statement in layout.under(table)
        if statement.value and statement is not opening
    ]
    if opening and opening.value:
        return _added_inline(layout, opening, keys, content)
    if dotted and dotted[-1].is_inline and (braces := layout.at(dotted[-1].holder)):
        return _added_inline(layout, braces, keys, content)
    is_table = is_tables(content.value)
    if isinstance(keys[depth], int) or (content.as_block and is_table):
        return _added_section(layout, keys, content.as_sections(keys))
    if opening or not table:
        return _added_to_section(layout, opening, keys, content)
    if dotted:
        return _line_after(layout, dotted[-1], keys, content)
    if is_table:  # its neighbours all have headings, and it is to come after them
        return _added_section(layout, keys, content.as_sections(keys))
    section = f"{heading_text(table)}\n{content.as_lines(keys[depth:])}"
    return _with_section(layout, layout.comments_start(layout.under(table)[0]), section)


def _added_before(layout: Layout, keys: Keys, content: Content, following: Statement) -> str:
    text, inner = layout.text, keys[len(following.holder) :]
    if following.value is None:
        if is_tables(content.value):
            return _with_section(
                layout, layout.comments_start(following), content.as_sections(keys)
            )
        return added(layout, keys, content, None)
    if not following.is_inline:
        at = layout.comments_start(following)
        return text[:at] + content.as_lines(inner, _indent(layout, following)) + text[at:]
    if layout.has_own_line(following):
        at = layout.comments_start(following)
        return text[:at] + content.as_item(inner, _indent(layout, following)) + text[at:]
    at, new = following.span[0], f"{content.as_pair(inner)}, "
    return with_comments_above(layout, at, text[:at] + new + text[at:], content)


def _added_inline(layout: Layout, container: Statement, keys: Keys, content: Content) -> str:
    """The text with `content` added last in the braces or brackets of `container`."""
    text, new = layout.text, content.as_pair(keys[len(container.keys) :])
    members, close = layout.written_in(container.keys), container.span[1] - 1
    if not members and text[close] == "}":
        text = f"{text[:close].rstrip(' ')} {new} {text[close:]}"
    elif not members:
        text = text[:close] + new + text[close:]
    elif layout.has_own_line(last := members[-1]):
        end, next_line = last.span[1], layout.line_end(last.span[1])
        comma = layout.comma_after(last)
        if comma is None or comma < next_line:
            # The new last item has a trailing comma only if the old one had.
            after_old, after_new = (",", "") if comma is None else ("", ",")
            line = content.as_item(keys[len(container.keys) :], _indent(layout, last), after_new)
            return text[:end] + after_old + text[end:next_line] + line + text[next_line:]
        text = f"{text[: comma + 1]} {new}{text[comma + 1 :]}"  # the comma is on a later line
    else:
        text = f"{text[: last.span[1]]}, {new}{text[last.span[1] :]}"
    return with_comments_above(layout, container.span[0], text, content)


def with_comments_above(layout: Layout, offset: int, text: str, content: Content) -> str:
    """`text` with the content's comments above the outermost statement around `offset`.

    They go there because braces can hold no comment.
    """
    outermost = [line for line in layout.lines if line.span[0] <= offset][-1]
    at = layout.line_start(outermost.span[0])
    return text[:at] + content.all_comments() + text[at:]


def _added_to_section(
    layout: Layout, heading: Statement | None, keys: Keys, content: Content
) -> str:
    table = heading.keys if heading else ()
    if pairs := layout.written_in(table):
        return _line_after(layout, pairs[-1], keys, content)
    lines = content.as_lines(keys[len(table) :])
    if heading:
        at = layout.line_end(heading.span[1])
        return layout.text[:at] + lines + layout.text[at:]
    at = layout.comments_start(layout.headings[0]) if layout.headings else len(layout.text)
    return _with_section(layout, at, lines)


def _line_after(layout: Layout, pair: Statement, keys: Keys, content: Content) -> str:
    at = layout.line_end(pair.span[1])
    lines = content.as_lines(keys[len(pair.holder) :], _indent(layout, pair))
    return layout.text[:at] + lines + layout.text[at:]


def _added_section(layout: Layout, keys: Keys, section: str) -> str:
    """The text with `section` after the last section of the nearest table that has any."""
    for depth in range(len(keys) - 1, 0, -1):
        if related := [
            heading for heading in layout.headings if is_under(heading.keys, keys[:depth])
        ]:
            if related[-1] is not layout.headings[-1]:
                return _with_section(layout, layout.extent(related[-1])[1], section)
            break
    return _with_section(layout, len(layout.text), section)


def _with_section(layout: Layout, at: int, section: str) -> str:
    """The text with `section` put in at an offset, and a blank line on each side of it."""
    above = "" if not at or layout.is_blank_at(layout.line_start(at - 1)) else "\n"
    below = "" if layout.is_blank_at(at) else "\n"
    return layout.text[:at] + above + section + below + layout.text[at:]


def _indent(layout: Layout, statement: Statement) -> str:
    return layout.text[layout.line_start(statement.span[0]) : statement.span[0]]
