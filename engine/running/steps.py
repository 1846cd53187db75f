"""The steps of a program: the statements for each node or loop, and how one is run by itself."""

import marshal
from collections.abc import Iterable, Iterator, Mapping
from types import CodeType, FunctionType
from typing import Any, NamedTuple, TypeAlias

from wainwright.engine.running.code import MAY_FAIL, Code, name_of, nodes_among
from wainwright.rules.cache import disk
from wainwright.rules.cache.memory import memoized

# The template of each stage that a node works out, with the stage's number, in order.
Templates: TypeAlias = tuple[tuple[int, str], ...]


class Assignment(NamedTuple):
    """How one node gets its value. All stages but the last go to temporaries: t0, t1, ..."""

    number: int
    templates: Templates
    symbols: tuple[int, ...]  # for the templates, one after another
    traits: int  # of all its code

    @classmethod
    def of(cls, number: int, stages: Mapping[int, Code]) -> "Assignment":
        templates, symbols, traits = [], tuple[int, ...](), 0
        for stage, code in sorted(stages.items()):
            templates.append((stage, code.template))
            symbols += code.symbols
            traits |= code.traits
        return cls(number, _interned(tuple(templates)), symbols, traits)

    @property
    def reads(self) -> frozenset[int]:
        return nodes_among(self.symbols)

    @property
    def stages(self) -> Templates:
        """The source of each stage, with the stage's number."""
        return _filled_in(self.templates, map(name_of, self.symbols))

    def up_to(self, last_stage: int) -> "Assignment":
        """This assignment without its later stages."""
        templates = tuple(pair for pair in self.templates if pair[0] <= last_stage)
        return self._replace(templates=templates)

    def lines(self, target: str) -> Iterator[str]:
        """The statements that assign this node's value to the variable `target`."""
        return _statements(self.stages, target, str(self.number), bool(self.traits & MAY_FAIL))

    def value(self, namespace: dict[str, Any]) -> Any:
        """The node's value. `namespace` has the nodes, and its `__builtins__` has all else."""
        constants = namespace["__builtins__"]
        arguments = [
            namespace[f"v{symbol}"] if symbol >= 0 else constants[f"k{-symbol}"]
            for symbol in self.symbols
        ]
        code = _function_code(self.templates, len(arguments))
        return FunctionType(code, namespace)(self.number, *arguments)


class Step(NamedTuple):
    """The assignment of one node, or the assignments of all the nodes in a loop."""

    assignments: tuple[Assignment, ...]
    loop: str = ""  # the name of the constant that describes the loop

    @property
    def numbers(self) -> list[int]:
        return [assignment.number for assignment in self.assignments]

    def lines(self) -> list[str]:
        if not self.loop:
            return list(self.assignments[0].lines(f"v{self.assignments[0].number}"))
        old, new = ("".join(f"{letter}{number}, " for number in self.numbers) for letter in "vn")
        body = [
            line
            for assignment in self.assignments
            for line in assignment.lines(f"n{assignment.number}")
        ]
        return [
            f"def one_round({old}):",
            *(f" {line}" for line in (*body, f"return {new}")),
            f"{old}= solve_fixed_point(one_round, {self.loop})",
        ]

    def run(self, namespace: dict[str, Any]) -> None:
        """Put the values of this step's nodes into `namespace`."""
        if self.loop:
            exec(_compiled("\n".join(self.lines())), namespace)
        else:
            [assignment] = self.assignments
            namespace[f"v{assignment.number}"] = assignment.value(namespace)


def function_in(module: CodeType) -> CodeType:
    """The code of the one function that a module defines."""
    return next(constant for constant in module.co_consts if isinstance(constant, CodeType))


def _filled_in(templates: Templates, names: Iterable[str]) -> Templates:
    """The templates with a name in each `{}`."""
    sources = "\n".join([template for _, template in templates]).format(*names).split("\n")
    return tuple(zip([stage for stage, _ in templates], sources, strict=True))


def _statements(stages: Templates, target: str, node: str, may_fail: bool) -> Iterator[str]:
    for stage, source in stages:
        name = target if stage == stages[-1][0] else f"t{stage}"
        if may_fail:
            yield f"try: {name} = {source}"
            yield f"except TROUBLE: {name} = caught({node}, {stage})"
        else:
            yield f"{name} = {source}"


@memoized()
def _interned(templates: Templates) -> Templates:
    """The one copy of these templates, for every assignment that has them."""
    return templates


@memoized()
def _function_code(templates: Templates, count: int) -> CodeType:
    """A function of a node's number and the values of its `count` symbols."""
    names = [f"a{position}" for position in range(count)]
    lines = [*_statements(_filled_in(templates, names), "value", "node", True), "return value"]
    source = "\n ".join([f"def run(node, {', '.join(names)}):", *lines])
    return function_in(marshal.loads(_marshaled(source)))


@memoized()
def _compiled(source: str) -> CodeType:
    code: CodeType = marshal.loads(_marshaled(source))
    return code


@disk.cached_small
def _marshaled(source: str) -> bytes:
    return marshal.dumps(compile(source, "<rules>", "exec"))
