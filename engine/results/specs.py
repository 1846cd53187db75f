"""What an input will take."""

import math
from typing import NamedTuple

from wainwright.rules.definitions.types import NUMBER, Type
from wainwright.rules.sources.names import listing
from wainwright.units.printing import print_figure
from wainwright.units.unit import DeclaredUnits, Unit


class InputSpec(NamedTuple):
    """The type, choices, limits and other units of one input."""

    name: str
    type: Type
    choices: tuple[str, ...] = ()
    least: float = -math.inf
    most: float = math.inf
    # Other units that it takes, each with what one is worth: in base units, or as a formula.
    accepts: tuple[tuple[Unit, float | str], ...] = ()
    label: str = ""
    units: DeclaredUnits = ()  # the ruleset's own

    @property
    def called(self) -> str:
        return self.label or self.name

    @property
    def takes_any_number(self) -> bool:
        return (
            self.type._replace(digits=0) == NUMBER
            and self.least == -math.inf
            and self.most == math.inf
        )

    def bounds(self) -> str:
        """What a figure must be, such as `a whole number, at least 1`."""
        words = ["a whole number"] if self.type.whole else []
        for word, limit in (("at least", self.least), ("at most", self.most)):
            if math.isfinite(limit):
                words.append(f"{word} {print_figure(limit, self.type.unit)}")
        return ", ".join(words)

    def what_to_give(self) -> str:
        """Advice on what the input takes: its choices, or a figure in its unit."""
        if self.choices:
            return f"the choices are {listing([*map(self.type.label_of, self.choices)])}"
        return self.type.what_to_give() if self.type.sort == "number" else ""

    def allows(self, number: float) -> bool:
        """Whether a figure, in base units, is within the limits, and whole if it must be."""
        slack = 1e-9 * abs(number)
        in_unit = self.type.unit.from_base(number) if self.type.whole else 0.0
        return self.least - slack <= number <= self.most + slack and in_unit.is_integer()
