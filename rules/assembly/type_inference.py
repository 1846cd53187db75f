"""The type of a member that declares none, where its formula's shape leaves no doubt."""

from wainwright.rules.definitions.records import Formula
from wainwright.rules.definitions.types import NUMBER, TEXT, YES_NO, Type
from wainwright.rules.formula import nodes
from wainwright.rules.formula.errors import FormulaError
from wainwright.rules.formula.parser import parse

_BY_FUNCTION = {"given": YES_NO, "any": YES_NO, "every": YES_NO, "text": TEXT, "join": TEXT}


def inferred_type(formula: Formula) -> Type:
    if formula.is_template:
        return TEXT
    try:
        return _type_from_shape(parse(formula.text)) or NUMBER
    except FormulaError:
        return NUMBER  # reported when the formula is checked


def _type_from_shape(node: nodes.Node) -> Type | None:
    if isinstance(node, nodes.Relation | nodes.BoolOp | nodes.Among | nodes.KindTest):
        return YES_NO
    if isinstance(node, nodes.Quoted):
        return TEXT
    if isinstance(node, nodes.Name) and node.value.lower() in ("true", "false"):
        return YES_NO
    if isinstance(node, nodes.Call) and node.value == "if":
        return next(filter(None, map(_type_from_shape, (*node.args[1::2], *node.args[-1:]))), None)
    return _BY_FUNCTION.get(node.value) if isinstance(node, nodes.Call) else None
