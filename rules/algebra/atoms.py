"""The pieces of a formula that sympy has no class for, and the bounds on its arithmetic."""

import math
from collections.abc import Callable
from fractions import Fraction

import sympy
from sympy.logic.boolalg import Boolean

# sympy works a power of whole numbers out in full, however many digits that takes.
_MOST_BITS = 4000
_LARGEST = 1e308


class TooHard(Exception):
    """The algebra would take too long, or has no answer."""


class TextAtom(sympy.AtomicExpr):  # type: ignore[misc]
    """A text or a choice."""

    __slots__ = ("text",)
    text: str
    is_commutative = True
    is_number = False

    def __new__(cls, text: str) -> "TextAtom":
        atom: TextAtom = super().__new__(cls)
        atom.text = text
        return atom

    def __getnewargs__(self) -> tuple[str]:
        return (self.text,)

    def _hashable_content(self) -> tuple[str]:
        return (self.text,)

    def _eval_Eq(self, other: sympy.Basic) -> sympy.Basic | None:  # noqa: N802 - sympy's name
        return (
            (sympy.true if self == other else sympy.false) if isinstance(other, TextAtom) else None
        )

    def _sympystr(self, printer: object) -> str:
        return repr(self.text)


class Opaque(sympy.Function):  # type: ignore[misc]
    """A function that gives a figure or a text."""

    def _eval_is_commutative(self) -> bool:
        return True


_OPAQUE: dict[str, sympy.FunctionClass] = {}


def opaque(
    name: str, evaluate: Callable[..., sympy.Basic | None] | None = None
) -> sympy.FunctionClass:
    """The one Opaque function of this name. A call stays whole while `evaluate` gives None."""
    if name not in _OPAQUE:
        members = {"eval": classmethod(lambda _, *given: evaluate(*given))} if evaluate else {}
        _OPAQUE[name] = type(name, (Opaque,), members)
    return _OPAQUE[name]


class OpaqueTest(Opaque, Boolean):  # type: ignore[misc]
    """An Opaque that may give a yes or no. sympy takes it to be unequal to any number."""

    @property
    def binary_symbols(self) -> set[sympy.Symbol]:
        return set()


class OpaqueForm(OpaqueTest):
    """An expression that algebra leaves whole: a pattern, with a {} for each later argument."""

    @property
    def pattern(self) -> str:
        return str(self.args[0].text)


def number(value: float) -> sympy.Expr:
    """`value` as a plain fraction or a short decimal, wherever one gives the same figure."""
    plain = (Fraction(value).limit_denominator(1000), Fraction(f"{value:.12g}"))
    exact = next(
        (fraction for fraction in plain if math.isclose(fraction, value, rel_tol=1e-15)),
        Fraction(value),
    )
    return sympy.Rational(exact.numerator, exact.denominator)


def power(base: sympy.Expr, exponent: sympy.Expr) -> sympy.Expr:
    """`base ** exponent`. Raises TooHard if that could have too many digits."""
    bits = sum(
        max(rational.p.bit_length(), rational.q.bit_length())
        for rational in base.atoms(sympy.Rational)
    )
    largest = max(map(abs, exponent.atoms(sympy.Number)), default=1)
    if (1 + bits) * largest > _MOST_BITS:
        raise TooHard
    return finite(base**exponent)


def finite(expression: sympy.Expr) -> sympy.Expr:
    """`expression`, unless it is a constant that no float can hold, and so slow to compare."""
    if expression.is_number:
        size = abs(expression.evalf(5))
        if not (size.is_Number and size.is_finite and size < _LARGEST):
            raise TooHard
    return expression


def size_of(expression: sympy.Basic) -> int:
    """The number of nodes in an expression, counting each as often as it would be printed."""
    sizes: dict[int, int] = {}

    def size(piece: sympy.Basic) -> int:
        if id(piece) not in sizes:
            sizes[id(piece)] = 1 + sum(map(size, piece.args))
        return sizes[id(piece)]

    return size(expression)
