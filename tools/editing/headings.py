"""Keeping the comments above a [heading] with that heading.

tomlkit counts them as the end of the table before, so an edit there would part or delete them.
"""

from collections.abc import Iterator

import tomlkit
from tomlkit.container import Container
from tomlkit.items import AoT, Comment, Item, Null, Table, Whitespace


class CommentedDocument:
    def __init__(self, text: str) -> None:
        self.root = tomlkit.parse(text)
        self._leads: dict[int, tuple[Table, str]] = {}
        above: list[tuple[Container, int, Item]] = []
        for container, index, item in _in_order(self.root):
            if isinstance(item, Comment | Table) and above and isinstance(above[-1][2], Whitespace):
                above = above[-1:]  # what is before a blank line belongs to the table before
            if isinstance(item, Comment | Whitespace):
                above.append((container, index, item))
                continue
            if isinstance(item, Table):
                self._leads[id(item)] = item, "".join(each.as_string() for _, _, each in above)
                for holder, place, _ in above:
                    holder.body[place] = (None, Null())
            above = []

    def text(self) -> str:
        tables = [item for _, _, item in _in_order(self.root) if isinstance(item, Table)]
        indents = [table.trivia.indent for table in tables]
        for table in tables:
            _, lead = self._leads.get(id(table), (table, "\n"))
            table.trivia.indent = lead + table.trivia.indent.lstrip("\n")
        text = tomlkit.dumps(self.root)
        for table, indent in zip(tables, indents, strict=True):
            table.trivia.indent = indent
        return text


def _in_order(container: Container) -> Iterator[tuple[Container, int, Item]]:
    """All that is written, from the top down. A table is listed only if it has a heading."""
    for index, (key, item) in enumerate(container.body):
        if isinstance(item, AoT | Table) and not (key and key.is_dotted()):
            for table in item.body if isinstance(item, AoT) else [item]:
                if isinstance(item, AoT) or _has_heading(table):
                    yield container, index, table
                yield from _in_order(table.value)
        elif isinstance(item, Table):
            yield container, index, Null()
            yield from _in_order(item.value)
        elif not isinstance(item, Null):
            yield container, index, item


def _has_heading(table: Table) -> bool:
    plain = (
        item
        for key, item in table.value.body
        if not isinstance(item, AoT | Table | Whitespace | Null) or (key and key.is_dotted())
    )
    return not table.is_super_table() or any(True for _ in plain)
