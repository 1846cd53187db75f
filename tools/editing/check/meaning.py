"""What an intention says that a file must mean afterwards."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

from wainwright.rules.reading.designs import read_design
from wainwright.rules.reading.leaves import Words
from wainwright.rules.reading.toml import read_toml
from wainwright.rules.sources.files import Files
from wainwright.rules.sources.names import find, normalized
from wainwright.rules.sources.positions import Keys
from wainwright.tools.editing.campaign.builds import Build
from wainwright.tools.editing.campaign.entries import entry_from
from wainwright.tools.editing.check.mismatch import Mismatch
from wainwright.tools.editing.writer.operations import value_at


class ReadBack(Protocol):
    """The files as the edit would leave them."""

    @property
    def files(self) -> Files: ...

    def build(self, design: str) -> Build: ...


class Meaning(Protocol):
    @property
    def path(self) -> str: ...

    def check(self, after: ReadBack) -> None:
        """Raises Mismatch."""


@dataclass(frozen=True)
class Contents:
    """A file has just these bytes; or for None, is gone."""

    path: str
    contents: bytes | None

    def check(self, after: ReadBack) -> None:
        files = after.files
        if (files.read(self.path) if files.is_file(self.path) else None) != self.contents:
            raise Mismatch(self.path, "change more of it than was asked")


Line: TypeAlias = tuple[Words, str]


def words_in(keys: Keys) -> Words:
    """The same for every spelling of a dotted key. An item of a list goes by the list's."""
    names = (key for key in keys if isinstance(key, str))
    return tuple(normalized(word) for name in names for word in name.split("."))


def _lines(keys: Keys, value: Any) -> Iterator[Line]:
    if isinstance(value, Mapping | list):
        for key, inner in value.items() if isinstance(value, Mapping) else enumerate(value):
            yield from _lines((*keys, key), inner)
    else:
        yield words_in(keys), repr(value)


def _amendments(data: Mapping[str, Any]) -> list[str]:
    return [*data.get(find("amendment", data) or "", ())]


class Lines:
    """A file says all that it did and no more, but for the keys that the intention names."""

    def __init__(self, path: str, contents: bytes) -> None:
        self.path = path
        self._before = read_toml(path, contents)[0]
        self._needed = Counter(_lines((), self._before))
        self._named: set[Keys] = set()
        self._open: list[Words] = []

    def without(self, keys: Keys) -> "Lines":
        """What stood at these keys goes."""
        self._named.add(keys)
        return self

    def saying(self, keys: Keys, value: object) -> "Lines":
        self._needed.update(_lines(keys, value))
        return self

    def leaving_open(self, keys: Keys) -> "Lines":
        """There may be more at these keys."""
        self._open.append(words_in(keys))
        return self

    def revising(self, keys: Keys) -> "Lines":
        return self.without(keys).leaving_open(keys)

    def _going(self) -> Iterator[Line]:
        for keys in self._named:
            if not any(keys[:length] in self._named for length in range(len(keys))):
                try:
                    yield from _lines(keys, value_at(self._before, keys))
                except LookupError:
                    continue

    def check(self, after: ReadBack) -> None:
        data = read_toml(self.path, after.files.read(self.path))[0]
        needed, found = self._needed - Counter(self._going()), Counter(_lines((), data))
        for words, _ in needed - found:
            raise Mismatch(self.path, f'lose what it says at "{".".join(words)}"')
        for words, _ in found - needed:
            if not any(words[: len(each)] == each for each in self._open):
                raise Mismatch(self.path, f'also change "{".".join(words)}"')
        was, now = _amendments(self._before), _amendments(data)
        if [each for each in was if each in now] != [each for each in now if each in was]:
            raise Mismatch(self.path, "put its rules in another order")


@dataclass(frozen=True)
class RuleList:
    """A design's list of rules, with what it inherits, is just this."""

    path: str
    folder: str
    entries: Sequence[str]

    def check(self, after: ReadBack) -> None:
        rules = read_design(self.path, after.files.fork()).rules
        if [entry_from(self.folder, each) for each in rules] != [*self.entries]:
            raise Mismatch(self.path, "give it other rules than were asked for")
