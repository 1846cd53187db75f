"""A value and its differences, as blames and comparisons print them."""

from typing import Any, NamedTuple

from wainwright.engine.results import Slot, format_value, plain
from wainwright.units.dimensions import TEMPERATURE
from wainwright.units.printing import SHEET_DIGITS, in_metric, print_figure
from wainwright.units.unit import Unit


class Printer(NamedTuple):
    """Prints the values of one slot, in one system of units."""

    slot: Slot
    metric: bool = False

    @property
    def unit(self) -> Unit:
        return in_metric(self.slot.type.unit) if self.metric else self.slot.type.unit

    def plain(self, value: Any) -> float | str | bool | None:
        return plain(value, self.unit, self.metric)

    def shown(self, value: Any) -> str:
        return "refused" if value is None else format_value(value, self.slot, self.metric)

    def told_apart(self, before: Any, after: Any) -> tuple[str, str]:
        """Both values, printed with as many more digits as it takes to show that they differ."""
        for digits in range(SHEET_DIGITS, 14):
            first, second = (
                format_value(value, self.slot, self.metric, digits) for value in (before, after)
            )
            if first != second:
                return first, second
        return self.shown(before), self.shown(after)

    def difference(self, before: Any, after: Any) -> float | None:
        """The change in the printed unit, or None unless both values are figures."""
        ends = self.plain(before), self.plain(after)
        if isinstance(ends[0], float) and isinstance(ends[1], float):
            return float(f"{ends[1] - ends[0]:.13g}")
        return None

    def change(self, before: Any, after: Any) -> str:
        """The change as `+304 lb`; or for what is not a figure, as `unknown → 7`."""
        difference = self.difference(before, after)
        if difference is None:
            return f"{self.shown(before)} → {self.shown(after)}"
        text = f"d{self.unit.text}" if self.unit.dimension == TEMPERATURE else self.unit.text
        size = print_figure(
            abs(difference), Unit(text), digits=self.slot.type.digits or SHEET_DIGITS
        )
        return f"{'-' if difference < 0 else '+'}{size}"
