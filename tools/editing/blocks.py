"""A design's text, cut at its [headings], so that a part can be moved with its comments."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import tomlkit

from wainwright.rules.reading.leaves import Words
from wainwright.rules.sources.names import normalized
from wainwright.rules.sources.positions import Keys, headings

_COMMENTS_ABOVE = re.compile(r"(?:^[ \t]*#[^\n]*\n)*[ \t]*\Z", re.MULTILINE)


class Block(NamedTuple):
    keys: Keys
    lead: str
    heading: str
    body: str = "\n"

    @property
    def path(self) -> Words:
        words = (normalized(k) if isinstance(k, str) else str(k + 1) for k in self.keys)
        return tuple(word.replace(".", "_") for word in words)

    def is_in(self, part: Words) -> bool:
        return self.path[: len(part)] == part

    def at(self, keys: Keys) -> "Block":
        names = tomlkit.key([key for key in keys if isinstance(key, str)]).as_string().strip()
        heading = f"[[{names}]]" if isinstance(keys[-1], int) else f"[{names}]"
        return self._replace(keys=keys, heading=heading)


def cut(text: str) -> list[Block]:
    """The first has no heading."""
    blocks, end = [Block((), "", "")], 0
    for keys, (start, stop) in headings(text):
        between = text[end:start]
        lead = found[0] if (found := _COMMENTS_ABOVE.search(between, 1 if end else 0)) else ""
        blocks[-1] = blocks[-1]._replace(body=between[: len(between) - len(lead)])
        blocks.append(Block(keys, lead, text[start:stop]))
        end = stop
    blocks[-1] = blocks[-1]._replace(body=text[end:])
    return blocks


def put_in(blocks: Sequence[Block], place: int, new: Sequence[Block]) -> str:
    """The text, with a blank line on each side of what is put in."""
    stretches = (blocks[:place], new, blocks[place:])
    texts = ("".join(b.lead + b.heading + b.body for b in each).rstrip() for each in stretches)
    return "\n\n".join(filter(None, texts)) + "\n"
