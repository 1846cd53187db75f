"""A formula as MathML, which browsers typeset without any script."""

from collections.abc import Iterable

from markupsafe import Markup

from wainwright.rules.formula import nodes
from wainwright.rules.formula.errors import FormulaError
from wainwright.rules.formula.nodes import Node
from wainwright.rules.formula.parser import parse

_TIMES, _MINUS = "\N{MULTIPLICATION SIGN}", "\N{MINUS SIGN}"
_WIDEST = 80
_SIGNS = {"<=": "≤", ">=": "≥", "==": "=", "!=": "≠", "-": _MINUS}
_LOOSEST_FIRST = (
    nodes.Each,
    nodes.Logic,
    nodes.Among,
    nodes.IsKind,
    nodes.Comparison,
    nodes.Sum,
    nodes.Product,
    nodes.Power,
)


def typeset(formula: str) -> Markup:
    """MathML does not wrap, so a long formula is left as it is; so is a text or a choice."""
    try:
        tree = parse(formula)
    except FormulaError:
        return _tag("code", formula)
    is_cases = isinstance(tree, nodes.Call) and tree.said == "if"
    lengths = [end - start for start, end in (part.span for part in tree.args)]
    width = max(lengths[::2]) + max(lengths[1::2]) if is_cases and lengths[2:] else len(formula)
    return _tag("math", _Setter(formula).set(tree)) if width <= _WIDEST else _tag("code", formula)


def _tag(name: str, *inner: str) -> Markup:
    return Markup("<{0}>{1}</{0}>").format(name, Markup().join(inner))


def _word(word: str) -> Markup:
    return _tag("mtext", f"\N{NO-BREAK SPACE}{word}\N{NO-BREAK SPACE}")


def _joined(joint: Markup, pieces: Iterable[Markup]) -> Markup:
    return _tag("mrow", joint.join(pieces))


def _fenced(inner: Markup) -> Markup:
    tag = "mo" if "<mfrac>" in inner or "<mtable>" in inner else "mtext"  # only mo stretches
    return _tag("mrow", _tag(tag, "("), inner, _tag(tag, ")"))


class _Setter:
    def __init__(self, text: str) -> None:
        self._text = text

    def _within(self, node: Node, outer: Node) -> Markup:
        looser = _LOOSEST_FIRST[: _LOOSEST_FIRST.index(type(outer)) + 1]
        is_negation = isinstance(node, nodes.Logic) and node.said == "not"
        return (
            _fenced(self.set(node))
            if isinstance(node, looser) and not is_negation
            else self.set(node)
        )

    def _listed(self, items: Iterable[Node]) -> Markup:
        return _joined(_tag("mo", ","), map(self.set, items))

    def set(self, node: Node) -> Markup:
        args = node.args
        match node:
            case nodes.Sum():
                signed = [
                    _tag("mo", _SIGNS.get(s, s)) * (n > 0 or s == "-") + self._within(a, node)
                    for n, (s, a) in enumerate(zip(node.said, args, strict=True))
                ]
                return _tag("mrow", *signed)
            case nodes.Product():
                above, below = (
                    [a for s, a in zip(node.said, args, strict=True) if s == sign] for sign in "*/"
                )
                sides = [
                    _joined(
                        _tag("mo", _TIMES),
                        [
                            self._within(a, node) if side[1:] or not below else self.set(a)
                            for a in side
                        ],
                    )
                    for side in (above, below)
                ]
                return _tag("mfrac", *sides) if below else sides[0]
            case nodes.Power():
                return _tag("msup", self._within(args[0], node), self.set(args[1]))
            case nodes.Comparison():
                return _joined(
                    _tag("mo", _SIGNS.get(node.said, node.said)),
                    (self._within(a, node) for a in args),
                )
            case nodes.Logic(said="not"):
                return _tag("mrow", _word("not"), self._within(args[0], node))
            case nodes.Logic():
                return _joined(_word(node.said), (self._within(a, node) for a in args))
            case nodes.Among() | nodes.IsKind():
                word = "is one of" if args[2:] else "is"
                return _tag("mrow", self.set(args[0]), _word(word), self._listed(args[1:]))
            case nodes.Each():
                condition = [_word("where"), self.set(args[2])] if args[2:] else []
                return _tag(
                    "mrow",
                    self.set(args[0]),
                    _word(f"for {node.said} in"),
                    self.set(args[1]),
                    *condition,
                )
            case nodes.Call():
                return self._call(node)
        written = " ".join(self._text[slice(*node.span)].split())
        return _tag("mn" if isinstance(node, nodes.Number) else "mtext", written)

    def _call(self, node: Node) -> Markup:
        args = node.args
        if node.said == "sqrt" and args:
            return _tag("msqrt", self.set(args[0]))
        if node.said == "cbrt" and args:
            return _tag("mroot", self.set(args[0]), _tag("mn", "3"))
        if node.said == "if" and len(args) > 2:
            cases = [
                (result, _tag("mrow", _word("if"), self.set(test)))
                for test, result in zip(args[::2], args[1::2], strict=False)
            ]
            rows = [
                _tag("mtr", _tag("mtd", self.set(result)), _tag("mtd", test))
                for result, test in [*cases, (args[-1], _word("otherwise"))]
            ]
            return _tag("mtable", *rows)
        return _tag("mrow", _tag("mtext", node.said), _fenced(self._listed(args)))
