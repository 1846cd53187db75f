"""Loops, iterated for many points at once, just as for one."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from wainwright.engine.running.arrays import Array, Divergence, ScalarFallback, is_array
from wainwright.engine.running.loops import GROWTH, NOISE, RUNAWAY, STILL, Loop, Round, spread_gaps
from wainwright.rules.definitions.gaps import ABSENT, Gap
from wainwright.rules.sources import limits

_TEST_EVERY = 8
# By now most points have settled, and need not wait for the rest.
_SPLIT_ROUND = 4096


def solve_fixed_points(one_round: Round, loop: Loop, size: int) -> Sequence[Any]:
    """The loop's values at each of `size` points.

    Raises Divergence or ScalarFallback for points that must go on without the rest.
    """
    stand_ins, early = loop.stand_ins, 2 * len(loop.paths) + 2
    now = checkpoint = earlier_checkpoint = loop.starts
    checkpoint_round = 0
    runaway = np.zeros(size, dtype=bool)
    for round_number in range(1, limits.ROUNDS + 1):
        outputs = _round(one_round, now, stand_ins, round_number <= early)
        before, now = now, _with_stand_ins(outputs, stand_ins)
        is_checkpoint = round_number >= 2 * checkpoint_round
        if round_number % _TEST_EVERY and not is_checkpoint:
            continue
        if (huge := _huge(now, size)).any():
            runaway |= huge
            now = [np.where(huge, 1.0, value) if _is_figure(value) else value for value in now]
        settled = _alike(now, before, size, 0.0)
        if is_checkpoint:
            settled |= _alike(now, before, size, STILL) & _alike(now, checkpoint, size, STILL)
            earlier_checkpoint, checkpoint, checkpoint_round = checkpoint, now, round_number
        if (settled | runaway).all():
            break
        if round_number == _SPLIT_ROUND:
            if (swinging := _swings(one_round, loop, size) & ~settled).any():
                raise ScalarFallback(swinging)
            if (settled & ~runaway).any():
                raise Divergence(settled & ~runaway)
    else:
        pairs = _figure_pairs(earlier_checkpoint, now)
        growing = _union([abs(new) > GROWTH * abs(old) for old, new in pairs], size)
        if (slow := ~(settled | runaway | growing)).any():
            raise ScalarFallback(slow)
        runaway = ~settled | runaway
    if runaway.any():
        swinging = runaway & _swings(one_round, loop, size)
        if swinging.any():
            raise ScalarFallback(swinging)
        raise ScalarFallback(runaway, fail_alike=True)
    return spread_gaps(one_round, outputs)


def _is_figure(value: Any) -> bool:
    return type(value) is float or (is_array(value) and value.dtype == float)


def _figure_pairs(one: Sequence[Any], other: Sequence[Any]) -> list[tuple[Any, Any]]:
    return [(a, b) for a, b in zip(one, other, strict=True) if _is_figure(a) and _is_figure(b)]


def _union(masks: list[Any], size: int) -> Array:
    union = np.zeros(size, dtype=bool)
    for mask in masks:
        union |= mask
    return union


def _round(one_round: Round, now: list[Any], stand_ins: list[Any], is_early: bool) -> Sequence[Any]:
    """One round. In an early one, a point whose arithmetic fails takes the member's stand-in."""
    try:
        return one_round(*now)
    except ScalarFallback as fallback:
        if not is_early or fallback.mask is not None:
            raise
    with np.errstate(all="ignore"):
        pairs = zip(one_round(*now), stand_ins, strict=True)
        return [
            np.where(np.isfinite(value), value, stand_in) if is_array(value) else value
            for value, stand_in in pairs
        ]


def _with_stand_ins(outputs: Sequence[Any], stand_ins: list[Any]) -> list[Any]:
    """A round's values, with a stand-in for each failure or unknown."""
    pairs = zip(outputs, stand_ins, strict=True)
    return [
        stand_in if isinstance(value, Gap) and value is not ABSENT else value
        for value, stand_in in pairs
    ]


def _huge(now: list[Any], size: int) -> Array:
    """The points at which some member has run away."""
    return _union([abs(value) >= RUNAWAY for value in now if _is_figure(value)], size)


def _alike(one: list[Any], other: list[Any], size: int, tolerance: float) -> Array:
    """The points at which two states are the same, within `tolerance`."""
    noise: Any = 0.0
    for value in filter(_is_figure, one if tolerance else ()):
        noise = np.maximum(noise, NOISE * abs(value))
    unlike = []
    for a, b in zip(one, other, strict=True):
        if tolerance and _is_figure(a) and _is_figure(b):
            unlike.append(abs(a - b) > tolerance * abs(a) + noise)
        elif a is not b:
            unlike.append(a is ABSENT or b is ABSENT or a != b)
    return ~_union(unlike, size)


def _swings(one_round: Round, loop: Loop, size: int) -> Array:
    """The points at which some member goes both up and down."""
    members, stand_ins = len(loop.paths), loop.stand_ins
    rises, falls = (np.zeros((members, size), dtype=bool) for _ in range(2))
    now, rounds = loop.starts, min(64 * members, 2000)
    warm_up = min(2 * members, rounds // 2)
    for round_number in range(rounds):
        with np.errstate(all="ignore"):
            before, now = now, _with_stand_ins(_round(one_round, now, stand_ins, True), stand_ins)
            for member, (old, new) in enumerate(zip(before, now, strict=True)):
                if round_number >= warm_up and _is_figure(old) and _is_figure(new):
                    is_sane = (abs(old) < RUNAWAY) & (abs(new) < RUNAWAY)
                    rises[member] |= is_sane & (new > old)
                    falls[member] |= is_sane & (new < old)
    return (rises & falls).any(axis=0)
