"""Many points of one design, worked out together."""

import functools
import math
from collections.abc import Iterable, Mapping
from types import CodeType
from typing import Any, NamedTuple

import numpy as np

from wainwright.engine.results.compiled import Compiled
from wainwright.engine.results.result import Result, enforced_rules
from wainwright.engine.running.array_code import array_code
from wainwright.engine.running.array_loops import solve_fixed_points
from wainwright.engine.running.arrays import (
    ARRAY_FUNCTIONS,
    Array,
    Divergence,
    ScalarFallback,
    is_array,
)
from wainwright.engine.running.code import READS_TEXT
from wainwright.engine.running.phrases import Phrase
from wainwright.rules.definitions.gaps import ABSENT, Failure, Gap, NoEntry

FINE, UNKNOWN, NOT_APPLICABLE, FAILED = range(4)
CHUNK = 16_384  # the most points that are worked out together
_NOT_WORTH_AN_ARRAY = 4
_HAS_NO_ENTRY = "has_no_entry"  # in a namespace, whether its points have landed on a dash


class BatchColumn(NamedTuple):
    """One path's value at each point. Figures are in base units, and NaN where there is a gap."""

    values: Array
    gaps: Array


class Points(NamedTuple):
    """The results at many points: a column for each wanted path, and whether each is legal."""

    columns: dict[str, BatchColumn]
    legal: Array
    errors: Array  # a message for each point that cannot be computed, and None for the others


class _ArrayStep(NamedTuple):
    """One step of the program, compiled for arrays. The rest are names in its namespace."""

    code: CodeType
    assigns: tuple[str, ...]
    must_not_fail: tuple[str, ...]
    done_with: tuple[str, ...]  # freed at once, so that the live arrays fit the processor's cache


