"""A step's code, rewritten for arrays: Python's own `if`, `and`, `or` and `not` take only one."""

import ast
from types import CodeType

from wainwright.engine.running.code import BRANCHES
from wainwright.engine.running.steps import Step
from wainwright.rules.cache.memory import memoized

_NO_ARGUMENTS = ast.arguments(posonlyargs=[], args=[], kwonlyargs=[], kw_defaults=[], defaults=[])


def _lazy(code: ast.expr) -> ast.expr:
    return ast.Lambda(_NO_ARGUMENTS, code)


def _call(function: str, *arguments: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(function, ast.Load()), list(arguments), [])


class _ForArrays(ast.NodeTransformer):
    def __init__(self, is_read: bool) -> None:
        self._is_read = is_read

    def visit_IfExp(self, node: ast.IfExp) -> ast.expr:
        branches = (_lazy(self.visit(branch)) for branch in (node.body, node.orelse))
        return _call("choose", self.visit(node.test), *branches, ast.Constant(self._is_read))

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.expr:
        function = "both" if isinstance(node.op, ast.And) else "either"
        return _call(function, *(_lazy(self.visit(value)) for value in node.values))

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.expr:
        node.operand = self.visit(node.operand)
        return _call("negation", node.operand) if isinstance(node.op, ast.Not) else node

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if not self._is_read and node.id in ("phrase", "join"):
            node.id = "unread_text"
        return node


@memoized()
def array_code(step: Step, is_read: bool) -> CodeType:
    """A step compiled for arrays. `is_read` is false for a text whose wording nothing reads."""
    source = "\n".join(step.lines())
    if is_read and not any(assignment.traits & BRANCHES for assignment in step.assignments):
        return compile(source, "<rules>", "exec")
    tree = ast.fix_missing_locations(_ForArrays(is_read).visit(ast.parse(source)))
    return compile(tree, "<rules>", "exec")
