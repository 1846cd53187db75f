"""The sympy nodes of a formula.

They are inert: sympy's own Add and Mul would reduce `0*w + v` to `v`, hiding a unit error, and
would do it again after a copy or a substitution.
"""

import functools
from collections.abc import Callable
from typing import Any, Self

from sympy.core.basic import Basic


class Node(Basic):  # type: ignore[misc]
    __slots__ = ("depth", "said", "span")

    args: tuple["Node", ...]
    said: Any  # what the node holds besides its children: a name, a figure, its operators
    span: tuple[int, int]
    depth: int

    def __new__(cls, *args: "Node", said: Any = None, span: tuple[int, int] = (0, 0)) -> Self:
        node: Self = super().__new__(cls, *args)
        node.said = said
        node.span = span
        node.depth = max([arg.depth for arg in args]) + 1 if args else 0
        return node

    @property
    def func(self) -> Callable[..., Self]:
        return functools.partial(type(self), said=self.said, span=self.span)

    def __getnewargs_ex__(self) -> tuple[tuple["Node", ...], dict[str, Any]]:
        return self.args, {"said": self.said, "span": self.span}

    def _hashable_content(self) -> tuple[Any, ...]:
        return (*self.args, self.said)


class Number(Node):
    """`said` is a Figure."""


class Words(Node):
    """`said` is a quoted text."""


class Name(Node):
    """`said` is the name."""


class Field(Node):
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


class Comparison(Node):
    """`args[0] said args[1]`"""


class Logic(Node):
    """`said` is "and", "or" or "not"."""


class Among(Node):
    """`args[0] in [args[1], ...]`"""


class IsKind(Node):
    """`args[0] is [args[1], ...]`"""


class Range(Node):
    """`said` is the first and last whole number."""


class Each(Node):
    """`args[0] for said in args[1] where args[2]`"""


class Template(Node):
    """`said` has the text before, between and after the holes, which are `args`."""
