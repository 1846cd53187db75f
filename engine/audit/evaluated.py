"""The evaluated tree: a formula as it ran in one design, along only the branches that were taken.

`evaluate` is the one walk that makes it. The full view (`trace.py`) and the story (`stories`) are
both read off the tree, and neither runs or resolves anything for itself.
"""

import functools
from dataclasses import dataclass
from typing import Any, NamedTuple

from wainwright.engine.audit.replay import CellAddress, Replay
from wainwright.engine.audit.resolving import member_read
from wainwright.engine.binding.path_resolver import PathResolver, Scope
from wainwright.rules.checking import terms
from wainwright.rules.checking.terms import Term
from wainwright.rules.definitions.gaps import ABSENT


@dataclass
class Evaluated:
    """One term and its value. A term that leads somewhere in the design has a subclass."""

    term: Term
    scope: Scope
    replay: Replay
    operands: "tuple[Evaluated, ...]"  # those that were run, in order

    @functools.cached_property
    def value(self) -> Any:
        """Worked out on demand, since most audits want only what a formula reads."""
        return self.replay.value(self.term, self.scope)


@dataclass
class EvaluatedRead(Evaluated):
    term: terms.Read
    path: str | None  # None if the design has no such member


@dataclass
class EvaluatedGiven(Evaluated):
    path: str | None  # of the member that it asks about, if it asks about one


@dataclass
class EvaluatedEarlier(Evaluated):
    """`previous` or `inherited`."""

    stage: int


@dataclass
class EvaluatedLookUp(Evaluated):
    """A read of a table. The operands are its keys."""

    term: terms.LookUp | terms.CellAt | terms.Earliest
    cell: CellAddress | None  # None if the keys lead to none


@dataclass
class EvaluatedPreviousAt(Evaluated):
    term: terms.PreviousAt
    subject: EvaluatedRead | EvaluatedLookUp  # as it is now


@dataclass
class EvaluatedAmended(Evaluated):
    start: Evaluated
    has_amendments: bool


@dataclass
class EvaluatedChoice(Evaluated):
    """An `if` or an `otherwise`. The operands are the tests that were tried."""

    term: terms.Choose
    taken: Evaluated | None  # None if the last test tried is a gap

    @property
    def is_fallback(self) -> bool:
        """Whether every test was false."""
        return self.operands[-1].value is False


class SeriesItem(NamedTuple):
    """One part, row or number that a total goes over."""

    name: str
    value: Any  # ABSENT if it is skipped
    condition: Evaluated | None
    body: Evaluated | None  # None if it is skipped
    counts: bool  # false if it is skipped, or adds zero to a sum


class EvaluatedSeries(NamedTuple):
    term: terms.Each
    items: tuple[SeriesItem, ...]


@dataclass
class EvaluatedTotal(Evaluated):
    term: terms.Total
    arguments: tuple[Evaluated | EvaluatedSeries, ...]


def evaluate(term: Term, scope: Scope, resolver: PathResolver, replay: Replay) -> Evaluated:
    return _Walk(resolver, replay).evaluate(term, scope)


class _Walk:
    def __init__(self, resolver: PathResolver, replay: Replay) -> None:
        self._resolver = resolver
        self._replay = replay

    def evaluate(self, term: Term, scope: Scope) -> Evaluated:
        replay = self._replay
        match term:
            case terms.Read() | terms.LookUp() | terms.CellAt() | terms.Earliest():
                return self._reference(term, scope)
            case terms.Given(subject=subject):
                return EvaluatedGiven(term, scope, replay, (), self._path(subject, scope))
            case terms.Earlier(word=word):
                return EvaluatedEarlier(term, scope, replay, (), replay.earlier_stage(word))
            case terms.PreviousAt(subject=subject):
                return EvaluatedPreviousAt(term, scope, replay, (), self._reference(subject, scope))
            case terms.Amended():
                start = self.evaluate(term.start, scope)
                has_amendments = bool(self._resolver.amendments(term, scope))
                return EvaluatedAmended(term, scope, replay, (), start, has_amendments)
            case terms.Choose():
                return self._choice(term, scope)
            case terms.Logic(operator=operator, operands=operands):
                tests = self._tests(operands, scope, go_on_if=operator == "and")
                return Evaluated(term, scope, replay, tests)
            case terms.Total():
                return self._total(term, scope)
            case (
                terms.Arithmetic(operands=operands)
                | terms.Apply(arguments=operands)
                | terms.Interpolation(holes=operands)
            ):
                return Evaluated(term, scope, replay, self._all(operands, scope))
        return Evaluated(term, scope, replay, ())

    def _all(self, operands: list[Term], scope: Scope) -> tuple[Evaluated, ...]:
        return tuple(self.evaluate(operand, scope) for operand in operands)

    def _tests(self, tests: list[Term], scope: Scope, go_on_if: bool) -> tuple[Evaluated, ...]:
        """The tests up to the first that is not `go_on_if`. A gap is neither, and so ends them."""
        tried = []
        for test in tests:
            tried.append(self.evaluate(test, scope))
            if tried[-1].value is not go_on_if:
                break
        return tuple(tried)

    def _path(self, term: Term, scope: Scope) -> str | None:
        read = member_read(self._resolver, term, scope)
        return read.path if read else None

    def _reference(
        self, term: terms.Read | terms.LookUp | terms.CellAt | terms.Earliest, scope: Scope
    ) -> EvaluatedRead | EvaluatedLookUp:
        if isinstance(term, terms.Read):
            return EvaluatedRead(term, scope, self._replay, (), self._path(term, scope))
        keys = () if isinstance(term, terms.CellAt) else self._all(term.keys, scope)
        cell = self._replay.cell(term, scope, [key.value for key in keys])
        return EvaluatedLookUp(term, scope, self._replay, keys, cell)

    def _choice(self, term: terms.Choose, scope: Scope) -> EvaluatedChoice:
        tests = self._tests([test for test, _ in term.cases], scope, go_on_if=False)
        if tests[-1].value is True:
            taken = self.evaluate(term.cases[len(tests) - 1][1], scope)
        elif tests[-1].value is False:
            taken = self.evaluate(term.otherwise, scope)
        else:
            taken = None
        return EvaluatedChoice(term, scope, self._replay, tests, taken)

    def _total(self, term: terms.Total, scope: Scope) -> EvaluatedTotal:
        arguments = tuple(
            self._series(argument, scope, term.function)
            if isinstance(argument, terms.Each)
            else self.evaluate(argument, scope)
            for argument in term.items
        )
        return EvaluatedTotal(term, scope, self._replay, (), arguments)

    def _series(self, term: terms.Each, scope: Scope, function: str) -> EvaluatedSeries:
        items = []
        for item_scope, value in self._replay.items(term, scope, function):
            name = item_scope.variables[term.variable].name
            condition = self.evaluate(term.condition, item_scope) if term.condition else None
            body = None if value is ABSENT else self.evaluate(term.body, item_scope)
            counts = value is not ABSENT and not (function == "sum" and value == 0.0)
            items.append(SeriesItem(name, value, condition, body, counts))
        return EvaluatedSeries(term, tuple(items))