class Batch:
    """Runs one design at many points. Only what depends on a varied figure is run on arrays.

    Inputs are keyed by parameter.
    """

    def __init__(self, compiled: Compiled, varied: Iterable[str], wanted: Iterable[str]) -> None:
        self._compiled = compiled
        self._wanted = list(wanted)
        self._rules = [check.key for check in enforced_rules(compiled)]
        numbers, positions = compiled.program.numbers, compiled.positions
        self._names = {
            key: f"v{numbers[positions[key]]}" for key in (*varied, *self._wanted, *self._rules)
        }
        self._arrays = [key for key in varied if compiled.slot(key).type.sort == "number"]
        self._steps = self._planned()
        moved = {name for step in self._steps for name in step.assigns}
        self._fixed = [
            position
            for position, number in enumerate(numbers[: compiled.program.figure_count])
            if f"v{number}" not in moved and compiled.slots[position].role != "quiet"
        ]

    def _planned(self) -> list[_ArrayStep]:
        """The steps that depend on a varied figure, in order."""
        compiled = self._compiled
        slots = dict(zip(compiled.program.numbers, compiled.slots, strict=True))
        moving = {compiled.number(key) for key in self._arrays}
        steps = []
        for step in compiled.program.steps[0]:
            if any(not assignment.reads.isdisjoint(moving) for assignment in step.assignments):
                moving.update(step.numbers)
                steps.append(step)
        alive = set(map(compiled.number, self._names))
        read = set(alive)
        planned = []
        for step in reversed(steps):
            own = step.numbers
            reads = frozenset().union(*(assignment.reads for assignment in step.assignments))
            first = step.assignments[0]
            is_read = (
                bool(step.loop) or slots[first.number].type.sort != "text" or first.number in read
            )
            if is_read or first.traits & READS_TEXT:
                read |= reads
            done = (reads.union(own) & moving) - alive
            alive |= reads
            strict = [number for number in own if slots[number].role != "quiet"]
            code = array_code(step, is_read)
            planned.append(_ArrayStep(code, _variables(own), _variables(strict), _variables(done)))
        return planned[::-1]

    def run(self, inputs: Mapping[str, Array]) -> Points:
        size = len(next(iter(inputs.values())))
        if size >= CHUNK:  # more will follow, and each runs the whole program at least once
            self._compiled.program.fuse()
        columns = {
            key: BatchColumn(
                np.full(size, None)
                if self._compiled.slot(key).type.sort == "text"
                else np.full(size, np.nan),
                np.full(size, FAILED, dtype=np.int8),
            )
            for key in self._wanted
        }
        points = Points(columns, np.zeros(size, dtype=bool), np.full(size, None))
        classes: Array = np.zeros(size, dtype=np.int64)
        for key in inputs.keys() - self._arrays:
            classes = classes * size + np.unique(inputs[key], return_inverse=True)[1]
            classes = np.unique(classes, return_inverse=True)[1]
        order = np.argsort(classes, kind="stable")
        with np.errstate(divide="raise", invalid="raise", over="raise", under="ignore"):
            for group in np.split(order, np.flatnonzero(np.diff(classes[order])) + 1):
                self._group(inputs, group, points)
        return points

    def _result_at(self, inputs: Mapping[str, Array], point: int) -> Result:
        values = self._compiled.program.start.copy()
        for key, column in inputs.items():
            values[self._compiled.positions[key]] = column.item(point)
        with np.errstate(all="ignore"):
            return Result(self._compiled, values)

    def _alone(
        self, inputs: Mapping[str, Array], group: Array, points: Points, fail_alike: bool = False
    ) -> None:
        """Work out a group point by point. If `fail_alike` and the first fails, they all do."""
        for point in group:
            result = self._result_at(inputs, point)
            if failures := result.failures():
                points.errors[group if fail_alike else point] = failures[0].message
                if fail_alike:
                    return
            else:
                names = {name: result.raw(key) for key, name in self._names.items()}
                self._keep(names | {_HAS_NO_ENTRY: bool(result.no_entries)}, point, points)
            fail_alike = False

    def _group(self, inputs: Mapping[str, Array], group: Array, points: Points) -> None:
        """Work out, on arrays, a group of points that differ only in figures."""
        if len(group) <= _NOT_WORTH_AN_ARRAY:
            return self._alone(inputs, group, points)
        first = self._result_at(inputs, group[0]).values_in_order
        if any(_is_failure(first[position]) for position in self._fixed):
            return self._alone(inputs, group, points, fail_alike=True)
        start = self._compiled.program.namespace(first) | ARRAY_FUNCTIONS
        start |= {self._names[key]: inputs[key][group] for key in self._arrays}
        start[_HAS_NO_ENTRY] = any(type(first[position]) is NoEntry for position in self._fixed)
        waiting = [(0, group, start)]
        while waiting:
            at, group, names = waiting.pop()
            if len(group) <= _NOT_WORTH_AN_ARRAY:
                self._alone(inputs, group, points)
                continue
            names["solve_fixed_point"] = functools.partial(solve_fixed_points, size=len(group))
            try:
                for at in range(at, len(self._steps)):  # noqa: B020 - a split goes on from here
                    self._run_step(self._steps[at], names, len(group))
            except (Divergence, ScalarFallback) as parting:
                mask = (
                    self._failing(self._steps[at], names) if parting.mask is None else parting.mask
                )
                if isinstance(parting, ScalarFallback) and mask is not None:
                    self._alone(inputs, group[mask], points, parting.fail_alike)
                    sides = [~mask]
                else:
                    mask = np.arange(len(group)) < len(group) // 2 if mask is None else mask
                    sides = [mask, ~mask]
                waiting += [(at, group[side], _masked(names, side)) for side in sides]
            else:
                self._keep(names, group, points)
        return None

    @staticmethod
    def _run_step(step: _ArrayStep, names: dict[str, Any], size: int) -> None:
        exec(step.code, names)
        for name in step.must_not_fail:
            if type(names[name]) is NoEntry:
                names[_HAS_NO_ENTRY] = True
            elif _is_failure(names[name]):
                raise ScalarFallback(np.ones(size, dtype=bool), fail_alike=True)
        for name in step.done_with:
            names[name] = None

    @staticmethod
    def _failing(step: _ArrayStep, names: dict[str, Any]) -> Array:
        """A mask of the points where a step's arithmetic fails; None if its results do not say."""
        trial = dict(names)
        try:
            with np.errstate(all="ignore"):
                exec(step.code, trial)
        except (Divergence, ScalarFallback):
            return None
        masks = [~np.isfinite(trial[name]) for name in step.assigns if is_array(trial[name])]
        return np.any(masks, axis=0) if np.any(masks) else None

    def _keep(self, names: Mapping[str, Any], where: Any, points: Points) -> None:
        """Copy the wanted values, and legality, from `names` to the points at `where`."""
        for key, (values, gaps) in points.columns.items():
            value = names[self._names[key]]
            if not isinstance(value, Gap):
                values[where] = str(value) if isinstance(value, Phrase) else value
                gaps[where] = FINE
            elif value is ABSENT or isinstance(value, NoEntry):
                gaps[where] = NOT_APPLICABLE
            else:
                gaps[where] = FAILED if isinstance(value, Failure) else UNKNOWN
        legal: Any = not names[_HAS_NO_ENTRY]
        for key in self._rules:
            if not isinstance(kept := names[self._names[key]], Gap):
                legal = legal & kept
        points.legal[where] = legal


def _variables(numbers: Iterable[int]) -> tuple[str, ...]:
    return tuple(f"v{number}" for number in numbers)


def _is_failure(value: Any) -> bool:
    if isinstance(value, Failure):
        return not isinstance(value, NoEntry)
    return type(value) is float and not math.isfinite(value)


def _masked(names: dict[str, Any], mask: Array) -> dict[str, Any]:
    """The namespace, with each node's array cut down to the points in `mask`."""
    return names | {
        name: value[mask]
        for name, value in names.items()
        if type(value) is np.ndarray and name[0] == "v"
    }
