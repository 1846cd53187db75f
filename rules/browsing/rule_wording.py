"""A rule's formula as a GM reads it: whole, case by case, or as a change to the usual figure."""

from contextlib import suppress

from wainwright.rules.assembly.members import Member
from wainwright.rules.browsing.changes import change_in, tree_of
from wainwright.rules.browsing.term_wording import Binding, TermWording
from wainwright.rules.checking import terms
from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.definitions.records import Formula
from wainwright.rules.definitions.types import ANY, YES_NO, Type
from wainwright.rules.formula import nodes
from wainwright.rules.sources.problems import InputError

_UNREADABLE = "a formula that these rules cannot work out"


class WordedRule:
    """One formula of the member or cell at `address`, or one that stands by itself."""

    def __init__(self, book: Rulebook, formula: Formula, address: str = "") -> None:
        self._book, self._kind, self._text = book, formula.kind, formula.text
        self._wording = TermWording(book, formula.kind)
        self._term: terms.Term | None = None
        self._type = ANY
        with suppress(InputError):  # a formula that has been replaced may name what is gone
            self._term, self._type = _checked(book, formula, address)

    @property
    def is_readable(self) -> bool:
        return self._term is not None

    @property
    def words(self) -> str:
        return "; ".join(self.cases)

    @property
    def cases(self) -> list[str]:
        if isinstance(self._term, terms.Choose):
            return self._wording.cases(self._term, self._type)
        return [self._wording.phrase(self._term, self._type).text if self._term else _UNREADABLE]

    def words_at(self, span: terms.Span) -> str:
        """The words for one stretch of the formula; empty if it means nothing by itself."""
        inside = terms.within(self._term) if self._term else ()
        term = next((term for term in inside if term.span == span), None)
        return self._wording.phrase(term).text if term else ""

    @property
    def as_a_change(self) -> str:
        """Such as `20% more, if gilded`. A last case that changes nothing is left out."""
        return self._change(self._term) if self._term else _UNREADABLE

    @property
    def only_likens_a_choice(self) -> bool:
        """Whether all that it does is to have one choice count as another."""
        match self._term:
            case terms.Choose(cases=cases, otherwise=terms.Earlier()):
                return all(self._supposed_choice(result) for _, result in cases)
        return False

    def _change(self, term: terms.Term) -> str:
        if choice := self._supposed_choice(term):
            return f"as for {choice}"
        match term:
            case terms.Choose(cases=cases, otherwise=otherwise):
                changes = [
                    self._wording.case(self._case_change(result), test) for test, result in cases
                ]
                if not isinstance(otherwise, terms.Earlier):
                    changes.append(f"otherwise {self._change(otherwise)}")
                return "; ".join(changes)
            case terms.Logic(operator="or", operands=[terms.Earlier(), other]):
                return f"it is also met if {self._wording.test(other).text}"
            case terms.Total(
                function="min" | "max" as function, items=[terms.Earlier(), limit]
            ) if not isinstance(limit, terms.Each):
                way = "at most" if function == "min" else "at least"
                return f"{way} {self._wording.phrase(limit).within(Binding.OPEN)}"
            case terms.Arithmetic(operands=[terms.Earlier(word=word), _]):
                if (change := change_in(self._text[slice(*term.span)], word)).way != "is":
                    return change.in_words()
        return self._wording.phrase(term, self._type).text

    def _case_change(self, result: terms.Term) -> str:
        words = self._change(result)
        has_cases = isinstance(result, terms.Choose) and not self._supposed_choice(result)
        return f"({words})" if has_cases else words

    def _supposed_choice(self, term: terms.Term) -> str:
        """The label of the choice, if a term was written as an `as_if`."""
        match tree_of(self._text[slice(*term.span)]):
            case nodes.Call(value="as_if", args=(chooser, choice)):
                member = self._book.kinds[self._kind].member(chooser.value)
                labels = self._book.as_printed(member.type, member) if member else ANY
                return labels.label_of(choice.value)
        return ""


def _checked(book: Rulebook, formula: Formula, address: str) -> tuple[terms.Term, Type]:
    """A formula's term, and the type that labels the choices that it gives."""
    owner, _, rest = address.partition(".")
    if (table := book.tables.get(owner)) and (column := rest.rpartition(".")[2]) in table.columns:
        checked = book.check_cell(table, column, formula, is_first=False)
        return checked.term, book.as_printed(table.columns[column].type)
    member = book.kinds[owner].member(rest) if owner in book.kinds else None
    if not member:
        return book.check(formula, None).term, ANY
    stages = (number for number, stage in enumerate(member.stages) if stage.formula == formula)
    own = next((book.check_stage(member, number) for number in stages), None)
    checked = own or book.check(formula, member.type, member, member.type, member.type)
    return checked.term, book.as_printed(member.type, member)


def conditions_in_words(book: Rulebook, member: Member) -> str:
    """When a member applies; empty if it always does."""
    tests = []
    for condition in member.conditions:
        try:
            term = book.check(condition, YES_NO).term
        except InputError:
            return _UNREADABLE
        least = Binding.AND if member.conditions[1:] else Binding.CASES
        tests.append(TermWording(book, condition.kind).test(term).within(least))
    return " and ".join(tests)
