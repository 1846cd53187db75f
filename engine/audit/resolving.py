"""What a path, a read or a stage means in one design, for the evaluated tree and for sympy.

The emitter works these out for itself. A test holds its code equal to the sympy form, and would
prove less if the two shared this.
"""

from typing import NamedTuple

from wainwright.engine.binding.parts import FormulaInput, LiteralInput, Part
from wainwright.engine.binding.path_resolver import PathResolver, Scope
from wainwright.rules.assembly.members import Member
from wainwright.rules.checking import terms
from wainwright.rules.checking.terms import Term
from wainwright.rules.definitions.records import Formula


class PartMember(NamedTuple):
    """One member of one part: what a path names."""

    part: Part
    member: Member

    @property
    def path(self) -> str:
        return self.part.key(self.member.name)


class ScopedFormula(NamedTuple):
    """A formula, its checked term, and the scope that its names are looked up in."""

    formula: Formula
    term: Term
    scope: Scope


def member_read(resolver: PathResolver, term: Term, scope: Scope) -> PartMember | None:
    """The member that `term` reads; None if it is not a read, or the design has no such member."""
    if not isinstance(term, terms.Read):
        return None
    part = resolver.part(term.part, scope)
    member = part and part.kind.members.get(term.name)
    return PartMember(part, member) if part and member else None


def stage_source(
    resolver: PathResolver, part: Part, member: Member, number: int
) -> ScopedFormula | LiteralInput | None:
    """What gives a stage its value: the design's input, or else the rule's formula, if any."""
    given = part.given.get(member.name) if number == member.input_stage else None
    if isinstance(given, LiteralInput):
        return given
    if isinstance(given, FormulaInput):
        checked, scope = resolver.check_input_formula(part, member, given)
        return ScopedFormula(given.formula, checked.term, scope)
    formula, rule = member.stages[number].formula, resolver.book.check_stage(member, number)
    return ScopedFormula(formula, rule.term, Scope(part)) if formula and rule else None
