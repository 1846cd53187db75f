"""The record of a formula function: its typing, its code, its sympy form and its wording."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, NoReturn, Protocol, TypeAlias

from wainwright.rules.definitions.types import NUMBER, Type

# numpy and sympy are slow to import, so they are handed to the code that needs them.
Numpy: TypeAlias = Any
Array: TypeAlias = Any
Algebra: TypeAlias = Any  # the module rules.algebra.atoms, which has `sympy` too
Expression: TypeAlias = Any


class Argument(Protocol):
    @property
    def type(self) -> Type: ...


class Arguments(Protocol):
    """The arguments of one call, as the checker offers them to a function's `typing`.

    The typing takes each argument once, by one of the first five methods.
    """

    @property
    def name(self) -> str:
        """The function's name, as the formula spells it."""

    def __len__(self) -> int: ...

    def anything(self, index: int) -> Argument: ...

    def figure(self, index: int) -> Argument:
        """A number, with or without a unit."""

    def amount(self, index: int) -> Argument:
        """A figure that can be multiplied, as a temperature cannot."""

    def radians(self, index: int) -> Argument:
        """An angle, or a plain number. The function gets it in radians."""

    def rung(self, index: int) -> Argument:
        """A choice on a ladder. The function gets the ladder too, as a last argument."""

    def require(self, argument: Argument, wanted: Type, message: str, *notes: str) -> None:
        """Refuse an argument whose type is not the one wanted."""

    def common_type(self, arguments: Sequence[Argument], message: str) -> Type:
        """The type that they share. `message` has a {} for each of two that differ."""

    def raised(self, argument: Argument, exponent: float) -> Type:
        """The argument's type, raised to a power."""

    def constant(self, argument: Argument) -> object:
        """The argument's value if it is written out, and otherwise None."""

    def warn(self, argument: Argument, message: str, *notes: str) -> None:
        """Warn of an argument, and go on."""

    def refuse(self, message: str, *notes: str) -> NoReturn:
        """Refuse the whole call."""


class Rounding(NamedTuple):
    """How `why` words a function that rounds its first argument."""

    to_a_step: str  # with a {} for the second argument
    to_a_whole: str = ""  # if it can do without a second


class Function(NamedTuple):
    """One function of the formula language."""

    name: str  # as a formula spells it
    arity: tuple[int, ...]  # how many arguments it may have; () if only the checker calls it
    typing: Callable[[Arguments], Type]  # checks the arguments, and gives the result's type
    # On floats in base units. It raises Undefined where it has no answer. Generated code calls it
    # by its __name__, so it is a `def` with a name of its own.
    scalar: Callable[..., Any]
    # The same on arrays, with numpy as a first argument. Without it, a sweep goes point by point.
    array: Callable[..., Array] | None = None
    # The same in sympy, with an Algebra as a first argument. Without it, algebra leaves it whole.
    symbolic: Callable[..., Expression] | None = None
    # For `why`, with {0}, {1} for the arguments, or a function that gives that from their values.
    # {0:sum} brackets an argument that is a sum, {0:product} one that is a sum or a product, and
    # {0:bare} none. The whole gets no brackets but those that it is given here.
    # Without it, the call is written as in the formula.
    wording: str | Callable[..., str] = ""
    rounding: Rounding | None = None
    is_smooth: bool = False  # it has no steps or corners, which lets a slow loop be hurried
    reads_text: bool = False  # an argument is a text
    may_be_idle: bool = False  # `why` leaves it out where it gives back its first argument

    @property
    def code_name(self) -> str:
        return self.scalar.__name__


def plain_numbers(arguments: Arguments) -> Type:
    """The typing of a function from plain numbers to a plain number."""
    for index in range(len(arguments)):
        message = f"{arguments.name} is for plain numbers"
        arguments.require(arguments.amount(index), NUMBER, message, "divide the unit out first")
    return NUMBER


def one_unit(arguments: Arguments) -> Type:
    """The typing of a function whose arguments and result are all in one unit."""
    amounts = [arguments.amount(index) for index in range(len(arguments))]
    return arguments.common_type(amounts, f"{arguments.name} cannot mix {{}} and {{}}")
