"""A checked formula's terms in the words of `why`, with no design to give them values."""

import math
import re
import string
from collections.abc import Mapping, Sequence
from enum import IntEnum, auto
from typing import NamedTuple

from wainwright.rules.assembly.members import Member
from wainwright.rules.browsing import phrases
from wainwright.rules.browsing.tables import column_heading, key_text, row_title
from wainwright.rules.checking import terms
from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.checking.terms import Term
from wainwright.rules.definitions.catalogs import RANK, Table
from wainwright.rules.definitions.types import ANY, Type
from wainwright.rules.sources.names import a, spoken
from wainwright.rules.sources.words import gist, joined, mid_sentence, plural
from wainwright.units.printing import print_figure

_DIGITS = 9
_MOST_KINDS_NAMED = 8
_IDENTIFIER = re.compile(r"[a-z\d]+(?:_[a-z\d]+)+")
_USUAL = {"yes/no": "the usual test is met", "text": "the usual one"}
_DENIALS = {"is": "is not", "has": "does not have", "can": "cannot", "uses": "does not use"}
_TOTALS = {
    "count": "the number of",
    "sum": "the total of",
    "product": "the product of",
    "min": "the least of",
    "max": "the greatest of",
    "join": "a list of",
}


class Binding(IntEnum):
    """How tightly a phrase holds together, loosest first. That decides where brackets go."""

    CASES = auto()  # a, if b; otherwise c
    CLAUSE = auto()  # a, rounded up
    OR = auto()
    AND = auto()
    TEST = auto()
    OPEN = auto()  # a from b for c, which would swallow a sign that followed it
    SUM = auto()
    PRODUCT = auto()
    POWER = auto()
    WHOLE = auto()


_HOLES = {"bare": Binding.CASES, "": Binding.SUM, "sum": Binding.PRODUCT, "product": Binding.POWER}


class Phrase(NamedTuple):
    text: str
    binding: Binding = Binding.WHOLE

    def within(self, least: Binding) -> str:
        """The text, in brackets if it holds together less tightly than `least`."""
        return self.text if self.binding >= least else f"({self.text})"


