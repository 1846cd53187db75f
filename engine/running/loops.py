"""Values that depend on each other, solved by iterating from zero with all updated together.

Iteration runs until the figures repeat to the last bit, or stand still over the whole later half of
the run. A small step alone proves nothing when the gain is near 1.

Updating together means that the order of keys cannot matter, and a stepped table gives its smallest
consistent answer. A member that fails in a round takes 1 of its unit. A smooth loop that is still
crawling takes Newton steps, but only where it is contracting. One that swings is retried with
shorter steps. Anything else is an error that names every member.
"""

import sys
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

from wainwright.engine.running.phrases import printed
from wainwright.rules.definitions.gaps import ABSENT, TOO_LARGE, Failure, Gap, Unknown
from wainwright.rules.definitions.types import Type
from wainwright.rules.sources import limits

Round: TypeAlias = Callable[..., tuple[Any, ...]]

RUNAWAY = 1e100
STILL = 1e-13
NOISE = 1e-15
# Steady growth triples a figure between the last checkpoint but one and the last round.
GROWTH = 2.9
_NEARLY_STILL = 1e-7
_NEWTON_ROUND = 8192
_DAMPINGS = (1 / 2, 1 / 8, 1 / 32)


class Loop(NamedTuple):
    """The members of a loop, with the node at which a failure is reported."""

    paths: tuple[str, ...]
    types: tuple[Type, ...]
    first_node: int
    is_smooth: bool  # it has no branches, steps or clamps

    @property
    def starts(self) -> list[Any]:
        """The value that each member starts from: zero, no, or an empty text."""
        return [{"yes/no": False, "text": ""}.get(declared.sort, 0.0) for declared in self.types]

    @property
    def stand_ins(self) -> list[Any]:
        """The value that each member takes for a round in which it fails."""
        pairs = zip(self.types, self.starts, strict=True)
        return [
            declared.unit.to_base(1.0) if declared.sort == "number" else start
            for declared, start in pairs
        ]


class _NoConvergence(Exception):
    """An iteration that did not converge, with why and with its last values."""

    def __init__(self, cause: str, last: Sequence[Any]) -> None:
        self.cause = cause
        self.last = last


def solve_fixed_point(one_round: Round, loop: Loop) -> Sequence[Any]:
    """The values at which a loop settles; or if it does not, a failure for every member."""
    try:
        return _iterate(one_round, loop, 1.0)
    except _NoConvergence as unsettled:
        if any(isinstance(value, Unknown) for value in unsettled.last):
            return spread_gaps(one_round, unsettled.last)
        for damping in _DAMPINGS if _swings(one_round, loop) else ():
            try:
                solution = _iterate(one_round, loop, damping)
            except _NoConvergence:
                continue
            if _is_fixed_point(one_round, loop, solution):
                return solution
        members = ", ".join(path for path in loop.paths if ":" not in path)
        failure = Failure(
            f"is in a loop that {unsettled.cause}", loop.first_node, -1, f"the loop: {members}"
        )
        return [failure] * len(loop.paths)


def _with_stand_ins(outputs: Sequence[Any], stand_ins: list[Any], is_early: bool) -> list[Any]:
    """A round's values, with a stand-in for each failure or unknown. Raises on a runaway."""
    usable = list(outputs)
    for index, value in enumerate(outputs):
        if type(value) is float:
            if not -RUNAWAY < value < RUNAWAY:
                raise _NoConvergence("grows without limit", outputs)
        elif isinstance(value, Gap) and value is not ABSENT:
            if isinstance(value, Failure) and value.cause == TOO_LARGE and not is_early:
                raise _NoConvergence("grows without limit", outputs)
            usable[index] = stand_ins[index]
    return usable


