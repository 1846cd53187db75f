"""Writing a rule as a person would: a line for each thing, with dotted keys."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import tomlkit
from tomlkit.container import Container
from tomlkit.items import InlineTable, Table

from wainwright.rules.sources.names import find

Lines: TypeAlias = Mapping[tuple[str, ...], object]


def inline(value: object) -> Any:
    """On one line, with a space inside its braces."""
    if not isinstance(value, Mapping):
        return value
    pairs = (tomlkit.dumps({key: inline(inner)}).strip() for key, inner in value.items())
    return tomlkit.value(f"{{ {', '.join(pairs)} }}" if value else "{}")


def as_text(lines: Lines) -> str:
    return "".join(
        f"{tomlkit.key(keys).as_string().strip()} = {tomlkit.item(inline(value)).as_string()}\n"
        for keys, value in lines.items()
    )


def put_line(document: Container, keys: tuple[str, ...], value: object) -> None:
    """In the innermost table that is written for it, under a heading or in braces."""
    if found := _innermost(document, keys[:-1]):
        table, depth = found
    else:
        table, depth = document, 0
    if isinstance(table, InlineTable):
        for key in reversed(keys[depth + 1 :]):
            value = {key: value}
        table[keys[depth]] = inline(value)
    else:
        table.append(tomlkit.key(keys[depth:]), inline(value))


def _innermost(container: Container, keys: tuple[str, ...]) -> tuple[Any, int] | None:
    found: list[tuple[Any, int]] = []
    for key, item in container.body if keys else ():
        if key and find(keys[0], [key.key]) and isinstance(item, Table | InlineTable):
            inner = _innermost(item.value, keys[1:])
            is_written = isinstance(item, InlineTable) or not (
                key.is_dotted() or item.is_super_table()
            )
            found += [(inner[0], inner[1] + 1)] if inner else [(item, 1)] * is_written
    return max(found, key=lambda each: each[1], default=None)


def without_blanks(value: Any) -> Any:
    if not isinstance(value, Mapping):
        return value
    return {key: inner for key, inner in value.items() if inner != ""}