class TermWording:
    """Words the terms of one kind's formulas. `nouns` has what each `for` variable is called."""

    def __init__(self, book: Rulebook, kind: str, nouns: Mapping[str, str] = {}) -> None:
        self._book, self._kind, self._nouns = book, kind, nouns

    def phrase(self, term: Term, like: Type = ANY) -> Phrase:
        """A term in words. A choice that is written out takes its label from `like`."""
        match term:
            case terms.Constant():
                return self._constant(term, like)
            case terms.UnknownValue():
                return Phrase("unknown")
            case terms.Earlier():
                return Phrase(_USUAL.get(term.type.sort, "the usual figure"))
            case terms.Variable(name=name):
                return Phrase(f"that {self._nouns.get(name, 'one')}")
            case terms.PartRef():
                return Phrase(self._part(term))
            case terms.Read(part=part) if term.type.sort != "yes/no":
                return Phrase(self._whose(part) + self._label(term))
            case terms.PartProperty(part=part, what=what):
                return Phrase(f"{self._whose(part) or 'its '}{what}")
            case terms.Arithmetic():
                return self._arithmetic(term)
            case terms.Choose():
                return Phrase("; ".join(self.cases(term, like)), Binding.CASES)
            case terms.LookUp() | terms.CellAt() | terms.Earliest():
                return self._cell(term)
            case terms.PreviousAt(subject=subject, amendment=amendment):
                rule = self._book.ruleset.amendments[amendment].label
                return Phrase(f"{self._operand(subject)} before \u201c{rule}\u201d")
            case terms.Amended(start=start):
                return self._call("amended", [start])
            case terms.Interpolation():
                return self._text(term)
            case terms.Apply(function=function) if function not in phrases.VERDICTS:
                return self._call(function, term.arguments)
            case terms.Total(function=function) if function not in ("any", "every"):
                return self._total(term)
        return self.test(term)

    def cases(self, choice: terms.Choose, like: Type) -> list[str]:
        """Each case of an `if` or an `otherwise`, with any that its last case goes on to."""
        cases = [
            self.case(self.phrase(result, like).within(Binding.CLAUSE), test)
            for test, result in choice.cases
        ]
        if isinstance(choice.otherwise, terms.Choose):
            return cases + self.cases(choice.otherwise, like)
        return [*cases, f"otherwise {self.phrase(choice.otherwise, like).text}"]

    def case(self, words: str, test: Term) -> str:
        """The `words` for a result, with the test that chooses it."""
        if isinstance(test, terms.Given) and self.phrase(test.subject).text == words:
            return f"{words}, if there is one"
        return f"{words}, if {self.test(test).within(Binding.OR)}"

    def test(self, term: Term, holds: bool = True) -> Phrase:
        """A test in words; or if not `holds`, its opposite."""
        no = "" if holds else "not "
        match term:
            case terms.Logic(operator="not", operands=[operand]):
                return self.test(operand, not holds)
            case terms.Logic(operator="or", operands=operands) if subject := _among(operands):
                options = [
                    self._side(option.arguments[1], subject)
                    for option in operands
                    if isinstance(option, terms.Apply)
                ]
                words = f"{self._operand(subject)} is {no}{joined(options, 'or')}"
                return Phrase(words, Binding.OR if options[1:] else Binding.TEST)
            case terms.Logic(operator=operator, operands=operands):
                word = "and" if (operator == "and") == holds else "or"
                tests = (self.test(operand, holds).within(Binding.TEST) for operand in operands)
                return Phrase(f" {word} ".join(tests), Binding[word.upper()])
            case terms.Apply(
                function="above" | "equal" as function,
                arguments=[
                    terms.Total(function="count", items=[terms.Each() as counted]),
                    terms.Constant(value=0.0),
                ],
            ):
                inner, series = self._over(counted)
                there = "there is any" if holds == (function == "above") else "there is no"
                return inner._where(f"{there} {series}", counted, Binding.TEST)
            case terms.Apply(function=function, arguments=sides) if function in phrases.VERDICTS:
                left, right = map(_rung, sides) if all(map(_is_a_rank, sides)) else sides
                verdict = phrases.VERDICTS[function][holds]
                words = f"{self._side(left, right)} {verdict} {self._side(right, left)}"
            case terms.Given(subject=subject):
                words = self._given(subject, holds)
            case terms.IsKind(part=part, kinds=kinds):
                labels = sorted(self._book.kinds[name].label for name in kinds)
                words = f"{self._operand(part)} is {no}{a(joined(labels, 'or'))}"
            case terms.SamePart(left=left, right=right):
                words = f"{self._operand(left)} is {no}{self._operand(right)}"
            case terms.Total(function="any" | "every" as function, items=items):
                is_any = (function == "any") == holds
                each = [self._quantified(item, is_any, holds) for item in items]
                tests = (test.within(Binding.TEST if each[1:] else Binding.CASES) for test in each)
                return Phrase((" or " if is_any else " and ").join(tests), Binding.OR)
            case terms.Read():
                words = self._switch(term, holds)
            case terms.LookUp() | terms.CellAt():
                words = f"{self._cell(term).text} is {'yes' if holds else 'no'}"
            case _ if holds:
                return self.phrase(term)
            case _:
                words = f"it is not so that {self._operand(term)}"
        return Phrase(words, Binding.TEST)

    def _operand(self, term: Term) -> str:
        return self.phrase(term).within(Binding.OPEN)

    def _side(self, term: Term, other: Term) -> str:
        """One side of a comparison with `other`."""
        member = self._member(other) if isinstance(other, terms.Read) else None
        return self.phrase(term, self._book.as_printed(other.type, member)).within(Binding.OPEN)

    def _constant(self, term: terms.Constant, like: Type) -> Phrase:
        value = term.value
        if isinstance(value, bool):
            return Phrase("yes" if value else "no")
        if isinstance(value, str):
            if value and (like.is_choice or _IDENTIFIER.fullmatch(value)):
                return Phrase(like.label_of(value))
            return Phrase(f"\u201c{value}\u201d" if value else "nothing")
        if value == math.pi:
            return Phrase("\N{GREEK SMALL LETTER PI}")
        figure = print_figure(value, term.type.unit, digits=_DIGITS)
        return Phrase(figure, Binding.POWER if " " in figure or value < 0 else Binding.WHOLE)

    def _member(self, read: terms.Read) -> Member | None:
        kinds = read.part.type.kinds if read.part else frozenset([self._kind])
        return next(iter(self._book.hierarchy.members_named(kinds, read.name)), None)

    def _label(self, read: terms.Read) -> str:
        member = self._member(read)
        return mid_sentence(member.label) if member else spoken(read.name)

    def _noun(self, kinds: frozenset[str], are_many: bool = False) -> str:
        labels = sorted(self._book.kinds[name].label for name in kinds & self._book.kinds.keys())
        labels = labels if 0 < len(labels) <= _MOST_KINDS_NAMED else ["part"]
        return joined([*map(plural, labels)]) if are_many else joined(labels, "or")

    def _part(self, part: terms.PartRef) -> str:
        whose = self._whose(part.start)
        match part.way:
            case "self":
                return self._operand(part.start) if part.start else "this part"
            case "root":
                kinds = part.type.kinds
                return f"the {self._noun(kinds) if len(kinds) == 1 else 'whole design'}"
            case "parent":
                return f"{whose or 'its '}holder"
            case "item" if part.start:
                return f"{self._operand(part.start)} {spoken(part.name)}"
            case "preceding" if part.start:
                return f"the last earlier one for {self._operand(part.start)}"
        member = self._member(terms.Read(part.type, part.span, part.start, part.name))
        named = member or self._book.kinds.get(part.name)
        return (whose or "the ") + (mid_sentence(named.label) if named else spoken(part.name))

    def _whose(self, part: Term | None) -> str:
        """A part's name as it stands before one of its figures. The formula's own needs none."""
        is_own = isinstance(part, terms.PartRef) and part.way == "self" and not part.start
        if part is None or is_own:
            return ""
        name = self._operand(part)
        return f"{name}' " if name.endswith("s") else f"{name}'s "

    def _switch(self, read: terms.Read, holds: bool) -> str:
        """A yes or no as a statement. Its label may be a verb's phrase, such as `Has wings`."""
        label, whose = self._label(read), self._whose(read.part)
        verb, _, rest = label.partition(" ")
        if verb in _DENIALS and rest:
            subject = self._operand(read.part) if read.part else "it"
            return f"{subject} {verb if holds else _DENIALS[verb]} {rest}"
        return f"{whose}\u201c{label}\u201d is {'yes' if holds else 'no'}"

    def _given(self, subject: Term, holds: bool) -> str:
        name = self._operand(subject)
        if isinstance(subject, terms.PartRef):
            return f"{name} is {'' if holds else 'not '}there"
        member = self._member(subject) if isinstance(subject, terms.Read) else None
        is_input = member and member.sort == "input"
        return f"{name} {(phrases.WHETHER_GIVEN if is_input else phrases.WHETHER_APPLIES)[holds]}"

    def _arithmetic(self, term: terms.Arithmetic) -> Phrase:
        is_sum = term.operators[0] in "+-"
        signed: list[tuple[str, Phrase]] = []
        for index, (sign, operand) in enumerate(zip(term.operators, term.operands, strict=True)):
            if (
                sign == "/"
                and signed[-1][0] == "*"
                and _is_its_unit(operand, term.operands[index - 1])
            ):
                measured = signed.pop()[1].within(Binding.POWER)
                words = f"{measured} {phrases.in_unit(operand.type.unit)}"
                signed.append(("*", Phrase(words, Binding.POWER)))
            else:
                signed.append((sign, self.phrase(operand)))
        (first_sign, first), *rest = signed
        if not (is_sum or rest):
            return first
        least = Binding.PRODUCT if is_sum else Binding.POWER
        words = ("-" if first_sign == "-" else "") + first.within(least)
        words += "".join(phrases.SIGNS[sign] + operand.within(least) for sign, operand in rest)
        return Phrase(words, Binding.SUM if is_sum else Binding.PRODUCT)

    def _call(self, function: str, arguments: Sequence[Term]) -> Phrase:
        operands = [self.phrase(argument) for argument in arguments]
        if function == "power":
            base, exponent = (operand.within(Binding.WHOLE) for operand in operands)
            return Phrase(f"{base}^{exponent}", Binding.POWER)
        if function in phrases.ROUNDINGS:
            step = operands[1].within(Binding.OPEN) if operands[1:] else None
            words = f"{operands[0].within(Binding.CLAUSE)}, {phrases.rounded(function, step)}"
            return Phrase(words, Binding.CLAUSE)
        values = [term.value if isinstance(term, terms.Constant) else None for term in arguments]
        template = phrases.call_template(function, values)
        words = "".join(
            before + (operands[int(index)].within(_HOLES[brackets or ""]) if index else "")
            for before, index, brackets, _ in string.Formatter().parse(template)
        )
        return Phrase(words, Binding.WHOLE if template.endswith(")") else Binding.CLAUSE)

    def _text(self, term: terms.Interpolation) -> Phrase:
        """A text, with what fills each of its holes in angled quotes."""
        if term.pieces == ("", ""):
            return self.phrase(term.holes[0])
        holes = [f"\u2039{self.phrase(hole).text}\u203a" for hole in term.holes]
        words = "".join(piece + hole for piece, hole in zip(term.pieces, [*holes, ""], strict=True))
        return Phrase(f"\u201c{words}\u201d")

    def _cell(self, term: terms.LookUp | terms.CellAt | terms.Earliest) -> Phrase:
        """A look-up, as a form takes one: `fee from tolls for length`."""
        table = self._book.tables[term.table]
        name = mid_sentence(table.label)
        if isinstance(term, terms.CellAt):
            row = term.row
            keys = [row_title(table, row) if isinstance(row, str) else self._operand(row)]
            keys += [column_heading(table, term.column)] if table.across else []
        else:
            keys = [self._key(table, position, key) for position, key in enumerate(term.keys)]
        if isinstance(term, terms.Earliest):
            name = f"the earliest in {name}"
        elif not table.across:
            heading = mid_sentence(column_heading(table, term.column))
            name = heading if gist(heading) == gist(name) else f"{heading} from {name}"
        goes_without_saying = (
            len(keys) == 1 and _is_about(table, keys[0]) and isinstance(term, terms.LookUp)
        )
        if not keys or (goes_without_saying and not table.across):
            return Phrase(name, Binding.POWER)
        return Phrase(f"{name} for {joined(keys)}", Binding.OPEN)

    def _key(self, table: Table, position: int, key: Term) -> str:
        if isinstance(key, terms.Constant) and isinstance(key.value, str):
            return key_text(table, table.all_keys[position], key.value)
        return self.phrase(key).within(Binding.SUM)

    def _over(self, each: terms.Each, are_many: bool = False) -> tuple["TermWording", str]:
        """The wording inside a `for`, and the words for one or all of what it goes over."""
        ending = "s" if are_many else ""
        match series := each.series:
            case terms.Numbers(first=first, last=last):
                noun, words = "number", f"number{ending} from {first} to {last}"
            case terms.Rows(table=table):
                noun, words = (
                    "row",
                    f"row{ending} of {mid_sentence(self._book.tables[table].label)}",
                )
            case _:
                assert isinstance(series, terms.Parts)
                kinds = series.type.kinds if series.reach == "named" else series.kinds
                noun = self._noun(kinds) if len(kinds) == 1 else "part"
                holder = self._operand(series.holder) if series.holder else "it"
                where = "anywhere in" if series.reach == "inside" else "in"
                words = f"{self._noun(kinds, are_many)} {where} {holder}"
        while noun in self._nouns.values():
            noun = f"other {noun}"
        return TermWording(self._book, self._kind, {**self._nouns, each.variable: noun}), words

    def _where(self, words: str, each: terms.Each, binding: Binding) -> Phrase:
        if not each.condition:
            return Phrase(words, binding)
        return Phrase(f"{words} where {self.test(each.condition).text}", Binding.CLAUSE)

    def _quantified(self, item: Term, is_any: bool, holds: bool) -> Phrase:
        if not isinstance(item, terms.Each):
            return self.test(item, holds)
        inner, series = self._over(item)
        over = inner._where(f"for {'some' if is_any else 'every'} {series}", item, Binding.TEST)
        return Phrase(f"{over.text}, {inner.test(item.body, holds).text}", Binding.CLAUSE)

    def _total(self, total: terms.Total) -> Phrase:
        function, items = total.function, total.items
        if function in phrases.BOUNDS and len(items) == 2:
            subject, limit = sorted(items, key=lambda item: isinstance(item, terms.Constant))
            if not any(isinstance(item, terms.Each) for item in items):
                words = (
                    f"{self._operand(subject)}, {phrases.BOUNDS[function]} {self._operand(limit)}"
                )
                return Phrase(words, Binding.CLAUSE)
        listed = [self._item(item, function == "count") for item in items]
        if not items[1:]:
            return Phrase(
                f"{_TOTALS[function]} {listed[0].text}", min(Binding.OPEN, listed[0].binding)
            )
        words = joined([item.within(Binding.SUM) for item in listed])
        return Phrase(f"{_TOTALS[function]} {words}", Binding.OPEN)

    def _item(self, item: Term, is_counted: bool) -> Phrase:
        if not isinstance(item, terms.Each):
            return self.phrase(item)
        inner, series = self._over(item, are_many=is_counted)
        match item.body:
            case _ if is_counted:
                words = series
            case terms.Read(part=terms.Variable(name=item.variable)) as read:
                words = f"{self._label(read)} of each {series}"
            case body:
                words = f"{inner.phrase(body).within(Binding.POWER)} for each {series}"
        return inner._where(words, item, Binding.OPEN)


