"""Leaving out of a formula what made no difference to it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from wainwright.engine.audit.stories.pieces import (
    CallPiece,
    ConstantPiece,
    FactPiece,
    NamedPiece,
    Piece,
    ProductPiece,
    SumPiece,
)
from wainwright.rules.definitions.types import YES_NO
from wainwright.rules.functions.registry import BY_CODE_NAME
from wainwright.units.naming import usual_unit
from wainwright.units.unit import Unit
from wainwright.units.unlimited import is_unlimited

_MAY_BE_IDLE = {"power", *(name for name, record in BY_CODE_NAME.items() if record.may_be_idle)}

_OPPOSITE = str.maketrans("+-*/", "-+/*")


def is_zero(value: object) -> bool:
    return isinstance(value, float) and not value


def is_same(one: object, other: object) -> bool:
    return (
        isinstance(one, float)
        and isinstance(other, float)
        and math.isclose(one, other, rel_tol=1e-12)
    )


def pruned_sum(whole: SumPiece) -> Piece:
    """The sum with no zeros, nothing both added and taken away, and inner sums flattened."""
    terms: list[tuple[str, Piece]] = []
    for sign, term in zip(whole.signs, whole.operands, strict=True):
        if is_zero(term.value) and not term.type.unit.offset:
            continue
        if isinstance(term, SumPiece):
            whole = whole.after(term)
            signs = term.signs if sign == "+" else term.signs.translate(_OPPOSITE)
            terms += zip(signs, term.operands, strict=True)
        else:
            terms.append((sign, term))
    for taken in [term for sign, term in terms if sign == "-" and isinstance(term, NamedPiece)]:
        twins = (
            index
            for index, (sign, term) in enumerate(terms)
            if sign == "+" and isinstance(term, NamedPiece) and term.path == taken.path
        )
        if (added := next(twins, None)) is not None:
            del terms[added]
            terms = [(sign, term) for sign, term in terms if term is not taken]
    if not terms:
        empty = FactPiece("no part of this design adds to it", value=True, type=YES_NO)
        return ConstantPiece(value=whole.value, type=whole.type, reasons=(empty,))
    if len(terms) == 1 and terms[0][0] == "+":
        return terms[0][1].after(whole)
    kept_signs, operands = zip(*terms, strict=True)
    return replace(whole, signs="".join(kept_signs), operands=operands)


def pruned_product(
    whole: ProductPiece, unit: Unit | None, is_needed: Callable[[Piece], bool]
) -> Piece:
    """The product with no ones, unless one `is_needed`; and given its `unit`, with no `1 kW`."""
    factors: list[tuple[str, Piece]] = []
    for sign, factor in zip(whole.signs, whole.operands, strict=True):
        if is_zero(factor.value) and is_zero(whole.value):
            return factor.after(whole)
        if isinstance(factor, ProductPiece) and sign == "*":
            whole = whole.after(factor)
            factors += zip(factor.signs, factor.operands, strict=True)
        elif factor.type.unit.dimension or not is_same(factor.value, 1.0) or is_needed(factor):
            factors.append((sign, factor))
    if unit:
        factors = _without_units(
            factors, unit if unit.dimension == whole.type.unit.dimension else None
        )
    if not factors:
        return ConstantPiece(value=whole.value, type=whole.type)
    if factors[0][0] == "/":
        factors.insert(0, ("*", ConstantPiece(value=1.0, type=whole.type._replace(unit=Unit("")))))
    if len(factors) == 1:
        return factors[0][1].after(whole)
    signs, operands = zip(*factors, strict=True)
    return replace(whole, signs="".join(signs), operands=operands)


def _is_one_unit(piece: Piece) -> bool:
    unit = piece.type.unit
    return (
        isinstance(piece, ConstantPiece)
        and bool(unit.dimension)
        and is_same(piece.value, unit.factor)
    )


def _without_units(factors: list[tuple[str, Piece]], unit: Unit | None) -> list[tuple[str, Piece]]:
    """The factors less any like `1 kW`, so far as those shown still multiply out to the whole."""
    kept, counted = dict(enumerate(factors)), set()
    for number, (sign, divisor) in enumerate(factors):
        for other, (its_sign, piece) in (
            kept.items() if sign == "/" and _is_one_unit(divisor) else ()
        ):
            is_alike = piece.type.unit.dimension == divisor.type.unit.dimension
            if its_sign == "*" and is_alike and other not in counted and not _is_one_unit(piece):
                kept[other] = its_sign, _in_unit(piece, divisor.type.unit)
                counted.add(other)
                del kept[number]
                break
    scale = math.prod(
        usual_unit(piece.type.unit).factor ** (1 if sign == "*" else -1)
        for number, (sign, piece) in kept.items()
        if number not in counted and piece.type.unit.dimension
    )
    is_idle = unit is not None and is_same(float(scale), unit.factor)
    return [(sign, piece) for sign, piece in kept.values() if not (is_idle and _is_one_unit(piece))]


def _in_unit(piece: Piece, unit: Unit) -> Piece:
    if isinstance(piece, SumPiece):
        piece = replace(
            piece, operands=tuple(_in_unit(operand, unit) for operand in piece.operands)
        )
    return replace(piece, type=piece.type._replace(unit=unit))


def pruned_bound(whole: CallPiece, is_limit: Callable[[Piece], bool]) -> Piece:
    """A `min` or `max` as the figure that is being limited, with a limit only if it bites."""
    winners = [operand for operand in whole.operands if is_same(operand.value, whole.value)]
    if not winners:
        return whole
    figures = [
        operand
        for operand in whole.operands
        if not (isinstance(operand, ConstantPiece) or is_unlimited(operand.value))
    ]
    subject = next((figure for figure in figures if not is_limit(figure)), (figures or winners)[0])
    if any(subject is winner for winner in winners):
        return subject.after(whole)
    if is_zero(subject.value):
        return winners[0].after(whole)
    return replace(whole, operands=(subject, winners[0]))


def pruned_call(whole: CallPiece) -> Piece:
    """The call's first argument, if the call leaves that as it was; or else the call."""
    first = whole.operands[0]
    is_idle = whole.function in _MAY_BE_IDLE
    return first.after(whole) if is_idle and is_same(first.value, whole.value) else whole


def largest_first(whole: SumPiece) -> Sequence[tuple[str, Piece]]:
    def size(term: tuple[str, Piece]) -> float:
        return -abs(term[1].value) if isinstance(term[1].value, float) else -math.inf

    return sorted(zip(whole.signs, whole.operands, strict=True), key=size)
