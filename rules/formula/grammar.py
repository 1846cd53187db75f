"""The grammar itself. It is apart from the parser, so that lark is loaded only for a new text."""

import functools
import re
from pathlib import Path
from typing import cast

from lark import Lark, UnexpectedCharacters, UnexpectedToken

from wainwright.rules.formula.building import Builder
from wainwright.rules.formula.errors import FormulaError
from wainwright.rules.formula.nodes import Node


@functools.cache
def _parser() -> Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", transformer=Builder(), start=["formula", "series"])


def tree_of(text: str, start: str) -> Node:
    try:
        return cast(Node, _parser().parse(text, start))
    except UnexpectedCharacters as error:
        raise _unexpected(text, error.pos_in_stream or 0, error.char) from None
    except UnexpectedToken as error:
        word = "" if error.token.type == "$END" else str(error.token)
        raise _unexpected(text, error.token.start_pos or 0, word) from None


def _unexpected(text: str, offset: int, word: str) -> FormulaError:
    if not word:
        end = len(text.rstrip())
        fix = "a closing bracket is missing" if text.count("(") > text.count(")") else ""
        message = "the formula stops short" if end else "the formula is empty"
        return FormulaError(message, (max(0, end - 1), end), fix)
    if word == "=" and not text[:offset].strip():
        return FormulaError(
            "a formula does not start with =",
            (offset, offset + 1),
            f"write {text[offset + 1 :].strip()[:80]}",
        )
    fixes = {
        r"[\u2018\u2019\u201c\u201d]": "these are curly quotes; use straight ones: '",
        r"['\"]": "a closing quote is missing",
        r"[xX]": "write * for times",
        r",": "write decimals with a point (1.5)",
        r"[<>=!]=?": "join two comparisons with and",
        r"[~≈?]": "leave it out, and give an exact figure",
        r"!": "write not",
        r"%": "% only follows a number; for a remainder write mod(a, b)",
        r"[\w$(].*": "an operator such as * or + is missing before it",
    }
    fix = next((fix for pattern, fix in fixes.items() if re.fullmatch(pattern, word)), "")
    return FormulaError(f'"{word}" is not expected here', (offset, offset + len(word)), fix)
