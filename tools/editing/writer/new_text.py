"""TOML for what is new, as tomli-w writes it."""

from collections.abc import Mapping
from typing import Any

import tomli_w

from wainwright.rules.reading import is_list_of_parts
from wainwright.rules.sources import Keys, statements
from wainwright.tools.editing.writer.operations import nested, value_at

_LONGEST_LINE = 100


def key_text(keys: Keys) -> str:
    """Keys as one dotted key. The indexes of lists are left out, as they are in a heading."""
    names = (key for key in keys if isinstance(key, str))
    return ".".join(tomli_w.dumps({name: 0}).removesuffix(" = 0\n") for name in names)


def heading_text(keys: Keys) -> str:
    return f"[[{key_text(keys)}]]" if isinstance(keys[-1], int) else f"[{key_text(keys)}]"


def value_text(value: Any) -> str:
    """A value as TOML, on one line."""
    if isinstance(value, Mapping):
        pairs = ", ".join(f"{key_text((key,))} = {value_text(value[key])}" for key in value)
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(value_text, value))}]"
    return tomli_w.dumps({"x": value}).removeprefix("x = ").removesuffix("\n")


def file_text(data: Mapping[str, Any]) -> str:
    """A whole file as TOML. A short list goes on one line, so that rows still look like rows."""
    text = tomli_w.dumps(data)
    for statement in reversed(statements(text)):
        if statement.value and not statement.is_inline and text[statement.value[0]] == "[":
            folded = value_text(value_at(data, statement.keys))
            if statement.value[0] - statement.span[0] + len(folded) <= _LONGEST_LINE:
                text = text[: statement.value[0]] + folded + text[statement.value[1] :]
    return text


def block_text(keys: Keys, value: Any) -> str:
    """A table under its heading; or a list of them, each under its own."""
    if is_list_of_parts(value):
        return "\n".join(block_text((*keys, index), item) for index, item in enumerate(value))
    names = tuple(key for key in keys if isinstance(key, str))
    text = file_text(nested(names, value))
    if isinstance(keys[-1], str):
        return text
    plain = f"{heading_text(names)}\n"
    body = text.removeprefix(plain) if text.startswith(plain) else f"\n{text}"
    return f"{heading_text(keys)}\n{body}"
