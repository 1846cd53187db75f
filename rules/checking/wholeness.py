"""Whether the rules keep a figure to a whole number, though its type does not say so."""

from collections.abc import Iterable
from enum import IntEnum

from wainwright.rules.assembly.members import Member
from wainwright.rules.checking import terms
from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.definitions.cells import NO_ENTRY
from wainwright.rules.functions.registry import BY_CODE_NAME


class _Wholeness(IntEnum):
    FRACTIONAL = 0
    BY_CHANCE = 1  # as a factor of 2 is
    BY_RULE = 2  # it is rounded, is declared whole, or comes from a column of modifiers


def is_whole(book: Rulebook, kind: str, name: str) -> bool:
    """Whether a kind's figure is a whole number by rule, in that kind and all that extend it."""
    return _Judge(book).of_member(frozenset([kind]), name) is _Wholeness.BY_RULE


def _together(parts: Iterable[_Wholeness]) -> _Wholeness:
    """The wholeness of a sum or product of some figures, or of a choice among them."""
    best = _Wholeness.BY_CHANCE
    for part in parts:
        if part is _Wholeness.FRACTIONAL:
            return part
        best = max(best, part)
    return best


class _Judge:
    """Follows formulas down to their roundings, inputs and tables."""

    def __init__(self, book: Rulebook) -> None:
        self._book = book
        self._judged: dict[Member, _Wholeness] = {}

    def of_member(self, kinds: frozenset[str], name: str) -> _Wholeness:
        return _together(map(self._of_one, self._book.hierarchy.members_named(kinds, name)))

    def _of_one(self, member: Member) -> _Wholeness:
        if member.type.whole:
            return _Wholeness.BY_RULE
        if member.sort != "value" or member.type.sort != "number" or member.type.unit.text:
            return _Wholeness.FRACTIONAL
        if member not in self._judged:
            self._judged[member] = _Wholeness.BY_CHANCE  # in case a loop leads back to it
            self._judged[member] = _together(
                self._of_term(checked.term, member.stages[number].entry.kind)
                for number, checked in self._book.stages_in_use(member).items()
                if checked
            )
        return self._judged[member]

    def _of_term(self, term: terms.Term, kind: str) -> _Wholeness:
        match term:
            case terms.Constant(value=float() as number) if number.is_integer():
                return _Wholeness.BY_CHANCE
            case terms.Earlier() | terms.UnknownValue():  # every stage in use is judged anyway
                return _Wholeness.BY_CHANCE
            case terms.Read(part=part, name=name):
                return self.of_member(part.type.kinds if part else frozenset([kind]), name)
            case terms.LookUp() | terms.CellAt():
                return self._of_column(term.table, term.column)
            case terms.Apply(function=name, arguments=[_]) if _rounds_to_a_whole(name):
                return _Wholeness.BY_RULE
            case terms.Arithmetic(operators=operators, operands=inner) if "/" not in operators:
                pass
            case terms.Total(function="sum" | "min" | "max", items=inner):
                pass
            case terms.Each(body=body):
                inner = [body]
            case terms.Choose(cases=cases, otherwise=otherwise):
                inner = [*(result for _, result in cases), otherwise]
            case _:
                return _Wholeness.FRACTIONAL
        return _together(self._of_term(piece, kind) for piece in inner)

    def _of_column(self, name: str, column: str) -> _Wholeness:
        table = self._book.tables[name]
        if column not in table.columns or table.columns[column].type.unit.text:
            return _Wholeness.FRACTIONAL
        contents = [row.cells[column][-1].content for row in table.rows.values()]
        figures = [content for content in contents if isinstance(content, float)]
        if not all(content in NO_ENTRY or content in figures for content in contents):
            return _Wholeness.FRACTIONAL
        if not all(figure.is_integer() for figure in figures):
            return _Wholeness.FRACTIONAL
        return _Wholeness.BY_RULE if min(figures, default=0) < 0 else _Wholeness.BY_CHANCE


def _rounds_to_a_whole(code_name: str) -> bool:
    rounding = BY_CODE_NAME[code_name].rounding if code_name in BY_CODE_NAME else None
    return bool(rounding and rounding.to_a_whole)
