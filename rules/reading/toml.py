"""Bytes to TOML, with a located message for what people get wrong."""

import io
import re
import tomllib
from typing import Any

from wainwright.rules.cache.memory import SMALL, memoized
from wainwright.rules.sources import limits
from wainwright.rules.sources.locations import Location, Source
from wainwright.rules.sources.problems import InputError, Problem, refusal

FORMAT = 1

_WHERE = re.compile(r" \(at (?:line (\d+), column (\d+)|end of document)\)")
_DEEPEST = 2 * limits.LEVELS + 10
_KEY_WORD = r"""(?:[\w-]++|"[^"\n]{0,200}+"|'[^'\n]{0,200}+')"""
# tomllib takes time with the square of a key's length, so such a key never reaches it.
_ENDLESS_KEY = re.compile(
    rf"(?:^|[\[{{,])[ \t]*+(?:{_KEY_WORD}[ \t]*+\.[ \t]*+){{{_DEEPEST}}}",
    re.MULTILINE,
)
_TOO_DEEP = f"this nests past the limit of {limits.LEVELS} levels"


def text_of(path: str, data: bytes) -> str:
    try:
        return io.StringIO(data.decode("utf-8-sig"), newline=None).read()
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode("utf-8-sig")
        shown = before + error.object[error.start :][:80].decode("utf-8", "replace")
        fix = "save it again, choosing UTF-8 as the encoding"
        raise _at(Source(path, shown), len(before), "this file is not UTF-8 text", fix) from None


def read_toml(path: str, data: bytes) -> tuple[dict[str, Any], Location]:
    text = text_of(path, data)
    source = Source(path, text)
    if endless := _ENDLESS_KEY.search(text):
        raise _at(source, endless.start(), _TOO_DEEP)
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise _broken(source, str(error)) from None
    except RecursionError:
        raise _at(source, 0, _TOO_DEEP) from None
    except ValueError:
        raise _at(source, 0, "a number in this file has too many digits") from None
    if _depth(document) > _DEEPEST:
        raise _at(source, 0, _TOO_DEEP)
    return document, Location(source)


# The result is shared, so a caller must change nothing in it.
parsed = memoized(lambda _, data: SMALL + len(data) // 50)(read_toml)


def _depth(document: dict[str, Any]) -> int:
    level: list[Any] = [document]
    depth = 0
    while level := [
        inner
        for outer in level
        for inner in (outer.values() if isinstance(outer, dict) else outer)
        if isinstance(inner, dict | list)
    ]:
        depth += 1
    return depth


def _at(source: Source, offset: int, message: str, *notes: str) -> InputError:
    return InputError(Problem(message, Location(source), notes, (offset, offset + 1)))


def _broken(source: Source, complaint: str) -> InputError:
    lines = source.text.split("\n")
    where = _WHERE.search(complaint)
    row, column = len(lines), len(lines[-1])
    if where and where[1]:
        row, column = int(where[1]), int(where[2]) - 1
    cause = _WHERE.sub("", complaint)
    offset = sum(len(line) + 1 for line in lines[: row - 1]) + column
    message = f"this is not valid TOML: {cause[:1].lower()}{cause[1:]}"
    return _at(source, offset, message, _likely_fix(cause, lines[row - 1]))


def _likely_fix(cause: str, line: str) -> str:
    if re.search("[\u2018\u2019\u201c\u201d]", line):
        return 'these are curly quotes, as a word processor types them; use straight ones: "'
    if "\N{NO-BREAK SPACE}" in line:
        return "this line has a no-break space, as web pages use; type a plain one in its place"
    if line.startswith("```"):
        return "delete the ``` lines: they are no part of the file"
    if "\0" in line:
        return "save it again, choosing UTF-8 as the encoding"
    if cause.startswith(("Cannot overwrite", "Cannot declare", "Duplicate")):
        return "a name can be given only once; write [[name]] for each of several parts"
    if re.search(r"=\s*(True|False|TRUE|FALSE)\b", line):
        return "write true and false in small letters"
    if bare := re.fullmatch(r"\s*([^=]+?)\s*=\s*([^\"'\[{#]+?)\s*(#.*)?", line):
        return f'words, and figures with units, go in quotes: {bare[1]} = "{bare[2]}"'
    if line.count('"') % 2:
        return "a closing quote is missing"
    if line.count("{") > line.count("}"):
        return "what is in { } must stay on one line"
    return 'a line is either [a.heading] or name = "value"'


def check_format(version: object, location: Location) -> None:
    if type(version) is not int or version < 1:
        raise refusal(f"the format is a whole number, such as {FORMAT}", location)
    if version > FORMAT:
        message = f"this file is in format {version}, and this wain reads up to format {FORMAT}"
        raise refusal(message, location, "upgrade wainwright to open it")
