"""From a value's checked formula to the pieces that mattered. Every figure is the build's own."""

from dataclasses import replace
from typing import Any

from wainwright.engine.audit.stories import pruning
from wainwright.engine.audit.stories.pieces import (
    CallPiece,
    CellPiece,
    ConstantPiece,
    FactPiece,
    GivenPiece,
    NamedPiece,
    Piece,
    ProductPiece,
    SumPiece,
    size,
)
from wainwright.engine.audit.trace import Playback, Tracer
from wainwright.engine.binding.parts import FormulaInput, LiteralInput, Part
from wainwright.engine.binding.path_resolver import Scope
from wainwright.rules.assembly.members import Member
from wainwright.rules.browsing.tables import cell_title
from wainwright.rules.checking import terms
from wainwright.rules.checking.terms import Term
from wainwright.rules.definitions.gaps import ABSENT, Gap
from wainwright.rules.definitions.types import YES_NO, Type
from wainwright.rules.sources.words import joined, mid_sentence, plural
from wainwright.units.naming import usual_unit

_MOST_FOLDED_IN = 4  # figures, from one value of the working
_DEEPEST = 80  # terms within terms, through all the values that are being folded in
_COMPARISONS = ("above", "below", "at_least", "at_most", "equal", "same")


class EvaluationTrace:
    def __init__(self, tracer: Tracer) -> None:
        self.tracer = tracer
        self.depth = 0
        self._known: dict[str, Piece | None] = {}

    def at(self, path: str) -> tuple[Part, Member]:
        owner, _, name = path.rpartition(".")
        part = self.tracer.parts[owner]
        return part, part.kind.members[name]

    def named(self, path: str) -> NamedPiece:
        result = self.tracer.result
        declared = result.compiled.slot(path).type
        return NamedPiece(path, value=result.raw(path), type=declared)

    def of(self, path: str) -> Piece | None:
        """None round a loop, or too far down."""
        if path not in self._known and self.depth < _DEEPEST:
            self._known[path] = None
            whole = _Play(self, path).whole()
            self._known[path] = replace(whole, author=whole.author or path)
        return self._known.get(path)

    def onward(self, path: str) -> tuple[list[str], Piece]:
        """`path` and the values that only pass a figure on to it; and how the last one got it."""
        route: list[str] = []
        passed: list[Piece] = []
        piece: Piece = self.named(path)
        while (
            isinstance(piece, NamedPiece)
            and piece.path not in route
            and (inner := self.of(piece.path))
        ):
            route.append(piece.path)
            passed.append(piece)
            piece = inner
        return route or [path], piece.after(*passed)

    def counts(self, piece: Piece) -> bool:
        """Whether it is a 1 because of something that the design has, and not for want of any."""
        inner = self.onward(piece.path)[1] if isinstance(piece, NamedPiece) else None
        reasons = inner.reasons if isinstance(inner, ConstantPiece) else ()
        return bool(reasons) and all(
            isinstance(reason, NamedPiece) and reason.value is True for reason in reasons
        )

    def is_limit(self, piece: Piece) -> bool:
        """Whether it is a figure of the rules' own, which no working led to."""
        piece = self.onward(piece.path)[1] if isinstance(piece, NamedPiece) else piece
        return isinstance(piece, ConstantPiece | CellPiece)