def _iterate(one_round: Round, loop: Loop, damping: float) -> Sequence[Any]:
    """Iterate to a fixed point, taking `damping` of each step. Raises _NoConvergence."""
    stand_ins, early = loop.stand_ins, 2 * len(loop.paths) + 2
    now = checkpoint = earlier_checkpoint = loop.starts
    checkpoint_round = 0
    outputs: Sequence[Any] = now
    for round_number in range(1, limits.ROUNDS + 1):
        outputs = one_round(*now)
        full_step = _with_stand_ins(outputs, stand_ins, round_number <= early)
        if full_step == now:
            return spread_gaps(one_round, outputs)
        before = now
        now = full_step if damping == 1.0 else _damped(now, full_step, damping)
        is_checkpoint = round_number >= 2 * checkpoint_round
        if now == checkpoint or is_checkpoint:
            if _are_close(full_step, before) and _are_close(now, checkpoint):
                return spread_gaps(one_round, outputs)
            if now == checkpoint:
                period = round_number - checkpoint_round
                raise _NoConvergence(_cycle_message(one_round, loop, now, period), outputs)
            if round_number == _NEWTON_ROUND and loop.is_smooth and damping == 1.0:
                from wainwright.engine.running.acceleration import accelerated

                now = accelerated(one_round, now)
            earlier_checkpoint, checkpoint, checkpoint_round = checkpoint, now, round_number
    grows = any(
        type(old) is type(new) is float and abs(new) > GROWTH * abs(old)
        for old, new in zip(earlier_checkpoint, now, strict=True)
    )
    cause = "grows without limit" if grows else f"does not settle in {limits.ROUNDS:,} rounds"
    raise _NoConvergence(cause, outputs)


def _damped(now: list[Any], full_step: list[Any], damping: float) -> list[Any]:
    return [
        old + damping * (new - old) if type(old) is type(new) is float else new
        for old, new in zip(now, full_step, strict=True)
    ]


def _is_fixed_point(one_round: Round, loop: Loop, solution: Sequence[Any]) -> bool:
    """Whether full steps stay at a solution. Short ones can creep up on the edge of a step."""
    start = _with_stand_ins(solution, loop.stand_ins, is_early=True)
    states = _rounds(one_round, loop, start, min(2 * len(loop.paths) + 2, 1000))
    return all(_are_close(start, state, _NEARLY_STILL) for state in states)


def _are_close(one: list[Any], other: list[Any], tolerance: float = STILL) -> bool:
    """Whether two states are the same, within `tolerance` and rounding noise."""
    noise = NOISE * max([abs(value) for value in one if type(value) is float], default=0.0)
    noise += sys.float_info.min
    return all(
        abs(a - b) <= tolerance * (abs(a) + noise / STILL)
        if type(a) is type(b) is float
        else a == b
        for a, b in zip(one, other, strict=True)
    )


def _rounds(one_round: Round, loop: Loop, now: list[Any], count: int) -> list[list[Any]]:
    """The states of up to `count` rounds, from `now`."""
    states = [now]
    for _ in range(count):
        try:
            states.append(_with_stand_ins(one_round(*states[-1]), loop.stand_ins, is_early=True))
        except _NoConvergence:
            break
    return states


def _swings(one_round: Round, loop: Loop) -> bool:
    """Whether some member goes both up and down, so that shorter steps might settle it."""
    size = len(loop.paths)
    states = _rounds(one_round, loop, loop.starts, min(64 * size, 2000))
    for history in zip(*states[min(2 * size, len(states) // 2) :], strict=True):
        figures = [value for value in history if type(value) is float]
        if sorted(figures) not in (figures, figures[::-1]):
            return True
    return False


def _cycle_message(one_round: Round, loop: Loop, now: list[Any], period: int) -> str:
    """The message for a loop that cycles, naming a member that flips."""
    states = _rounds(one_round, loop, now, min(period, 1000))
    for path, declared, history in zip(
        loop.paths, loop.types, zip(*states, strict=True), strict=True
    ):
        seen = [value for value in history if value is not ABSENT]
        if seen and ":" not in path and min(seen, key=_rank) != max(seen, key=_rank):
            low, high = (printed(pick(seen, key=_rank), declared, digits=7) for pick in (min, max))
            return f'never settles: "{path}" flips between {low} and {high}'
    return "never settles"


def _rank(value: Any) -> Any:
    return value if isinstance(value, float) else str(value)


def spread_gaps(one_round: Round, values: Sequence[Any]) -> Sequence[Any]:
    """Take away the stand-ins, so that what depends on a lasting gap becomes one too."""
    earlier_count = 0
    while True:
        gap_count = sum(isinstance(value, Gap) and value is not ABSENT for value in values)
        if gap_count <= earlier_count:
            return values
        earlier_count = gap_count
        pairs = zip(values, one_round(*values), strict=True)
        values = [old if isinstance(old, Failure | Unknown) else new for old, new in pairs]
