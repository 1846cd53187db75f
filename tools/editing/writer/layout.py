"""The layout of a TOML text: its statements, and which comments and blank lines each one owns.

A [heading] owns its section, the comments that touch the section above and below, and one blank
line that parts it from the section before. A key or an item owns the rest of its line, and if it
stands for a table, the comments just above. The comments at the very top belong to the file.
"""

import bisect
import functools
import itertools
import re
from collections import Counter

from wainwright.rules.cache import SMALL, memoized
from wainwright.rules.sources import Keys, Span, Statement, statements, trivia
from wainwright.tools.editing.writer.operations import is_under

_REST_OF_LINE = re.compile(r"[ \t]*,?[ \t]*(?:#[^\n]*)?\n")
_TO_A_COMMA = re.compile(r"(?:\s|#[^\n]*+)*+,")
# Memoized, since an edit starts from the last one's text.
_statements = memoized(lambda text: SMALL + len(text) // 50)(statements)


class Layout:
    """A TOML text, and where its statements and comments stand."""

    def __init__(self, text: str) -> None:
        """`text` is valid TOML, and is empty or ends with a line end."""
        self.text = text

    @functools.cached_property
    def statements(self) -> list[Statement]:
        return _statements(self.text)

    @functools.cached_property
    def trivia(self) -> list[Span]:
        return trivia(self.text)

    @functools.cached_property
    def lines(self) -> list[Statement]:
        """The statements that begin a line of the file, as against those in braces or brackets."""
        return [statement for statement in self.statements if not statement.is_inline]

    @functools.cached_property
    def headings(self) -> list[Statement]:
        return [line for line in self.lines if line.value is None]

    def at(self, keys: Keys) -> Statement | None:
        """The statement with these keys. A table that longer keys only imply has none."""
        return next((statement for statement in self.statements if statement.keys == keys), None)

    def under(self, keys: Keys) -> list[Statement]:
        """The outermost statements that make up the value at these keys."""
        return [
            statement
            for statement in self.statements
            if is_under(statement.keys, keys) and len(statement.holder) < len(keys)
        ]

    def written_in(self, holder: Keys) -> list[Statement]:
        """The keys or items that are written directly in one table or list."""
        return [
            statement
            for statement in self.statements
            if statement.holder == holder and statement.value
        ]

    def line_start(self, offset: int) -> int:
        return self.text.rfind("\n", 0, offset) + 1

    def line_end(self, offset: int) -> int:
        return self.text.index("\n", offset) + 1

    def has_own_line(self, statement: Statement) -> bool:
        """Whether nothing shares a statement's lines but a comma and a comment."""
        start, end = statement.span
        is_first = not self.text[self.line_start(start) : start].strip()
        return is_first and bool(_REST_OF_LINE.match(self.text, end))

    def comma_after(self, statement: Statement) -> int | None:
        match = _TO_A_COMMA.match(self.text, statement.span[1])
        return match.end() - 1 if match else None

    def is_blank_at(self, offset: int) -> bool:
        """Whether the line that starts at `offset` is blank. The end of the text counts too."""
        return offset == len(self.text) or not self.text[offset : self.line_end(offset)].strip()

    @functools.cached_property
    def _comment_lines(self) -> frozenset[int]:
        """The start of each line that has only a comment."""
        comments = (start for start, end in self.trivia if self.text[start] == "#")
        starts = ((self.line_start(start), start) for start in comments)
        return frozenset(line for line, start in starts if not self.text[line:start].strip())

    def comments_start(self, statement: Statement) -> int:
        """The offset of the comments just above a statement, or of its line if it has none."""
        start = own_line = self.line_start(statement.span[0])
        while start and self.line_start(start - 1) in self._comment_lines:
            start = self.line_start(start - 1)
        return start or own_line

    def extent(self, statement: Statement) -> Span:
        """The span of a heading's section, of a statement's own lines, or else of the statement."""
        if statement.value is None:
            return self._section(statement)
        if self.has_own_line(statement):
            return self.line_start(statement.span[0]), self.line_end(statement.span[1])
        return statement.span

    def _section(self, heading: Statement) -> Span:
        later = self.lines[bisect.bisect(self.lines, heading.span, key=lambda line: line.span) :]
        pairs = [*itertools.takewhile(lambda line: line.value, later)]
        limit = self.comments_start(later[len(pairs)]) if later[len(pairs) :] else len(self.text)
        end = self.line_end([heading, *pairs][-1].span[1])
        while end < limit and end in self._comment_lines:
            end = self.line_end(end)
        return self.comments_start(heading), end

    def owned(self, keys: Keys) -> list[Span]:
        """The spans that the value at these keys owns. Consecutive sections are one span."""
        spans: list[Span] = []
        was_a_section = False
        for statement in self.under(keys):
            start, end = self.extent(statement)
            is_of_a_table = statement.value and (
                statement.keys != keys or self.text[statement.value[0]] == "{"
            )
            if is_of_a_table and self.has_own_line(statement):
                start = self.comments_start(statement)
            if (
                was_a_section
                and not statement.value
                and not self.text[spans[-1][1] : start].strip()
            ):
                start = spans.pop()[0]
            spans.append((start, end))
            was_a_section = not statement.value
        return spans

    def with_gap(self, span: Span) -> Span:
        """A span of sections, widened by the blank line that removing it would leave to spare."""
        start, end = span
        has_a_heading = any(start <= heading.span[0] < end for heading in self.headings)
        if not (has_a_heading and self.is_blank_at(end)):
            return span
        if not start:
            return span if end == len(self.text) else (start, self.line_end(end))
        above = self.line_start(start - 1)
        return (above, end) if self.is_blank_at(above) else span

    def comments(self) -> Counter[str]:
        return Counter(comment.strip() for comment in self.comments_in((0, len(self.text))))

    def comments_in(self, span: Span) -> list[str]:
        texts = (self.text[start:end] for start, end in self.trivia if span[0] <= start < span[1])
        return [text for text in texts if text.strip()]
