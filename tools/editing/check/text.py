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
    try:
        found, _ = parsed(path, contents)
    except InputError:
        raise Mismatch(path, "leave it unreadable") from None
    if not is_same(found, expected):
        raise Mismatch(path, "change more of it than was asked")


def is_same(one: Any, other: Any) -> bool:
    """Whether two values are the same TOML. To Python, 1 is true and nan is not nan."""
    if isinstance(one, Mapping) and isinstance(other, Mapping):
        return one.keys() == other.keys() and all(is_same(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(is_same, one, other))
    return repr(one) == repr(other)


def check_trivia(path: str, before: Layout, operation: Operation, after: Layout) -> None:
    """What is not the subject's own stays, in its order. What is moved keeps its comments too."""
    own = _subjects_own(before, operation)
    others = (span for span in before.trivia if not any(a <= span[0] < b for a, b in own))
    remaining = iter(_texts(after, after.trivia))
    lost = [text for text in _texts(before, [*others]) if text not in remaining]
    if isinstance(operation, Move):
        was, now = (Counter(_texts(layout, layout.trivia)) for layout in (before, after))
        lost += filter(None, was - now)
    if lost:
        raise Mismatch(path, f'lose the comment "{lost[0]}"' if lost[0] else "lose a blank line")


def _texts(layout: Layout, spans: Sequence[Span]) -> list[str]:
    return [layout.text[start:end].strip() for start, end in spans]


def _subjects_own(layout: Layout, operation: Operation) -> list[Span]:
    match operation:
        case Add() | Comment() | Rename() | Move(keeps_source=True):
            return []
        case Replace(keys):
            return [statement.value for statement in layout.under(keys) if statement.value]
        case Drop(keys, with_comments):
            spans = [*map(layout.with_gap, layout.owned(keys))]
            if with_comments:
                return spans
            blanks = ((a, b + 1) for a, b in layout.trivia if not layout.text[a:b].strip())
            return [blank for blank in blanks if any(a <= blank[0] < b for a, b in spans)]
        case Move(source):
            own = layout.under(source)
            above = [
                (layout.lead(statement), statement.span[0])
                for statement in own
                if layout.has_a_line(statement)
            ]
            return [*above, *map(layout.with_gap, layout.owned(source))]
        case _:
            assert_never(operation)
