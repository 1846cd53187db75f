"""A checked formula: what each name in it means, and what sort of thing each piece gives."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, TypeAlias

from msgspec import Struct
from msgspec.structs import astuple

from wainwright.rules.definitions.types import Type
from wainwright.rules.sources.problems import Problem

Span: TypeAlias = tuple[int, int]

# Stands among a formula's `uses` when it depends on which parts there are.
STRUCTURE = "<structure>"
# Likewise when it has a `previous(ADDRESS)`, whose meaning any change of the rules may move.
PAST = "<past>"
# The span of a term that comes from a named formula or row, and not from the text at hand.
ELSEWHERE: Span = (0, 0)


class Term(Struct):
    """One piece of a checked formula: the type that it gives, and where in the text it is."""

    type: Type
    span: Span


class Constant(Term):
    value: float | str | bool


class UnknownValue(Term):
    reason: str


class Variable(Term):
    name: str


class Earlier(Term):
    """`previous` or `inherited`: an earlier stage of the same member or cell."""

    word: str  # "previous" or "inherited"


class PartRef(Term):
    """The part that a formula is in, or with `start`, a part reached from another.

    The "preceding" part is the nearest earlier one in the formula's own list whose input `name`
    names `start`.
    """

    way: Literal["self", "parent", "root", "child", "item", "preceding"]
    start: Term | None = None
    name: str = ""


class Read(Term):
    """An input or a value of some part."""

    part: Term | None  # None for the formula's own part
    name: str


class PartProperty(Term):
    part: Term | None
    what: str  # "name", "kind" or "position"


class Arithmetic(Term):
    operators: str  # one for each operand: all of + and -, or all of * and /
    operands: list[Term]


class Apply(Term):
    """A call of a formula function, or a comparison or a power."""

    function: str  # by its name in the engine's runtime
    arguments: list[Term]


class Logic(Term):
    operator: str
    operands: list[Term]


class Choose(Term):
    """An `if` or an `otherwise`: the result of the first case whose test is true."""

    cases: list[tuple[Term, Term]]
    otherwise: Term


class LookUp(Term):
    """A table's cell, found by the values of its keys."""

    table: str
    keys: list[Term]
    column: str  # empty in a grid, where the last key picks it


class CellAt(Term):
    """A table's cell, named by its row and column."""

    table: str
    row: str | Variable
    column: str


class PreviousAt(Term):
    """What stood at another address before an amendment."""

    subject: Read | LookUp | CellAt
    amendment: str


class Amended(Term):
    """What the amendments to another figure would make of `start`."""

    subject: Read
    start: Term


class Earliest(Term):
    """`earliest(TABLE[keys])`: the least value of the table's last key that has an entry."""

    table: str
    keys: list[Term]


class Given(Term):
    """`given(subject)`: whether an input is given, or a value, part or cell is there."""

    subject: Term


class IsKind(Term):
    part: Term
    kinds: frozenset[str]


class SamePart(Term):
    left: Term
    right: Term


class Interpolation(Term):
    """A text with holes. Each hole stands between two of the `pieces`."""

    pieces: tuple[str, ...]
    holes: list[Term]


class Parts(Term):
    """A series of parts. As for the other series, `type` is the type of one item."""

    holder: Term | None
    reach: Literal["parts", "inside", "named"]
    name: str = ""
    kinds: frozenset[str] = frozenset()


class Rows(Term):
    """A series of a table's rows."""

    table: str


class Numbers(Term):
    """A series of whole numbers, with both ends included."""

    first: int
    last: int


class Each(Term):
    """`body for variable in series where condition`, as an item of a total."""

    variable: str
    series: Term
    body: Term
    condition: Term | None


class Total(Term):
    """A `sum`, `min`, `count` or the like, of plain terms and of series."""

    function: str
    items: list[Term]


def within(term: Term) -> Iterator[Term]:
    """`term`, and every term inside it."""
    waiting: list[object] = [term]
    while waiting:
        item = waiting.pop()
        if isinstance(item, Term):
            yield item
            waiting += astuple(item)[2:]
        elif isinstance(item, list | tuple):
            waiting += item


class Checked(NamedTuple):
    """A formula's term, and all that checking found it to depend on."""

    term: Term
    uses: frozenset[str]  # every name whose meaning it depends on
    own_reads: frozenset[str]  # the members of its own part that it reads
    adders: frozenset[str]  # the amendments that added something it names
    # A table whose rows are the choices, another that is looked up by them, and by which key.
    joins: frozenset[tuple[str, str, int]]
    earlier: frozenset[str]  # which of "previous" and "inherited" it reads
    unit_warnings: tuple[Problem, ...]  # about figures that might mean something else
