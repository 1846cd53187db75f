"""Checking a new text against the operations that made it: its data, comments and blank lines."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, assert_never

from wainwright.rules.reading import parsed
from wainwright.rules.sources import InputError, Span
from wainwright.tools.editing.check.mismatch import Mismatch
from wainwright.tools.editing.writer.layout import Layout
from wainwright.tools.editing.writer.operations import (
    Add,
    Comment,
    Drop,
    Move,
    Operation,
    Rename,
    Replace,
)


def check_data(path: str, contents: bytes, expected: Mapping[str, Any]) -> None:
    """Raise Mismatch unless `contents` parse to just the `expected` data."""
    try:
        actual, _ = parsed(path, contents)
    except InputError:
        raise Mismatch(path, "leave it unreadable") from None
    if not is_same_toml(actual, expected):
        raise Mismatch(path, "change more of it than was asked")


def is_same_toml(one: Any, other: Any) -> bool:
    """Whether two values are the same TOML. To Python, 1 is true and nan is not nan."""
    if isinstance(one, Mapping) and isinstance(other, Mapping):
        return one.keys() == other.keys() and all(is_same_toml(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(is_same_toml, one, other))
    return repr(one) == repr(other)


def check_trivia(path: str, before: Layout, operation: Operation, after: Layout) -> None:
    """Raise Mismatch if an operation has lost or reordered a comment or a blank line.

    Only those that its subject owns may go, and a move must keep its comments too.
    """
    owned = _owned_by_subject(before, operation)
    others = (
        span for span in before.trivia if not any(start <= span[0] < end for start, end in owned)
    )
    remaining = iter(_texts(after, after.trivia))
    lost = [text for text in _texts(before, [*others]) if text not in remaining]
    if isinstance(operation, Move):
        was, now = (Counter(_texts(layout, layout.trivia)) for layout in (before, after))
        lost += filter(None, was - now)
    if lost:
        raise Mismatch(path, f'lose the comment "{lost[0]}"' if lost[0] else "lose a blank line")


def _texts(layout: Layout, spans: Sequence[Span]) -> list[str]:
    return [layout.text[start:end].strip() for start, end in spans]


def _owned_by_subject(layout: Layout, operation: Operation) -> list[Span]:
    """The spans in which an operation may remove comments and blank lines."""
    match operation:
        case Add() | Comment() | Rename() | Move(keeps_source=True):
            return []
        case Replace(keys):
            return [statement.value for statement in layout.under(keys) if statement.value]
        case Drop(keys, with_comments):
            spans = [*map(layout.with_gap, layout.owned(keys))]
            if with_comments:
                return spans
            blanks = (
                (start, end + 1)
                for start, end in layout.trivia
                if not layout.text[start:end].strip()
            )
            return [
                blank for blank in blanks if any(start <= blank[0] < end for start, end in spans)
            ]
        case Move(source):
            statements = layout.under(source)
            above = [
                (layout.comments_start(statement), statement.span[0])
                for statement in statements
                if layout.has_own_line(statement)
            ]
            return [*above, *map(layout.with_gap, layout.owned(source))]
        case _:
            assert_never(operation)
