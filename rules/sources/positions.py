"""Where each key and value stands in a TOML text. tomllib does not say, so this runs on demand."""

import re
import tomllib
from typing import NamedTuple, TypeAlias

Keys: TypeAlias = tuple[str | int, ...]

_STRING = r'"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?\'{3,5}|"(?:\\.|[^"\\])*"|\'[^\']*\''
_TOKEN = re.compile(rf"#[^\n]*|(?P<token>{_STRING}|[\[\]{{}}=,\n]|[^\s\[\]{{}}=,#\"']+)", re.DOTALL)


_WORD = re.compile(r"[^.]+")


class Position(NamedTuple):
    key: tuple[int, int]
    value: tuple[int, int] | None = None


def positions(text: str) -> dict[Keys, Position]:
    """The offsets of every key and list item of a text that tomllib has accepted."""
    scanner = _Scanner(text)
    scanner.document()
    return scanner.found


def key_places(text: str) -> list[tuple[Keys, tuple[int, int]]]:
    """Each time that a key is written, by itself or as a word of a longer one, in order."""
    scanner = _Scanner(text)
    scanner.document()
    return scanner.places


def headings(text: str) -> list[tuple[Keys, tuple[int, int]]]:
    """Each [heading], with its extent. One of a list has its index for a last key."""
    scanner = _Scanner(text)
    scanner.document()
    return scanner.headings


class _Scanner:
    def __init__(self, text: str) -> None:
        self.found: dict[Keys, Position] = {}
        self.places: list[tuple[Keys, tuple[int, int]]] = []
        self.headings: list[tuple[Keys, tuple[int, int]]] = []
        self._taken = (0, 0)
        self._tokens = [match for match in _TOKEN.finditer(text + "\n") if match["token"]][::-1]
        self._lengths: dict[Keys, int] = {}

    def document(self) -> None:
        table: Keys = ()
        while self._tokens:
            if self._take("["):
                start, table = self._taken[0], self._header()
                self.headings.append((table, (start, self._taken[1])))
            elif not self._take("\n"):
                self._pair(table)

    def _take(self, token: str) -> bool:
        if is_there := self._tokens[-1][0] == token:
            self._taken = self._tokens.pop().span()
        return is_there

    def _dotted(self, closer: str) -> tuple[list[tuple[str, tuple[int, int]]], tuple[int, int]]:
        """Each word of a key, with its extent; and the extent of them all."""
        names: list[tuple[str, tuple[int, int]]] = []
        start = end = self._tokens[-1].start()
        while not self._take(closer):
            token = self._tokens.pop()
            end = token.end()
            if token[0][0] in "\"'":
                names.append((tomllib.loads(f"key = {token[0]}")["key"], token.span()))
            else:
                names += [(w[0], w.span()) for w in _WORD.finditer(token.string, *token.span())]
        return names, (start, end)

    def _header(self) -> Keys:
        listed = self._take("[")
        names, span = self._dotted("]")
        keys: Keys = ()
        for number, (name, place) in enumerate(names, 1):
            keys += (name,)
            self.places.append((keys, place))
            self.found.setdefault(keys, Position(span))
            if listed and number == len(names):
                self._lengths[keys] = self._lengths.get(keys, 0) + 1
                self._take("]")
            if keys in self._lengths:
                keys += (self._lengths[keys] - 1,)
        self.found[keys] = Position(span)
        return keys

    def _pair(self, keys: Keys) -> None:
        names, span = self._dotted("=")
        for name, place in names:
            keys += (name,)
            self.places.append((keys, place))
            self.found.setdefault(keys, Position(span))
        self.found[keys] = Position(span, self._value(keys))

    def _value(self, keys: Keys) -> tuple[int, int]:
        first = last = self._tokens.pop()
        if first[0] in ("[", "{"):
            index = 0
            while self._tokens[-1][0] not in ("]", "}"):
                if self._take(",") or self._take("\n"):
                    continue
                if first[0] == "{":
                    self._pair(keys)
                else:
                    span = self._value((*keys, index))
                    self.found[(*keys, index)] = Position(span, span)
                    index += 1
            last = self._tokens.pop()
        else:
            while self._tokens[-1][0] not in (",", "]", "}", "\n"):  # the time after a date
                last = self._tokens.pop()
        return first.start(), last.end()