class _Play:
    def __init__(self, plays: EvaluationTrace, path: str) -> None:
        self._trace = plays
        self._path = path
        self._tracer = tracer = plays.tracer
        self._book, self._resolver = tracer.graph.book, tracer.graph.resolver
        self._part, self._member = plays.at(path)
        self._own = plays.named(path)
        self._temporaries: dict[str, Any] = {}
        self._stage = 0

    def whole(self) -> Piece:
        own, node = self._own, self._tracer.graph.node(self._path)
        if self._member.name in self._part.pins:
            return GivenPiece(self._path, is_pin=True, value=own.value, type=own.type)
        if own.value is ABSENT:
            return ConstantPiece(value=ABSENT, type=own.type, reasons=self._why_absent())
        if node and node.assignment:
            self._temporaries = self._tracer.temporaries(node.assignment.stages)
        return self._staged(len(self._member.stages) - 1, own.value)

    def _why_absent(self) -> tuple[Piece, ...]:
        tests = [(self._part, condition) for condition in self._member.conditions]
        gate = self._part.gate
        while gate:
            tests = [(gate, condition) for condition in gate.kind.conditions] + tests
            gate = gate.parent.gate if gate.parent else None
        for part, formula in tests:
            term = self._book.check(formula, YES_NO).term
            if self._playback.value(term, Scope(part)) is False:
                return self._facts(term, Scope(part))
        return ()

    @property
    def _playback(self) -> Playback:
        return Playback(self._tracer, self._member, self._stage, self._temporaries)

    def _staged(self, number: int, value: Any) -> Piece:
        part, member, outer = self._part, self._member, self._stage
        given = part.given.get(member.name) if number == member.input_stage else None
        if isinstance(given, LiteralInput):
            if part.row_of:
                return ConstantPiece(value=value, type=self._own.type)
            return GivenPiece(self._path, value=value, type=self._own.type)
        checked, scope = None, Scope(part)
        if isinstance(given, FormulaInput):
            checked, scope = self._resolver.worked(part, member, given)
        if not (checked := checked or self._book.check_stage(member, number)):
            return ConstantPiece(value=value, type=self._own.type)
        self._stage = number
        try:
            return self._piece(checked.term, scope)
        finally:
            self._stage = outer

    def _piece(self, term: Term, scope: Scope) -> Piece:
        self._trace.depth += 1
        try:
            return self._played(term, scope, self._playback.value(term, scope))
        finally:
            self._trace.depth -= 1

    def _played(self, term: Term, scope: Scope, value: Any) -> Piece:
        unit, own = term.type.unit, self._own.type.unit
        is_like_own = not unit.text and unit.dimension and unit.dimension == own.dimension
        declared = self._book.as_printed(
            term.type._replace(unit=own if is_like_own else usual_unit(unit))
        )
        plain = ConstantPiece(value=value, type=declared)
        match term:
            case terms.Read():
                return self._read(term, scope) or plain
            case terms.Earlier(word=word):
                return self._staged(self._member.earlier_stage(word, self._stage), value)
            case terms.LookUp() | terms.CellAt() | terms.Earliest():
                cell = self._playback.cell_read(term, scope)
                keys = self._pieces([] if isinstance(term, terms.CellAt) else term.keys, scope)
                if isinstance(term, terms.Earliest):
                    label = self._book.tables[term.table].label
                    return FactPiece(f"the earliest in {label}", value=value, type=declared)
                return (
                    CellPiece(term.table, *cell, keys, value=value, type=declared)
                    if cell
                    else plain
                )
            case terms.PreviousAt(subject=subject, amendment=amendment):
                rule = self._book.ruleset.amendments[amendment].label
                what = f"{self._called(subject, scope)} before \u201c{rule}\u201d"
                return FactPiece(what, value=value, type=declared)
            case terms.Amended(start=start):
                inner = self._pieces([start], scope)
                is_amended = self._resolver.amendments(term, scope)
                return (
                    CallPiece(inner, "amended", value=value, type=declared)
                    if is_amended
                    else inner[0]
                )
            case terms.Choose():
                return self._chosen(term, scope) or plain
            case _ if term.type.sort == "yes/no":
                is_literal = isinstance(term, terms.Constant)
                return plain if is_literal else replace(plain, reasons=self._facts(term, scope))
            case terms.Arithmetic(operators=signs, operands=operands):
                return self._arithmetic(signs, self._pieces(operands, scope), value, declared)
            case terms.Apply(function=function, arguments=arguments):
                inner = self._pieces(arguments, scope)
                return pruning.pruned_call(CallPiece(inner, function, value=value, type=declared))
            case terms.Interpolation(holes=holes):
                inner = self._pieces(holes, scope)
                is_bare = term.pieces == ("", "")
                return inner[0] if is_bare else CallPiece(inner, "text", value=value, type=declared)
            case terms.Total():
                return self._total(term, scope, value, declared)
        return plain

    def _called(self, term: terms.Read | terms.LookUp | terms.CellAt, scope: Scope) -> str:
        if isinstance(term, terms.Read):
            path = self._path_of(term, scope)
            return mid_sentence(self._trace.at(path)[1].label) if path else term.name
        table, cell = self._book.tables[term.table], self._playback.cell_read(term, scope)
        return cell_title(table, *cell) if cell else table.label

    def _pieces(self, each: list[Term], scope: Scope) -> tuple[Piece, ...]:
        return tuple(self._piece(term, scope) for term in each)

    def _path_of(self, term: Term, scope: Scope) -> str | None:
        if not isinstance(term, terms.Read):
            return None
        part = self._resolver.part(term.part, scope)
        return part.key(term.name) if part and term.name in part.kind.members else None

    def _read(self, term: terms.Read, scope: Scope) -> Piece | None:
        """Mere working is put in, where it is short enough to read."""
        if not (path := self._path_of(term, scope)):
            return None
        named = self._trace.named(path)
        is_working = self._trace.at(path)[1].naming.is_working
        inner = self._trace.of(path) if is_working and not pruning.is_zero(named.value) else None
        is_plain = isinstance(inner, NamedPiece | SumPiece | ProductPiece) or (
            isinstance(inner, CallPiece) and inner.function in ("sqrt", "cbrt", "power")
        )
        if inner and is_plain and size(inner) <= _MOST_FOLDED_IN:
            return replace(inner, through=(path, *inner.through))
        return named

    def _arithmetic(
        self, signs: str, operands: tuple[Piece, ...], value: Any, declared: Type
    ) -> Piece:
        if signs.startswith(("+", "-")):
            operands = tuple(map(self._subtotal_opened, operands))
            return pruning.pruned_sum(SumPiece(operands, signs, value=value, type=declared))
        unit = None if self._tracer.metric else self._own.type.unit
        plays = self._trace

        def counts(factor: Piece) -> bool:
            """Without it, the product would seem to be a fixed figure."""
            others = (operand for operand in operands if operand is not factor)
            return plays.counts(factor) and all(map(plays.is_limit, others))

        return pruning.pruned_product(
            ProductPiece(operands, signs, value=value, type=declared), unit, counts
        )

    def _subtotal_opened(self, term: Piece) -> Piece:
        """A total over parts that is not on the sheet only stands between a sum and those parts."""
        if not isinstance(term, NamedPiece) or term.is_item or pruning.is_zero(term.value):
            return term
        member = self._trace.at(term.path)[1]
        if member.keys.get("headline") or "sheet" in member.keys or member.sort != "value":
            return term
        inner, checked = (
            self._trace.of(term.path),
            self._book.check_stage(member, len(member.stages) - 1),
        )
        is_total = checked and isinstance(checked.term, terms.Total)
        if isinstance(inner, SumPiece) and (is_total or member.naming.is_working):
            return replace(inner, through=(term.path, *inner.through)).after(term)
        return term

    def _chosen(self, term: terms.Choose, scope: Scope) -> Piece | None:
        failed: list[Term] = []
        for test, result in term.cases:
            verdict = self._playback.value(test, scope)
            if isinstance(verdict, Gap):
                return ConstantPiece(
                    value=verdict, type=term.type, reasons=self._facts(test, scope)
                )
            if verdict:
                piece = self._piece(result, scope)
                facts = self._facts(test, scope)
                telling = [
                    fact for fact in facts if fact.value is True and not self._is_routine(fact)
                ]
                reasons = facts if isinstance(piece, ConstantPiece) else tuple(telling)
                return replace(piece, reasons=reasons + piece.reasons)
            failed.append(test)
        piece = self._piece(term.otherwise, scope)
        if not isinstance(piece, ConstantPiece):
            return piece
        facts = tuple(fact for test in failed for fact in self._facts(test, scope))
        return replace(piece, reasons=facts + piece.reasons)

    def _facts(self, test: Term, scope: Scope) -> tuple[Piece, ...]:
        """The simplest tests that decided this one, each with how it came out."""
        value = self._playback.value(test, scope)
        match test:
            case terms.Logic(operator=operator, operands=operands):
                each = []
                for term in operands:
                    each.append((term, scope))
                    if isinstance(self._playback.value(term, scope), Gap):
                        break  # the build ran none of the rest
                return self._deciding(each, None if operator == "not" else operator == "or")
            case terms.Total(function="any" | "every", items=items):
                each = [pair for item in items for pair in self._items(item, scope, test.function)]
                return self._deciding(each, test.function == "any")
            case terms.Apply(
                function="above" | "equal",
                arguments=[terms.Total(function="count") as total, terms.Constant(value=0.0)],
            ) if not any(isinstance(item, terms.Each) and item.condition for item in total.items):
                has = "" if self._playback.value(total, scope) else "no "
                return (
                    FactPiece(
                        f"it has {has}{self._counted(total, 'or')}", value=value, type=YES_NO
                    ),
                )
            case terms.Apply(function=function, arguments=sides) if function in _COMPARISONS:
                return (CallPiece(self._pieces(sides, scope), function, value=value, type=YES_NO),)
            case terms.Given(subject=subject) if path := self._path_of(subject, scope):
                is_input = self._trace.at(path)[1].sort == "input"
                verb = ("is not given", "is given") if is_input else ("does not apply", "applies")
                title = mid_sentence(self._tracer.result.compiled.slot(path).naming.label)
                return (FactPiece(f"{title} {verb[value is True]}", value=value, type=YES_NO),)
            case terms.Read() if path := self._path_of(test, scope):
                return (self._trace.named(path),)
            case terms.Earlier() | terms.Choose() | terms.LookUp() | terms.CellAt():
                piece = self._piece(test, scope)
                return piece.reasons if isinstance(piece, ConstantPiece) else (piece,)
        return ()

    def _deciding(
        self, tests: list[tuple[Term, Scope]], decisive: bool | None
    ) -> tuple[Piece, ...]:
        """The first that is `decisive`; or if none is, all of them."""
        first = next((test for test in tests if self._playback.value(*test) is decisive), None)
        return tuple(fact for each in ([first] if first else tests) for fact in self._facts(*each))

    def _items(self, item: Term, scope: Scope, function: str) -> list[tuple[Term, Scope]]:
        if not isinstance(item, terms.Each):
            return [(item, scope)]
        return [
            (item.body, inner)
            for inner, value in self._playback.each(item, scope, function)
            if value is not ABSENT and not (function == "sum" and pruning.is_zero(value))
        ]

    def _total(self, term: terms.Total, scope: Scope, value: Any, declared: Type) -> Piece:
        function = term.function
        if function == "count":
            return FactPiece(f"number of {self._counted(term)}", value=value, type=declared)
        pieces: list[Piece] = []
        for item in term.items:
            for body, inner in self._items(item, scope, function):
                path = self._path_of(body, inner) if isinstance(item, terms.Each) else None
                is_item = path and isinstance(body, terms.Read) and body.part is not None
                pieces.append(
                    replace(self._trace.named(path), is_item=True)
                    if path and is_item and function == "sum"
                    else self._piece(body, inner)
                )
        operands = tuple(pieces)
        if function == "sum":
            named = [
                self._trace.at(operand.path)
                for operand in operands
                if isinstance(operand, NamedPiece)
            ]
            labels, kinds = {m.label for _, m in named}, {part.kind.label for part, _ in named}
            whose = plural(kinds.pop()) if len(kinds) == 1 else "parts"
            label = f"{labels.pop()} of all {whose}" if len(labels) == 1 else "Total"
            whole = SumPiece(operands, "+" * len(operands), label, value=value, type=declared)
            return pruning.pruned_sum(whole)
        if function == "product":
            return self._arithmetic("*" * len(operands), operands, value, declared)
        if function == "join":
            return CallPiece(operands, "text", value=value, type=declared)
        if all(isinstance(item, terms.Each) for item in term.items):  # none limits another
            operands = (
                tuple(operand for operand in operands if pruning.is_same(operand.value, value))[:1]
                or operands
            )
        return pruning.pruned_bound(
            CallPiece(operands, function, value=value, type=declared), self._trace.is_limit
        )

    def _counted(self, term: terms.Total, joint: str = "and") -> str:
        series = (item.series if isinstance(item, terms.Each) else item for item in term.items)
        kinds = frozenset().union(*(each.type.kinds for each in series))
        labels = sorted(plural(self._book.kinds[name].label) for name in kinds)
        return joined(labels, joint) if 0 < len(labels) <= _MOST_FOLDED_IN else "parts"

    def _is_routine(self, fact: Piece) -> bool:
        """An inner switch, or a test that there is anything to work out at all."""
        if isinstance(fact, NamedPiece):
            return self._trace.at(fact.path)[1].naming.is_working
        is_between_figures = not any(isinstance(piece, ConstantPiece) for piece in fact.inner)
        if isinstance(fact, CallPiece) and fact.function == "equal" and is_between_figures:
            return True
        return isinstance(fact, FactPiece) or any(
            pruning.is_zero(piece.value) for piece in fact.inner
        )
