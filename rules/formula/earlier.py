"""Where a formula says "previous" or "inherited", for those who must know before it is checked."""

import functools
from collections.abc import Iterator

from wainwright.rules.formula import nodes
from wainwright.rules.formula.errors import FormulaError
from wainwright.rules.formula.parser import parse, parse_template


@functools.lru_cache(maxsize=50_000)
def mentions(word: str, text: str, is_template: bool = False) -> tuple[tuple[int, int], ...]:
    """In order. There are none in what is no formula, such as a bare text."""
    try:
        tree = parse_template(text) if is_template else parse(text)
        return tuple(sorted(_spans(tree, word)))
    except FormulaError:
        return ()


def _spans(node: nodes.Node, word: str) -> Iterator[tuple[int, int]]:
    if isinstance(node, nodes.Name) and node.said.lower() == word:
        yield node.span
    for inner in node.args:
        is_wording = isinstance(node, nodes.Call) and node.said == "text"
        if is_wording and isinstance(inner, nodes.Words):
            inner = parse_template(inner.said, inner.span[0] + 1)
        yield from _spans(inner, word)
