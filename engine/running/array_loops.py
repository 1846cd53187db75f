"""Loops, iterated for many points at once, just as for one."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from wainwright.engine.running.arrays import Array, Divergence, ScalarFallback, is_array
from wainwright.engine.running.loops import GROWTH, NOISE, RUNAWAY, STILL, Loop, Round, spread_gaps
from wainwright.rules.definitions.gaps import ABSENT, Gap
from wainwright.rules.sources import limits

_LOOK_EVERY = 8
# By now most points have settled, and need not wait for the rest.
_PARTING = 4096


def solve_fixed_points(one_round: Round, loop: Loop, size: int) -> Sequence[Any]:
    stand_ins, early = loop.stand_ins, 2 * len(loop.paths) + 2
    now = mark = earlier_mark = loop.starts
    marked_at = 0
    lost = np.zeros(size, dtype=bool)
    for number in range(1, limits.ROUNDS + 1):
        found = _round(one_round, now, stand_ins, number <= early)
        before, now = now, _usable(found, stand_ins)
        is_checkpoint = number >= 2 * marked_at
        if number % _LOOK_EVERY and not is_checkpoint:
            continue
        if (huge := _huge(now, size)).any():
            lost |= huge
            now = [np.where(huge, 1.0, v) if _is_figure(v) else v for v in now]
        settled = _alike(now, before, size, 0.0)
        if is_checkpoint:
            settled |= _alike(now, before, size, STILL) & _alike(now, mark, size, STILL)
            earlier_mark, mark, marked_at = mark, now, number
        if (settled | lost).all():
            break
        if number == _PARTING:
            if (swinging := _swings(one_round, loop, size) & ~settled).any():
                raise ScalarFallback(swinging)
            if (settled & ~lost).any():
                raise Divergence(settled & ~lost)
    else:
        growing = _anywhere(
            [abs(b) > GROWTH * abs(a) for a, b in _figures(earlier_mark, now)], size
        )
        if (slow := ~(settled | lost | growing)).any():
            raise ScalarFallback(slow)
        lost = ~settled | lost
    if lost.any():
        swinging = lost & _swings(one_round, loop, size)
        raise ScalarFallback(swinging) if swinging.any() else ScalarFallback(lost, fail_alike=True)
    return spread_gaps(one_round, found)


def _is_figure(value: Any) -> bool:
    return type(value) is float or (is_array(value) and value.dtype == float)


def _figures(one: Sequence[Any], other: Sequence[Any]) -> list[tuple[Any, Any]]:
    return [(a, b) for a, b in zip(one, other, strict=True) if _is_figure(a) and _is_figure(b)]


def _anywhere(masks: list[Any], size: int) -> Array:
    found = np.zeros(size, dtype=bool)
    for mask in masks:
        found |= mask
    return found


def _round(one_round: Round, now: list[Any], stand_ins: list[Any], is_early: bool) -> Sequence[Any]:
    try:
        return one_round(*now)
    except ScalarFallback as irregular:
        if not is_early or irregular.mask is not None:
            raise
    with np.errstate(all="ignore"):
        found = zip(one_round(*now), stand_ins, strict=True)
        return [np.where(np.isfinite(v), v, s) if is_array(v) else v for v, s in found]


def _usable(found: Sequence[Any], stand_ins: list[Any]) -> list[Any]:
    pairs = zip(found, stand_ins, strict=True)
    return [s if isinstance(v, Gap) and v is not ABSENT else v for v, s in pairs]


def _huge(now: list[Any], size: int) -> Array:
    return _anywhere([abs(value) >= RUNAWAY for value in now if _is_figure(value)], size)


def _alike(one: list[Any], other: list[Any], size: int, tolerance: float) -> Array:
    noise: Any = 0.0
    for value in filter(_is_figure, one if tolerance else ()):
        noise = np.maximum(noise, NOISE * abs(value))
    unlike = []
    for a, b in zip(one, other, strict=True):
        if tolerance and _is_figure(a) and _is_figure(b):
            unlike.append(abs(a - b) > tolerance * abs(a) + noise)
        elif a is not b:
            unlike.append(a is ABSENT or b is ABSENT or a != b)
    return ~_anywhere(unlike, size)


def _swings(one_round: Round, loop: Loop, size: int) -> Array:
    """The points at which some member goes both up and down."""
    members, stand_ins = len(loop.paths), loop.stand_ins
    rises, falls = (np.zeros((members, size), dtype=bool) for _ in range(2))
    now, rounds = loop.starts, min(64 * members, 2000)
    for number in range(rounds):
        with np.errstate(all="ignore"):
            before, now = now, _usable(_round(one_round, now, stand_ins, True), stand_ins)
            for member, (a, b) in enumerate(zip(before, now, strict=True)):
                if number >= min(2 * members, rounds // 2) and _is_figure(a) and _is_figure(b):
                    is_sane = (abs(a) < RUNAWAY) & (abs(b) < RUNAWAY)
                    rises[member] |= is_sane & (b > a)
                    falls[member] |= is_sane & (b < a)
    return (rises & falls).any(axis=0)
