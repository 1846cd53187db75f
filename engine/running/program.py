"""Generated straight-line code, and the running of it.

The source holds only names and numbers that the engine made. Every text, table and message from a
catalog is reached through `constants`.
"""

import functools
import marshal
import pickle
from collections.abc import Callable, Iterator, Mapping, Sequence
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from wainwright.engine.running import functions, lookup, loops
from wainwright.engine.running.code import MAY_FAIL
from wainwright.rules.cache import disk
from wainwright.rules.cache.memory import memoized
from wainwright.rules.definitions import gaps
from wainwright.rules.functions.registry import BY_CODE_NAME

RUNTIME: dict[str, Any] = {
    **{
        name: function
        for name, function in vars(functions).items()
        if getattr(function, "__module__", "") == functions.__name__
    },
    **{name: function.scalar for name, function in BY_CODE_NAME.items()},
    "look_up": lookup.look_up,
    "has_entry": lookup.has_entry,
    "earliest": lookup.earliest,
    "solve_fixed_point": loops.solve_fixed_point,
    "caught": gaps.caught,
    "TROUBLE": gaps.TROUBLE,
    "ABSENT": gaps.ABSENT,
    "__builtins__": {},
}

# Python takes more than proportional time and memory to compile a very long function.
_STEPS_A_FUNCTION = 1500
# If a big frame ends near the end of CPython's 16 KB stack chunk, every call that it makes maps
# and unmaps another, ten times slower. A frame too big for that chunk gets room to spare.
_OWN_STACK, _SMALL = 2048, 100


class Assignment(NamedTuple):
    """How one node gets its value. All stages but the last go to temporaries: t0, t1, ..."""

    number: int
    stages: tuple[tuple[int, str], ...]
    reads: frozenset[int]
    traits: int  # of all its code

    def lines(self, target: str) -> Iterator[str]:
        for stage, code in self.stages:
            name = target if stage == self.stages[-1][0] else f"t{stage}"
            if not self.traits & MAY_FAIL:
                yield f"{name} = {code}"
            else:
                yield f"try: {name} = {code}"
                yield f"except TROUBLE: {name} = caught({self.number}, {stage})"


class Step(NamedTuple):
    """One node, or all those of a loop."""

    assignments: tuple[Assignment, ...]
    loop: str = ""  # the constant that describes it

    @property
    def numbers(self) -> list[int]:
        return [assignment.number for assignment in self.assignments]

    def lines(self) -> list[str]:
        if not self.loop:
            return list(self.assignments[0].lines(f"v{self.assignments[0].number}"))
        old, new = (
            "".join(f"{v}{assignment.number}, " for assignment in self.assignments) for v in "vn"
        )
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
        """By itself, on values that are named as in its code."""
        if self.loop:
            exec(_compiled("\n".join(self.lines()), "exec"), namespace)
            return
        number, stages, _, _ = self.assignments[0]
        for stage, code in stages:
            try:
                value = eval(_compiled(code, "eval"), namespace)
            except gaps.TROUBLE:
                value = gaps.caught(number, stage)
            namespace[f"t{stage}"] = value
        namespace[f"v{number}"] = value


@memoized()
def _compiled(source: str, mode: str) -> CodeType:
    code: CodeType = marshal.loads(_marshaled(source, mode))
    return code


@disk.cached_small
def _marshaled(source: str, mode: str) -> bytes:
    return marshal.dumps(compile(source, "<rules>", mode))


class Program:
    """Values are a list: the parameters, then the figures in order, then what is only for show.

    Until it is `fuse`d, it runs a step at a time. That is slower, but a step's code is then shared
    with every other program that has it, so a small change of rules compiles almost nothing.
    """

    def __init__(
        self,
        parameters: Mapping[int, Any],
        figures: Sequence[Step],
        display: Sequence[Step],
        constants: Mapping[str, Any],
    ) -> None:
        self.steps = (figures, display)
        self.constants = constants
        self.numbers = [*parameters]
        self.numbers += [
            assignment.number for step in (*figures, *display) for assignment in step.assignments
        ]
        self.start = [*parameters.values(), *[None] * (len(self.numbers) - len(parameters))]
        self.figure_count = len(self.numbers) - len(display)
        self._fused: list[list[bytes]] | None = None

    def __getstate__(self) -> dict[str, Any]:
        """A fused program runs without its steps, so they stay packed until they are wanted."""
        kept = {
            name: each for name, each in vars(self).items() if name not in ("_functions", "steps")
        }
        return kept | {"_packed_steps": pickle.dumps(self.steps)}

    @functools.cached_property
    def steps(self) -> tuple[Sequence[Step], Sequence[Step]]:
        """Those of the figures, and those for show."""
        found: tuple[Sequence[Step], Sequence[Step]] = pickle.loads(vars(self)["_packed_steps"])
        return found

    @property
    def is_fused(self) -> bool:
        return self._fused is not None

    def fuse(self) -> None:
        if self._fused is not None:
            return
        positions = {number: position for position, number in enumerate(self.numbers)}
        self._fused = [
            [
                _function(steps[at : at + _STEPS_A_FUNCTION], positions)
                for at in range(0, len(steps), _STEPS_A_FUNCTION)
            ]
            for steps in self.steps
        ]

    @functools.cached_property
    def _functions(self) -> list[list[Callable[[list[Any]], None]]]:
        namespace = {**RUNTIME, **self.constants}
        return [
            [FunctionType(marshal.loads(code), namespace) for code in half]
            for half in self._fused or ()
        ]

    def namespace(self, values: Sequence[Any]) -> dict[str, Any]:
        """Everything that a piece of this program's code could name."""
        named = {f"v{number}": value for number, value in zip(self.numbers, values, strict=True)}
        return {**RUNTIME, **self.constants, **named}

    def run(self, values: list[Any], display: bool = False) -> None:
        """Fill in the figures of `values`; or once that is done, what is for show."""
        if self._fused:
            for function in self._functions[display]:
                function(values)
            return
        namespace = self.namespace(values)
        for step in self.steps[display]:
            step.run(namespace)
        values[:] = self.values_in(namespace)

    def values_in(self, namespace: Mapping[str, Any]) -> list[Any]:
        return [namespace.get(f"v{number}") for number in self.numbers]


def _function(steps: Sequence[Step], positions: Mapping[int, int]) -> bytes:
    assignments = [assignment for step in steps for assignment in step.assignments]
    own = [assignment.number for assignment in assignments]
    outside = frozenset().union(*(assignment.reads for assignment in assignments)).difference(own)
    first = positions[own[0]]
    lines = [f"v{number} = values[{positions[number]}]" for number in sorted(outside)]
    lines += [line for step in steps for line in step.lines()]
    lines.append(f"values[{first}:{first + len(own)}] = {''.join(f'v{n},' for n in own)}")
    source = "def run(values):\n " + "\n ".join(lines)
    if len(own) <= _SMALL:
        return marshal.dumps(_only_function(source))
    return _with_its_own_stack(source)


@disk.cached  # an edit to a figure leaves the source as it was
def _with_its_own_stack(source: str) -> bytes:
    code = _only_function(source)
    return marshal.dumps(code.replace(co_stacksize=code.co_stacksize + _OWN_STACK))


def _only_function(source: str) -> CodeType:
    constants = compile(source, "<rules>", "exec").co_consts
    return next(constant for constant in constants if isinstance(constant, CodeType))
