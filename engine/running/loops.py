"""Values that depend on each other, solved by iterating from zero with all updated together.

Iteration runs until the figures repeat to the last bit, or stand still over the whole later half of
the run. A small step alone proves nothing when the gain is near 1.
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
# Steady growth triples a figure between the last mark but one and the last round.
GROWTH = 2.9
_NEARLY_STILL = 1e-7
_SLOW = 8192
_SHORT_STEPS = (1 / 2, 1 / 8, 1 / 32)


class Loop(NamedTuple):
    paths: tuple[str, ...]
    types: tuple[Type, ...]
    first_node: int
    is_smooth: bool  # it has no branches, steps or clamps

    @property
    def starts(self) -> list[Any]:
        return [{"yes/no": False, "text": ""}.get(declared.sort, 0.0) for declared in self.types]

    @property
    def stand_ins(self) -> list[Any]:
        """What a member takes for a round in which it fails."""
        pairs = zip(self.types, self.starts, strict=True)
        return [
            declared.unit.to_base(1.0) if declared.sort == "number" else start
            for declared, start in pairs
        ]


class _Unsettled(Exception):
    def __init__(self, cause: str, last: Sequence[Any]) -> None:
        self.cause = cause
        self.last = last


def solve_fixed_point(one_round: Round, loop: Loop) -> Sequence[Any]:
    try:
        return _iterate(one_round, loop, 1.0)
    except _Unsettled as first:
        if any(isinstance(value, Unknown) for value in first.last):
            return spread_gaps(one_round, first.last)
        for share in _SHORT_STEPS if _swings(one_round, loop) else ():
            try:
                found = _iterate(one_round, loop, share)
            except _Unsettled:
                continue
            if _stays_put(one_round, loop, found):
                return found
        members = ", ".join(path for path in loop.paths if ":" not in path)
        failure = Failure(
            f"is in a loop that {first.cause}", loop.first_node, -1, f"the loop: {members}"
        )
        return [failure] * len(loop.paths)


def _usable(found: Sequence[Any], stand_ins: list[Any], is_early: bool) -> list[Any]:
    usable = list(found)
    for index, value in enumerate(found):
        if type(value) is float:
            if not -RUNAWAY < value < RUNAWAY:
                raise _Unsettled("grows without limit", found)
        elif isinstance(value, Gap) and value is not ABSENT:
            if isinstance(value, Failure) and value.cause == TOO_LARGE and not is_early:
                raise _Unsettled("grows without limit", found)
            usable[index] = stand_ins[index]
    return usable


def _iterate(one_round: Round, loop: Loop, share: float) -> Sequence[Any]:
    stand_ins, early = loop.stand_ins, 2 * len(loop.paths) + 2
    now = mark = earlier_mark = loop.starts
    marked_at = 0
    found: Sequence[Any] = now
    for number in range(1, limits.ROUNDS + 1):
        found = one_round(*now)
        full = _usable(found, stand_ins, number <= early)
        if full == now:
            return spread_gaps(one_round, found)
        before, now = now, full if share == 1.0 else _part_way(now, full, share)
        is_checkpoint = number >= 2 * marked_at
        if now == mark or is_checkpoint:
            if _still(full, before) and _still(now, mark):
                return spread_gaps(one_round, found)
            if now == mark:
                raise _Unsettled(_flips(one_round, loop, now, number - marked_at), found)
            if number == _SLOW and loop.is_smooth and share == 1.0:
                from wainwright.engine.running.acceleration import accelerated

                now = accelerated(one_round, now)
            earlier_mark, mark, marked_at = mark, now, number
    grows = any(
        type(a) is type(b) is float and abs(b) > GROWTH * abs(a)
        for a, b in zip(earlier_mark, now, strict=True)
    )
    cause = "grows without limit" if grows else f"does not settle in {limits.ROUNDS:,} rounds"
    raise _Unsettled(cause, found)


def _part_way(now: list[Any], full: list[Any], share: float) -> list[Any]:
    return [
        a + share * (b - a) if type(a) is type(b) is float else b
        for a, b in zip(now, full, strict=True)
    ]


def _stays_put(one_round: Round, loop: Loop, found: Sequence[Any]) -> bool:
    """Short steps can also creep up on the edge of a step, which is no solution."""
    start = _usable(found, loop.stand_ins, is_early=True)
    states = _rounds(one_round, loop, start, min(2 * len(loop.paths) + 2, 1000))
    return all(_still(start, state, _NEARLY_STILL) for state in states)


def _still(one: list[Any], other: list[Any], tolerance: float = STILL) -> bool:
    noise = NOISE * max([abs(value) for value in one if type(value) is float], default=0.0)
    noise += sys.float_info.min
    return all(
        abs(a - b) <= tolerance * (abs(a) + noise / STILL)
        if type(a) is type(b) is float
        else a == b
        for a, b in zip(one, other, strict=True)
    )


def _rounds(one_round: Round, loop: Loop, now: list[Any], count: int) -> list[list[Any]]:
    states = [now]
    for _ in range(count):
        try:
            states.append(_usable(one_round(*states[-1]), loop.stand_ins, is_early=True))
        except _Unsettled:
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


def _flips(one_round: Round, loop: Loop, now: list[Any], period: int) -> str:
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


def spread_gaps(one_round: Round, found: Sequence[Any]) -> Sequence[Any]:
    """Take away the stand-ins, so that what depends on a lasting gap becomes one too."""
    gaps = 0
    while (now := sum(isinstance(v, Gap) and v is not ABSENT for v in found)) > gaps:
        gaps = now
        pairs = zip(found, one_round(*found), strict=True)
        found = [old if isinstance(old, Failure | Unknown) else new for old, new in pairs]
    return found
