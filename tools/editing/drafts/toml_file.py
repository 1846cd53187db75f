"""A TOML file open for editing. Its data is changed by operations, and its text follows."""

import codecs
import copy
import difflib
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, Self

from wainwright.rules.reading import is_list_of_parts, is_tables, parsed
from wainwright.rules.sources import Keys, Statement, find
from wainwright.tools.editing.check.text import check_data, check_trivia, is_same_toml
from wainwright.tools.editing.writer.layout import Layout
from wainwright.tools.editing.writer.operations import (
    Add,
    Comment,
    Drop,
    Move,
    Operation,
    Rename,
    Replace,
    apply,
    is_under,
    value_at,
)
from wainwright.tools.editing.writer.rewriting import rewritten


def number_or_text(text: str) -> str | float:
    """The value to write for a text: a number if it is a plain one, so that it has no quotes."""
    number = re.fullmatch(r"-?(?:0|[1-9]\d{0,14})(?P<decimals>\.\d+)?", text.strip())
    if not number:
        return text
    return float(text) if number["decimals"] else int(text)


def encoded_like(text: str, original: bytes) -> bytes:
    """`text` as bytes, with the original's byte-order mark and line ends."""
    mark = codecs.BOM_UTF8 if original.startswith(codecs.BOM_UTF8) else b""
    line_end = "\r\n" if b"\r\n" in original else "\n"
    return mark + text.replace("\n", line_end).encode("utf-8", "replace")


def _are_like_lists(old: object, new: object) -> bool:
    are_lists = isinstance(old, list) and isinstance(new, list) and bool(new)
    return are_lists and is_list_of_parts(old) == is_list_of_parts(new)