def _among(tests: Sequence[Term]) -> Term | None:
    """What the tests are about, if each asks whether the same thing equals something."""
    subjects = [
        test.arguments[0]
        for test in tests
        if isinstance(test, terms.Apply) and test.function in ("same", "equal")
    ]
    is_one_subject = len(subjects) == len(tests) and subjects.count(subjects[0]) == len(tests)
    return subjects[0] if is_one_subject else None


def _is_about(table: Table, key: str) -> bool:
    """Whether a table's label has its key's in it, as `Paint jobs` has `paint job`."""
    return {*map(plural, gist(key))} <= {*map(plural, gist(table.label))}


def _is_a_rank(term: Term) -> bool:
    """Whether a term is the look-up by which the checker compares the rungs of a ladder."""
    return isinstance(term, terms.LookUp) and term.column == RANK and term.span == terms.ELSEWHERE


def _rung(rank: Term) -> Term:
    return rank.keys[0] if isinstance(rank, terms.LookUp) else rank


def _is_its_unit(divisor: Term, dividend: Term) -> bool:
    """Whether a division only takes a unit off, as `/ 1 ton` does."""
    unit = divisor.type.unit
    return (
        isinstance(divisor, terms.Constant)
        and bool(unit.dimension)
        and unit.dimension == dividend.type.unit.dimension
        and divisor.value == unit.to_base(1.0)
    )
