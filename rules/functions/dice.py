"""Making dice, and taking them apart."""

from wainwright.rules.definitions.gaps import Undefined, raise_if_gap
from wainwright.rules.definitions.types import NUMBER, Type
from wainwright.rules.functions.function import Algebra, Arguments, Expression, Function
from wainwright.rules.functions.rounding import nearest
from wainwright.units.dice import Dice, Notation, first_roll, notation_of
from wainwright.units.known import unit_named

# Each optional argument's words, and the value at which it makes no difference.
_OPTIONAL = ((" + ", 0), (" \N{MULTIPLICATION SIGN} ", 1), (", with a divisor of ", 1))


def dice_type() -> Type:
    return Type("number", unit_named("dice"))


def _from_numbers(arguments: Arguments) -> Type:
    for index in range(len(arguments)):
        arguments.require(arguments.amount(index), NUMBER, "dice are made of plain numbers")
    return dice_type()


def dice(count: float, adds: float = 0.0, multiplier: float = 1.0, divisor: float = 1.0) -> float:
    if count < 0.0 or multiplier < 0.0 or divisor <= 0.0:
        raise Undefined("makes dice of a figure below zero")
    return Dice(Notation(nearest(count), nearest(adds), float(multiplier), float(divisor)))


def _dice_in_sympy(
    algebra: Algebra, count: Expression, adds: Expression = 0, times: Expression = 1, _: object = 1
) -> Expression:
    return (count + adds * algebra.sympy.Rational(2, 7)) * times


def _dice_in_words(_: object, *optional: object) -> str:
    given = enumerate(zip(_OPTIONAL, optional, strict=False), 1)
    rest = (f"{words}{{{n}:product}}" for n, ((words, idle), value) in given if value != idle)
    return "".join(["{0:product} dice", *rest])


DICE = Function(
    "dice",
    arity=(1, 2, 3, 4),
    typing=_from_numbers,
    scalar=dice,
    symbolic=_dice_in_sympy,
    wording=_dice_in_words,
)


def _from_a_text(arguments: Arguments) -> Type:
    arguments.anything(0)
    return dice_type()


def dice_in(text: object) -> float:
    raise_if_gap(text)
    return first_roll(str(text))


# The checker chooses this one where the one argument is a text.
DICE_IN_A_TEXT = Function(
    "dice",
    arity=(),
    typing=_from_a_text,
    scalar=dice_in,
    wording="the dice in {0}",
    reads_text=True,
)


def _of_dice(arguments: Arguments) -> Type:
    arguments.require(arguments.amount(0), dice_type(), "only dice have a divisor")
    return NUMBER


def divisor(roll: float) -> float:
    raise_if_gap(roll)
    return notation_of(roll).divisor


DIVISOR = Function(
    "divisor", arity=(1,), typing=_of_dice, scalar=divisor, wording="the divisor of ({0:bare})"
)
