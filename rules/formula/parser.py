"""Text to tree."""

import re

from wainwright.rules.cache import disk
from wainwright.rules.cache.memory import memoized
from wainwright.rules.formula import nodes
from wainwright.rules.formula.errors import FormulaError
from wainwright.rules.formula.nodes import Node
from wainwright.rules.formula.vague_figures import vague_figure
from wainwright.rules.sources import limits
from wainwright.units.reading import read_figure
from wainwright.units.unit import UnitError

_LANDMARK = re.compile(
    r"""'[^']*'|"[^"]*"|[(\[\])]|(?<![\w.])[1-9]\d{0,2}(?:,\d{3})+(?!\d)""", re.ASCII
)
# A hole may have braces inside quotes, for a text within it.
_TEMPLATE_PIECE = re.compile(r"""\{\{|\}\}|\{((?:[^{}'"]++|'[^']*+'|"[^"]*+")*+)\}|[{}]""")
_BARE_FRACTION = re.compile(r"\s*[-+]?\d+/\d")
_FIGURE_AND_WORDS = re.compile(
    r"\s*[-+$]*[\d.,]++ *+(?!.*\b(?:and|or|for|where|is|not)\b)((?:[a-z]++\.?+ ++)++[a-z]++)\.?\s*",
    re.IGNORECASE,
)
_TOO_DEEP = f"this formula nests past the limit of {limits.LEVELS} levels"


@memoized()
def parse(text: str, start: str = "formula") -> Node:
    """The tree of a formula, or of a `series` to go over. Raises FormulaError.

    It is the same under any rules, so a unit that they may declare is measured only when checked.
    """
    outcome = _tree_or_fault(text, start)
    if isinstance(outcome, FormulaError):
        raise outcome
    return outcome


@disk.cached_small
def _tree_or_fault(text: str, start: str) -> Node | FormulaError:
    """The tree or the error, cached alike, since a text's default is first tried as a formula."""
    try:
        return _parsed(text, start)
    except FormulaError as error:
        return error


def _parsed(text: str, start: str) -> Node:
    _check_size(text)
    if start == "formula" and (figure := _lone_figure(text)):
        return figure
    if vague := vague_figure(text):
        raise vague
    if start == "formula" and (words := _FIGURE_AND_WORDS.fullmatch(text)):
        fix = "give just the number and its unit"
        raise FormulaError(f'"{words[1]}" is not a unit', words.span(1), fix)
    from wainwright.rules.formula.grammar import tree_of

    tree = tree_of(text, start)
    if tree.depth > limits.LEVELS:
        raise FormulaError(_TOO_DEEP, tree.span)
    return tree


def _check_length(text: str) -> None:
    if len(text) > limits.FORMULA_CHARACTERS:
        message = (
            f"this is over the limit of {limits.FORMULA_CHARACTERS:,} characters for a formula"
        )
        raise FormulaError(message, (0, len(text)), "break it into named steps")


def _check_size(text: str) -> None:
    _check_length(text)
    depth = 0
    for landmark in _LANDMARK.finditer(text):
        first = landmark[0][0]
        depth += (first in "([") - (first in ")]")
        if depth > limits.LEVELS:
            raise FormulaError(_TOO_DEEP, landmark.span(), "break it into named steps")
        if first.isdigit() and depth:
            as_one, as_several = landmark[0].replace(",", ""), landmark[0].replace(",", ", ")
            message = f'"{landmark[0]}" could be one number or several'
            raise FormulaError(message, landmark.span(), f"write {as_one}, or {as_several}")


def for_brackets(text: str) -> str:
    """The formula without the commas in its thousands, which in brackets could part two figures."""
    depth = 0

    def plain(landmark: re.Match[str]) -> str:
        nonlocal depth
        first = landmark[0][0]
        depth += (first in "([") - (first in ")]")
        return landmark[0].replace(",", "") if first.isdigit() and not depth else landmark[0]

    return _LANDMARK.sub(plain, text)


def _lone_figure(text: str) -> Node | None:
    """The node for a text that is only a figure, written in any way that a design allows."""
    if text.lstrip()[:1].isalpha() or _BARE_FRACTION.match(text):
        return None
    try:
        figure = read_figure(text, declared=None)
    except UnitError as error:
        if "," not in text:
            return None  # the grammar will say what is wrong, and where
        raise FormulaError(error.cause, (0, len(text)), error.fix) from None
    span = len(text) - len(text.lstrip()), len(text.rstrip())
    return figure and nodes.Number(value=figure, span=span)


@memoized()
def parse_template(text: str, offset: int = 0) -> Node:
    """The tree of words with `{formula}` holes. `offset` is their start within a longer formula."""
    _check_length(text)
    pieces, holes, done = [""], [], 0
    for piece in _TEMPLATE_PIECE.finditer(text):
        pieces[-1] += text[done : piece.start()]
        done = piece.end()
        if piece[1] is not None:
            holes.append(parse(" " * (offset + piece.start(1)) + piece[1]))
            pieces.append("")
        elif len(piece[0]) == 2:
            pieces[-1] += piece[0][0]
        else:
            span = offset + piece.start(), offset + done
            raise FormulaError("this brace has no partner", span, "write two for a plain one")
    pieces[-1] += text[done:]
    return nodes.Template(*holes, value=tuple(pieces), span=(offset, offset + len(text)))
