"""What a formula names, such as "previous", for code that must know before it is checked."""

from collections.abc import Iterator

from wainwright.rules.cache.memory import memoized
from wainwright.rules.formula import nodes
from wainwright.rules.formula.errors import FormulaError
from wainwright.rules.formula.parser import parse, parse_template


@memoized()
def mentions(word: str, text: str, is_template: bool = False) -> tuple[tuple[int, int], ...]:
    """The spans, in order, where `text` names `word`. There are none in what is no formula."""
    try:
        tree = parse_template(text) if is_template else parse(text)
        return tuple(sorted(_spans(tree, word)))
    except FormulaError:
        return ()


def _spans(node: nodes.Node, word: str) -> Iterator[tuple[int, int]]:
    if isinstance(node, nodes.Name) and node.value.lower() == word:
        yield node.span
    for inner in node.args:
        is_wording = isinstance(node, nodes.Call) and node.value == "text"
        if is_wording and isinstance(inner, nodes.Quoted):
            inner = parse_template(inner.value, inner.span[0] + 1)
        yield from _spans(inner, word)


def dotted(node: nodes.Node) -> str:
    """A node's text as `a.b.c`; or empty, if it is anything but names joined by points."""
    if isinstance(node, nodes.Attribute):
        start = dotted(node.args[0])
        return start and f"{start}.{node.value}"
    return node.value if isinstance(node, nodes.Name) else ""


def pieces(text: str) -> list[nodes.Node]:
    """A formula's nodes, in the order written. A dotted name counts as one node."""

    def within(node: nodes.Node) -> Iterator[nodes.Node]:
        yield node
        for inner in () if dotted(node) else node.args:
            yield from within(inner)

    try:
        return list(within(parse(text)))
    except FormulaError:
        return []


def paths_named(text: str) -> list[str]:
    return list(filter(None, map(dotted, pieces(text))))


def looks_back(text: str) -> bool:
    """Whether a formula has a `previous(ADDRESS)`."""
    return any(isinstance(node, nodes.Call) and node.value == "previous" for node in pieces(text))
