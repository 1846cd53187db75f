"""Where each key and value stands in a TOML text. tomllib does not say, so this runs on demand."""

import re
import tomllib
from typing import NamedTuple, TypeAlias

Keys: TypeAlias = tuple[str | int, ...]
Span: TypeAlias = tuple[int, int]

_STRING = r'"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?\'{3,5}|"(?:\\.|[^"\\])*"|\'[^\']*\''
_TOKEN = re.compile(rf"#[^\n]*|(?P<token>{_STRING}|[\[\]{{}}=,\n]|[^\s\[\]{{}}=,#\"']+)", re.DOTALL)
_TRIVIA = re.compile(rf"(?P<trivia>#[^\n]*|^[ \t]*(?=\n))|{_STRING}", re.DOTALL | re.MULTILINE)
_WORD = re.compile(r"[^.]+")


class Position(NamedTuple):
    key: Span
    value: Span | None = None


class Statement(NamedTuple):
    """A [heading], a key with its value, or an item of a list."""

    keys: Keys  # in full; the heading of one of a list ends with its index
    holder: Keys  # of the table or list that it is written in
    words: tuple[Span, ...]  # of its own key, which may be dotted
    span: Span
    value: Span | None = None  # None for a heading
    is_inline: bool = False  # within braces or brackets


def positions(text: str) -> dict[Keys, Position]:
    """The offsets of every key and list item of a text that tomllib has accepted."""
    return _Scanner(text).positions


def statements(text: str) -> list[Statement]:
    """The statements of a valid TOML text, from the top down."""
    return sorted(_Scanner(text).statements, key=lambda statement: statement.span[0])


def trivia(text: str) -> list[Span]:
    """The comments and blank lines of a valid TOML text, without their line ends."""
    return [match.span() for match in _TRIVIA.finditer(text) if match["trivia"] is not None]


class _Scanner:
    def __init__(self, text: str) -> None:
        self.positions: dict[Keys, Position] = {}
        self.statements: list[Statement] = []
        self._taken = (0, 0)
        self._tokens = [match for match in _TOKEN.finditer(text + "\n") if match["token"]][::-1]
        self._lengths: dict[Keys, int] = {}
        table: Keys = ()
        while self._tokens:
            if self._take("["):
                table = self._heading()
            elif not self._take("\n"):
                self._pair(table, is_inline=False)

    def _take(self, token: str) -> bool:
        if is_there := self._tokens[-1][0] == token:
            self._taken = self._tokens.pop().span()
        return is_there

    def _dotted(self, closer: str) -> tuple[dict[Span, str], Span]:
        """Each word of a key, by its extent; and the extent of them all."""
        words: dict[Span, str] = {}
        start = end = self._tokens[-1].start()
        while not self._take(closer):
            token = self._tokens.pop()
            end = token.end()
            if token[0][0] in "\"'":
                words[token.span()] = tomllib.loads(f"key = {token[0]}")["key"]
            else:
                words |= {
                    word.span(): word[0] for word in _WORD.finditer(token.string, *token.span())
                }
        return words, (start, end)

    def _heading(self) -> Keys:
        start, listed = self._taken[0], self._take("[")
        words, span = self._dotted("]")
        keys: Keys = ()
        for number, name in enumerate(words.values(), 1):
            keys += (name,)
            self.positions.setdefault(keys, Position(span))
            if listed and number == len(words):
                self._lengths[keys] = self._lengths.get(keys, 0) + 1
                self._take("]")
            if keys in self._lengths:
                keys += (self._lengths[keys] - 1,)
        self.positions[keys] = Position(span)
        self.statements.append(Statement(keys, (), tuple(words), (start, self._taken[1])))
        return keys

    def _pair(self, holder: Keys, is_inline: bool) -> None:
        words, span = self._dotted("=")
        keys = holder
        for name in words.values():
            keys += (name,)
            self.positions.setdefault(keys, Position(span))
        value = self._value(keys)
        self.positions[keys] = Position(span, value)
        whole = span[0], value[1]
        self.statements.append(Statement(keys, holder, tuple(words), whole, value, is_inline))

    def _value(self, keys: Keys) -> Span:
        first = last = self._tokens.pop()
        if first[0] in ("[", "{"):
            index = 0
            while self._tokens[-1][0] not in ("]", "}"):
                if self._take(",") or self._take("\n"):
                    continue
                if first[0] == "{":
                    self._pair(keys, is_inline=True)
                else:
                    span = self._value(item := (*keys, index))
                    self.positions[item] = Position(span, span)
                    self.statements.append(Statement(item, keys, (), span, span, is_inline=True))
                    index += 1
            last = self._tokens.pop()
        else:
            while self._tokens[-1][0] not in (",", "]", "}", "\n"):  # the time after a date
                last = self._tokens.pop()
        return first.start(), last.end()