class TomlFile:
    """A TOML file's data and text, which each operation changes together."""

    def __init__(self, path: str, contents: bytes) -> None:
        self.path = path
        data, location = parsed(path, contents)
        self.data = copy.deepcopy(data)
        self._original, self._first_text = contents, location.source.text
        self._contents: bytes | None = contents
        is_ended = self._first_text[-1:] in ("", "\n")
        self._layout = Layout(self._first_text if is_ended else f"{self._first_text}\n")

    def fork(self) -> Self:
        """A copy on which to try something."""
        fork = copy.copy(self)
        fork.data = copy.deepcopy(self.data)
        return fork

    def contents(self) -> bytes:
        """The new text, once it has been read back and found to say just what the data does."""
        if self._contents is None:
            text = self._layout.text or "\n"
            if text.rsplit("\n", 2)[-2] == self._first_text.rpartition("\n")[2] != "":
                text = text.removesuffix("\n")  # its last line never had an end
            is_as_it_was = text == self._first_text
            contents = self._original if is_as_it_was else encoded_like(text, self._original)
            check_data(self.path, contents, self.data)
            self._contents = contents
        return self._contents

    def _do(self, operation: Operation) -> None:
        after = rewritten(self._layout, self.data, operation)
        check_trivia(self.path, self._layout, operation, after)
        apply(operation, self.data)
        self._layout, self._contents = after, None

    def spelled(self, keys: Keys) -> Keys:
        """`keys` as the file spells any that it has, since the readers forgive capitals."""
        spelling: list[str | int] = []
        holder: Any = self.data
        for key in keys:
            if isinstance(holder, Mapping) and isinstance(key, str):
                key = key if len(key) == 1 else find(key, holder) or key
                holder = holder.get(key)
            elif isinstance(holder, list) and isinstance(key, int):
                holder = holder[key] if key < len(holder) else None
            else:
                holder = None
            spelling.append(key)
        return tuple(spelling)

    def get(self, keys: Keys) -> Any:
        """The value at these keys, or None if the file has none."""
        try:
            return value_at(self.data, self.spelled(keys))
        except (LookupError, TypeError):
            return None

    def has(self, keys: Keys) -> bool:
        return self.get(keys) is not None

    def add(
        self, keys: Keys, value: object, as_block: bool = False, before: str | None = None
    ) -> None:
        self._do(Add((*self.spelled(keys[:-1]), keys[-1]), value, before, as_block))

    def assign(self, keys: Keys, value: Any, as_block: bool = False) -> None:
        """Set a value, touching only what differs, so the rest keeps its spelling and comments."""
        keys, old = self.spelled(keys), self.get(keys)
        if old is None:
            self.add(keys, value, as_block)
        elif isinstance(old, Mapping) and isinstance(value, Mapping):
            kept = {self.spelled((*keys, key))[-1] for key in value}
            for key, inner in value.items():
                self.assign((*keys, key), inner, as_block)
            for key in [key for key in old if key not in kept]:
                self.drop((*keys, key), with_comments=is_tables(old[key]))
        elif _are_like_lists(old, value):
            self._assign_items(keys, [*old], value)
        elif not ((statement := self._layout.at(keys)) and statement.value):
            # The old value is spread over the file, so there is no one place to replace it.
            self.drop(keys, with_comments=False)
            self.add(keys, value, as_block)
        elif not is_same_toml(old, value):
            self._do(Replace(keys, value))

    def _assign_items(self, keys: Keys, old: list[Any], new: list[Any]) -> None:
        matcher = difflib.SequenceMatcher(None, [*map(repr, old)], [*map(repr, new)], False)
        for tag, start, end, new_start, new_end in reversed(matcher.get_opcodes()):
            items = [] if tag == "equal" else new[new_start:new_end]
            if len(items) == end - start:
                for index, item in enumerate(items, start):
                    self.assign((*keys, index), item)
            elif tag != "equal":
                for index, item in enumerate(items, end):
                    self.add((*keys, index), item)
                for index in reversed(range(start, end)):
                    self.drop((*keys, index))

    def drop(self, keys: Keys, with_comments: bool = True) -> None:
        keys = self.spelled(keys)
        is_an_only_item = isinstance(keys[-1], int) and len(self.get(keys[:-1])) == 1
        # A list that is written as [[headings]] cannot be empty.
        is_whole_list = is_an_only_item and not self._layout.at(keys[:-1])
        keys = keys[:-1] if is_whole_list else keys
        self._hold_place(keys)
        self._do(Drop(keys, with_comments))

    def _hold_place(self, leaving: Keys) -> None:
        """Keep a table in its place, when the key that first names it is about to go.

        A table stands where it is first named, so its next key is moved up.
        """
        holder, layout = leaving[:-1], self._layout
        if not holder or isinstance(leaving[-1], int) or layout.at(holder):
            return
        first, *rest = layout.under(holder)
        staying = next(
            (statement for statement in rest if not is_under(statement.keys, leaving)), None
        )
        if not (staying and first.value and is_under(first.keys, leaving)):
            return
        between = (
            statement
            for statement in layout.statements
            if first.span < statement.span < staying.span
        )
        if any(
            not is_under(statement.keys, holder) and self._is_in_a_table(statement)
            for statement in between
        ):
            keys = staying.keys[: len(leaving)]
            self._do(Move(keys, keys, before=str(leaving[-1])))

    def _is_in_a_table(self, statement: Statement) -> bool:
        """Whether a statement is part of a table, and not a plain key whose place means nothing."""
        return is_tables(value_at(self.data, statement.keys[: len(statement.holder) + 1]))

    def is_written(self, keys: Keys) -> bool:
        """Whether the keys have their own statement, and are not just implied by longer ones."""
        return self._layout.at(keys) is not None

    def comments(self) -> Counter[str]:
        return self._layout.comments()

    def comment(self, keys: Keys, lines: Sequence[str]) -> None:
        if lines:
            self._do(Comment(self.spelled(keys), lines))

    def take_out(self, keys: Keys, within: Keys, with_comments: bool = True) -> None:
        """Drop a value, and each table or list that it leaves empty, as far up as `within`."""
        self.drop(keys, with_comments)
        self.prune(keys[:-1], within)

    def prune(self, keys: Keys, within: Keys) -> None:
        """Drop the empty tables and lists from `keys` up to `within`.

        Their comments stay, since they were about more than what has gone.
        """
        while len(keys) > len(within) and not self.get(keys):
            if self.has(keys):
                self.drop(keys, with_comments=False)
            keys = keys[:-1]

    def rename(self, keys: Keys, name: str) -> None:
        self._do(Rename(self.spelled(keys), name))

    def move(self, source: Keys, target: Keys, before: str | None = None) -> None:
        source, target = self.spelled(source), (*self.spelled(target[:-1]), target[-1])
        if source[:-1] != target[:-1]:
            self._hold_place(source)
        self._do(Move(source, target, before))

    def copy(self, source: Keys, target: Keys) -> None:
        target = (*self.spelled(target[:-1]), target[-1])
        self._do(Move(self.spelled(source), target, keeps_source=True))
