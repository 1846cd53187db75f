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
    type: Type
    span: Span


class Constant(Term):
    value: float | str | bool


class UnknownValue(Term):
    reason: str


class Variable(Term):
    name: str


class Earlier(Term):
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
    part: Term | None  # None for the formula's own
    name: str


class PartProperty(Term):
    part: Term | None
    what: str  # "name", "kind" or "position"


class Arithmetic(Term):
    operators: str  # one for each operand: all of + and -, or all of * and /
    operands: list[Term]


class Apply(Term):
    function: str  # by its name in the engine's runtime
    arguments: list[Term]


class Logic(Term):
    operator: str
    operands: list[Term]


class Choose(Term):
    cases: list[tuple[Term, Term]]
    otherwise: Term


class LookUp(Term):
    table: str
    keys: list[Term]
    column: str  # empty in a grid, where the last key picks it


class CellAt(Term):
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
    table: str
    keys: list[Term]


class Given(Term):
    subject: Term


class IsKind(Term):
    part: Term
    kinds: frozenset[str]


class SamePart(Term):
    left: Term
    right: Term


class Interpolation(Term):
    pieces: tuple[str, ...]
    holes: list[Term]


class Parts(Term):
    """A series of parts. `type` is that of each, as for the other series."""

    holder: Term | None
    reach: Literal["parts", "inside", "named"]
    name: str = ""
    kinds: frozenset[str] = frozenset()


class Rows(Term):
    table: str


class Numbers(Term):
    first: int
    last: int


class Each(Term):
    variable: str
    series: Term
    body: Term
    condition: Term | None


class Total(Term):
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
    term: Term
    uses: frozenset[str]  # every name whose meaning it depends on
    own_reads: frozenset[str]  # the members of its own part that it reads
    adders: frozenset[str]  # the amendments that added something it names
    # A table whose rows are the choices, another that is looked up by them, and by which key.
    joins: frozenset[tuple[str, str, int]]
    earlier: frozenset[str]  # which of "previous" and "inherited" it reads
    unit_warnings: tuple[Problem, ...]  # of its figures that might mean something else
