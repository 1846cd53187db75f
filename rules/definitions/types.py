"""What sort of thing a member, a cell or a formula is."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, Protocol

from wainwright.rules.sources.names import spoken
from wainwright.units.printing import print_figure
from wainwright.units.unit import PLAIN, Unit


class Placed(Protocol):
    """A part of a real design, whose neighbours are known by name."""

    @property
    def kind_name(self) -> str: ...
    @property
    def parent(self) -> "Placed | None": ...
    @property
    def root(self) -> "Placed": ...
    @property
    def children(self) -> "Mapping[str, Placed]": ...
    @property
    def lists(self) -> "Mapping[str, Sequence[Placed]]": ...
    @property
    def name(self) -> str: ...


class Type(NamedTuple):
    """The type of a member, a cell or a formula."""

    # "zero" is a bare 0 or `no_limit`, and fits any unit; "any" is `unknown`, and fits everything.
    sort: Literal["number", "text", "yes/no", "part", "zero", "any"]
    unit: Unit = PLAIN
    whole: bool = False
    table: str = ""  # of a choice among a table's rows
    choices: tuple[str, ...] = ()  # of a choice from a list
    kinds: frozenset[str] = frozenset()  # that a part may be, or descend from
    actual: Placed | None = None
    # Only for printing, and so only in a design:
    labels: tuple[tuple[str, str], ...] = ()  # of the choices whose names will not do
    digits: int = 0

    def label_of(self, choice: str) -> str:
        return dict(self.labels).get(choice) or spoken(choice)

    @property
    def is_choice(self) -> bool:
        return bool(self.table or self.choices)

    def agrees_with(self, other: "Type") -> bool:
        return self.sort == other.sort and self.unit.dimension == other.unit.dimension

    def describe(self) -> str:
        from wainwright.units.naming import describe

        if self.sort in ("number", "zero"):
            return describe(self.unit)
        words = {"text": "text", "yes/no": "a yes or no", "part": "a part", "any": "unknown"}
        return "a choice" if self.is_choice else words[self.sort]

    def what_to_give(self) -> str:
        """Advice for a field of figures, such as `give a mass, such as 10 lb`."""
        return f"give {self.describe()}, such as {print_figure(self.unit.to_base(10), self.unit)}"


NUMBER = Type("number")
TEXT = Type("text")
YES_NO = Type("yes/no")
ZERO = Type("zero")
ANY = Type("any")
