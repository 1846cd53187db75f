"""The tree of a formula, just as it was written. Units are checked on this, before any algebra."""

from typing import Any


class Node:
    """A node of a formula's tree, with its children and its span in the text."""

    __slots__ = ("args", "depth", "said", "span")

    def __init__(self, *args: "Node", said: Any = None, span: tuple[int, int] = (0, 0)) -> None:
        self.args = args
        self.said = said  # what it holds besides its children: a name, a figure, its operators
        self.span = span
        self.depth: int = max([arg.depth for arg in args]) + 1 if args else 0


class Number(Node):
    """`said` is a Figure."""


class Quoted(Node):
    """`said` is a quoted text."""


class Name(Node):
    """`said` is the name."""


class Attribute(Node):
    """`args[0].said`"""


class Index(Node):
    """`args[0][args[1], ...]`"""


class Call(Node):
    """`said(args)`"""


class Sum(Node):
    """`said` has a + or - for each of `args`."""


class Product(Node):
    """`said` has a * or / for each of `args`."""


class Power(Node):
    """`args[0] ^ args[1]`"""


class Relation(Node):
    """`args[0] said args[1]`"""


class BoolOp(Node):
    """`said` is "and", "or" or "not"."""


class Among(Node):
    """`args[0] in [args[1], ...]`"""


class KindTest(Node):
    """`args[0] is [args[1], ...]`"""


class Pair(Node):
    """`(args[0], args[1])`, on its way to being a case of an `if`."""


class Range(Node):
    """`said` is the first and last whole number."""


class Comprehension(Node):
    """`args[0] for said in args[1] where args[2]`"""


class Template(Node):
    """`said` has the text before, between and after the holes, which are `args`."""
