"""An expression in the language's own spelling."""

from collections.abc import Iterable

import sympy
from sympy.printing.precedence import PRECEDENCE
from sympy.printing.str import StrPrinter

from wainwright.rules.algebra.atoms import OpaqueForm
from wainwright.rules.algebra.written import UnitSymbol

_MOST_DIGITS = 9


def as_text(expression: sympy.Basic, names: list[str]) -> str:
    """The expression as a formula, in the order of `names`, so that two versions read alike."""
    return str(_FormulaPrinter(names).doprint(expression))


def _decimal(figure: sympy.Expr) -> str | None:
    """The figure as a short decimal, or None if that would not be exact."""
    text = f"{float(figure):.{_MOST_DIGITS}g}"
    return text if not figure.is_Rational or sympy.Rational(text) == figure else None


def _with_unit(amount: str, unit: UnitSymbol) -> str:
    return f"${amount}{unit.name[1:]}" if unit.name.startswith("$") else f"{amount} {unit.name}"


# ruff: noqa: N802 - sympy finds a method by the name of the class that it prints
class _FormulaPrinter(StrPrinter):  # type: ignore[misc]
    def __init__(self, names: list[str]) -> None:
        super().__init__()
        self._places = {name: place for place, name in enumerate(dict.fromkeys(names))}

    def _in_order(self, pieces: Iterable[sympy.Basic]) -> list[sympy.Basic]:
        def places(piece: sympy.Basic) -> list[int]:
            names = (symbol.name for symbol in piece.free_symbols)
            positions = [self._places[name] for name in names if name in self._places]
            return sorted(positions, reverse=True) or [len(self._places)]

        return sorted(sympy.ordered(pieces), key=places)

    def _as_ordered_terms(self, whole: sympy.Add, order: object = None) -> list[sympy.Basic]:
        return self._in_order(whole.args)

    def _print_OpaqueForm(self, form: OpaqueForm) -> str:
        if form.pattern in ("{} == {}", "{} != {}"):
            return form.pattern.format(*map(self._side, form.args[1:]))
        first, *rest = form.args[1:] or [None]
        is_suffixed = form.pattern.startswith(("{}.", "{}["))
        head = self.parenthesize(first, PRECEDENCE["Pow"]) if is_suffixed else self._print(first)
        return form.pattern.format(head, *map(self._print, rest))

    def _print_UnitSymbol(self, unit: UnitSymbol) -> str:
        return _with_unit("1", unit)

    def _print_Rational(self, figure: sympy.Rational) -> str:
        return _decimal(figure) or f"{figure.p}/{figure.q}"

    def _print_Float(self, figure: sympy.Float) -> str:
        return str(_decimal(figure))

    def _print_Relational(self, test: sympy.Rel) -> str:
        return f" {test.rel_op} ".join(map(self._print, test.args))

    def _side(self, side: sympy.Basic) -> str:
        is_test = not isinstance(side, sympy.Expr) or (
            isinstance(side, OpaqueForm) and side.pattern.startswith("{} ")
        )
        return f"({self._print(side)})" if is_test else str(self._print(side))

    def _print_And(self, test: sympy.And) -> str:
        return " and ".join(map(self._test, self._in_order(test.args)))

    def _print_Or(self, test: sympy.Or) -> str:
        return " or ".join(map(self._test, self._in_order(test.args)))

    def _print_Not(self, test: sympy.Not) -> str:
        return f"not {self._test(test.args[0])}"

    def _test(self, test: sympy.Basic) -> str:
        text = str(self._print(test))
        return f"({text})" if isinstance(test, sympy.And | sympy.Or) else text

    def _print_Pow(self, whole: sympy.Pow) -> str:
        base, exponent = whole.args
        if exponent.could_extract_minus_sign():
            return self._print_Mul(whole)
        if exponent == sympy.S.Half:
            return f"sqrt({self._print(base)})"
        is_bare = (
            type(base) is sympy.Symbol,
            exponent.is_Integer or type(exponent) is sympy.Symbol,
        )
        texts = (self._print(operand) for operand in whole.args)
        return "^".join(
            text if bare else f"({text})" for text, bare in zip(texts, is_bare, strict=True)
        )

    def _print_Mul(self, whole: sympy.Expr) -> str:
        """A product, with its number beside any unit: 6 lb/sf * area, or weight / 50 lb/cf."""
        amount, rest = whole.as_coeff_Mul()
        if amount < 0:
            return f"-{self.parenthesize(-whole, PRECEDENCE['Add'])}"
        above, below = list[sympy.Expr](), list[sympy.Expr]()
        for factor in sorted(
            self._in_order(sympy.Mul.make_args(rest)),
            key=lambda factor: not isinstance(factor.as_base_exp()[0], UnitSymbol),
        ):
            is_divisor = factor.is_Pow and factor.exp.could_extract_minus_sign()
            (below if is_divisor else above).append(
                factor.base**-factor.exp if is_divisor else factor
            )
        top, bottom = (
            [self.parenthesize(factor, PRECEDENCE["Mul"]) for factor in side]
            for side in (above, below)
        )
        if above and isinstance(above[0], UnitSymbol) and (decimal := _decimal(amount)):
            top[0] = _with_unit(decimal, above[0])
        elif below and isinstance(below[0], UnitSymbol) and (decimal := _decimal(1 / amount)):
            bottom[0] = _with_unit(decimal, below[0])
        elif amount != 1:
            top.insert(0, _decimal(amount) or f"({self._print(amount)})")
        return " / ".join([" * ".join(top) or "1", *bottom])
