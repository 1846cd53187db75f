"""A value that is only a multiple of itself. As a loop it would settle, silently, at zero."""

from wainwright.rules.assembly.members import Member
from wainwright.rules.checking.terms import Arithmetic, PartRef, Read, Term
from wainwright.rules.formula.errors import FormulaError


def refuse_own_multiple(term: Term, member: Member, fix: str) -> None:
    if itself := _own_factor(term, member.name):
        message = f'"{member.called}" is only a multiple of itself, so it would always be 0'
        raise FormulaError(message, itself.span, fix)


def _own_factor(term: Term, name: str) -> Term | None:
    """The read of the part's own `name`, if `term` is a plain multiple of that."""
    match term:
        case Read(part=None | PartRef(way="self")) if term.name == name:
            return term
        case Arithmetic(operators=operators, operands=operands) if operators[0] in "*/":
            factors = (
                operand for sign, operand in zip(operators, operands, strict=True) if sign == "*"
            )
            return next(filter(None, (_own_factor(factor, name) for factor in factors)), None)
    return None
