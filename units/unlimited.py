"""`no_limit`: more than any figure, in any unit."""

from typing import Any

# Finite, so that it compares like any figure and is never taken for an overflow.
_SIZE = 9.87654321e99


class Unlimited(float):
    """A float that saturates: a tenth more than no limit, or half of it, is still no limit."""

    def _saturated(self, result: Any) -> Any:
        if not isinstance(result, float) or not result:
            return result
        return Unlimited(_SIZE if result > 0 else -_SIZE)

    def __neg__(self) -> Any:
        return Unlimited(-float(self))

    def __add__(self, other: Any) -> Any:
        return self._saturated(float.__add__(self, other))

    def __sub__(self, other: Any) -> Any:
        return self._saturated(float.__sub__(self, other))

    def __mul__(self, other: Any) -> Any:
        return self._saturated(float.__mul__(self, other))

    def __truediv__(self, other: Any) -> Any:
        quotient = float.__truediv__(self, other)
        return quotient if isinstance(other, Unlimited) else self._saturated(quotient)

    def __rtruediv__(self, other: Any) -> Any:
        return 0.0 if isinstance(other, float) else NotImplemented

    __radd__, __rmul__ = __add__, __mul__


NO_LIMIT = Unlimited(_SIZE)


def is_unlimited(value: object) -> bool:
    """Whether a value is `no_limit`, even if a numpy array has made a plain float of it."""
    return isinstance(value, float) and value == _SIZE
