"""sympy's names for what the language has already. Each becomes the usual node."""

from wainwright.rules.formula import nodes
from wainwright.rules.formula.errors import FormulaError
from wainwright.rules.formula.nodes import Node

_SYNONYMS = {"ceiling": "ceil", "ite": "if"}
_OF_TWO = {
    "rational": (nodes.Product, "*/"),
    "eq": (nodes.Relation, "=="),
    "ne": (nodes.Relation, "!="),
}


def called(name: str, arguments: list[Node], span: tuple[int, int]) -> Node:
    """The node for a call to `name`, which may be sympy's spelling of an operator or a function."""
    if name == "piecewise":
        return nodes.Call(*_cases(arguments, span), value="if", span=span)
    if name in _OF_TWO:
        if len(arguments) != 2:
            raise FormulaError(f"{name.title()} takes 2 arguments, not {len(arguments)}", span)
        node_type, operator = _OF_TWO[name]
        return node_type(*arguments, value=operator, span=span)
    return nodes.Call(*arguments, value=_SYNONYMS.get(name, name), span=span)


def _cases(pairs: list[Node], span: tuple[int, int]) -> list[Node]:
    if not pairs[1:] or not all(isinstance(pair, nodes.Pair) for pair in pairs):
        raise FormulaError("write Piecewise((result, test), (otherwise, True))", span)
    *cases, (otherwise, last_test) = (pair.args for pair in pairs)
    if not (isinstance(last_test, nodes.Name) and last_test.value.lower() == "true"):
        raise FormulaError("the last test of a Piecewise must be True", last_test.span)
    return [*(node for result, test in cases for node in (test, result)), otherwise]
