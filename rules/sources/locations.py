"""A text that definitions come from, and a place in it."""

import functools
import os
from typing import TYPE_CHECKING, NamedTuple

from wainwright.rules.sources.names import normalized

if TYPE_CHECKING:
    from wainwright.rules.sources.positions import Keys, Position

SHIPPED = os.path.normpath(os.path.join(os.path.realpath(__file__), "..", "..", "..", "catalogs"))


def is_shipped(path: str) -> bool:
    return path.startswith(SHIPPED + os.sep)


class Source:
    """A TOML file, or with `is_file` false, words typed as an option that `path` names."""

    def __init__(self, path: str, text: str, is_file: bool = True) -> None:
        self.path = path
        self.text = text
        self.is_file = is_file

    @property
    def name(self) -> str:
        """The shortest path by which a user would know the file."""
        for folder in (SHIPPED, os.getcwd()):
            if self.path.startswith(folder + os.sep):
                return self.path[len(folder) + 1 :].replace(os.sep, "/")
        return self.path

    @property
    def is_from_shell(self) -> bool:
        """Whether the text is a command's option, from which a shell may have dropped a `$`."""
        return not self.is_file and self.path.startswith("--")

    @property
    def is_shipped(self) -> bool:
        return is_shipped(self.path)

    @property
    def folder(self) -> str:
        """The folder that relative paths in this text start from."""
        return os.path.dirname(self.path) if self.is_file else os.getcwd()

    @functools.cached_property
    def positions(self) -> "dict[Keys, Position]":
        from wainwright.rules.sources.positions import positions

        return positions(self.text)


class Location(NamedTuple):
    """A place in a source, by the keys that lead to it."""

    source: Source
    keys: tuple[str | int, ...] = ()

    @classmethod
    def typed(cls, option: str, text: str) -> "Location":
        return cls(Source(option, text, is_file=False))

    def at(self, *keys: str | int) -> "Location":
        return Location(self.source, self.keys + keys)

    def is_in(self, outer: "Location") -> bool:
        return self.source is outer.source and self.keys[: len(outer.keys)] == outer.keys

    def offsets(self, of_key: bool = False) -> tuple[int, int]:
        """The extent of the value, or of its key, or else of the nearest key that is written."""
        if not self.source.is_file:
            return 0, len(self.source.text)
        for length in range(len(self.keys), 0, -1):
            if position := self.source.positions.get(self.as_written(length)):
                exact = length == len(self.keys) and not of_key
                return position.value if exact and position.value else position.key
        return 0, 0

    def as_written(self, length: int | None = None) -> "Keys":
        """The keys with the file's own capitals, where the reader forgave those."""
        keys, positions = self.keys[:length], self.source.positions
        if keys in positions:
            return keys
        spelling = [normalized(str(key)) for key in keys]
        alike = (written for written in positions if len(written) == len(keys))
        return next(
            (written for written in alike if [normalized(str(key)) for key in written] == spelling),
            keys,
        )

    def written(self) -> str:
        return self.source.text[slice(*self.offsets())]

    @property
    def line(self) -> int:
        return self.source.text.count("\n", 0, self.offsets(of_key=True)[0]) + 1

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line}" if self.source.is_file else self.source.name
