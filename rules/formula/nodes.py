"""The tree of a formula, just as it was written. Units are checked on this, before any algebra."""

from typing import Any


class Node:
    """A node of a formula's tree, with its children and its span in the text."""

    __slots__ = ("args", "depth", "span", "value")

    def __init__(self, *args: "Node", value: Any = None, span: tuple[int, int] = (0, 0)) -> None:
        self.args = args
        self.value = value  # what it holds besides its children: a name, a figure, its operators
        self.span = span
        self.depth: int = max([arg.depth for arg in args]) + 1 if args else 0


class Number(Node):
    """`value` is a Figure."""


class Quoted(Node):
    """`value` is a quoted text."""


class Name(Node):
    """`value` is the name."""


class Attribute(Node):
    """`args[0].NAME`, with the name in `value`."""


class Index(Node):
    """`args[0][args[1], ...]`"""


class Call(Node):
    """`NAME(args)`, with the name in `value`."""


class Sum(Node):
    """`value` has a + or - for each of `args`."""


class Product(Node):
    """`value` has a * or / for each of `args`."""


class Power(Node):
    """`args[0] ^ args[1]`"""


class Relation(Node):
    """A comparison of `args[0]` with `args[1]`, by the sign in `value`."""


class BoolOp(Node):
    """`value` is "and", "or" or "not"."""


class Among(Node):
    """`args[0] in [args[1], ...]`"""


class KindTest(Node):
    """`args[0] is [args[1], ...]`"""


class Pair(Node):
    """`(args[0], args[1])`, on its way to being a case of an `if`."""


class Range(Node):
    """`value` is the first and last whole number."""


class Comprehension(Node):
    """`args[0] for NAME in args[1] where args[2]`, with the name in `value`."""


class Template(Node):
    """`value` has the text before, between and after the holes, which are `args`."""
