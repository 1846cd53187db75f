"""A jump ahead for a smooth loop whose gain is so near 1 that plain iteration crawls."""

from collections.abc import Callable
from typing import Any

import numpy as np

from wainwright.rules.definitions.gaps import Blocked

_JUMPS = 20
_PROBE = 1e-6
# A gain that cannot be told from 1 may be a runaway.
_HIGHEST_GAIN = 1 - 1e-8
_MOST_MEMBERS = 500


def accelerated(one_round: Callable[..., tuple[Any, ...]], now: list[Any]) -> list[Any]:
    """The fixed point that iteration from `now` is heading for, or else `now` unchanged.

    Newton's method would as gladly find -50 for `x = 10 + 1.2x`, so each jump is taken only from
    where the loop is contracting.
    """
    if len(now) > _MOST_MEMBERS or not all(type(value) is float for value in now):
        return now

    def image(point: Any) -> Any:
        return np.array([float(value) for value in one_round(*point.tolist())])

    point = np.array(now)
    try:
        for _ in range(_JUMPS):
            probes = np.diag(_PROBE * np.maximum(np.abs(point), _PROBE))
            slopes = np.array(
                [
                    (image(point + probe) - image(point - probe)) / (2 * probe.sum())
                    for probe in probes
                ]
            ).T
            if np.abs(np.linalg.eigvals(slopes)).max() > _HIGHEST_GAIN:
                return now
            point = point + np.linalg.solve(np.eye(len(now)) - slopes, image(point) - point)
    except (Blocked, np.linalg.LinAlgError):
        return now
    return list(point.tolist())
