"""One value of a design as a sympy expression, made from its checked terms."""

import functools
from collections.abc import Callable
from typing import Any

import sympy

from wainwright.engine.audit.resolving import member_read, stage_source
from wainwright.engine.binding.graph import Graph
from wainwright.engine.binding.parts import LiteralInput, Part
from wainwright.engine.binding.path_resolver import Item, MissingInTotal, Scope, skip_if_in_a_total
from wainwright.engine.binding.tables import Tables
from wainwright.engine.running.lookup import Lookup, earliest, has_entry, look_up
from wainwright.rules.algebra import atoms, operations
from wainwright.rules.algebra.atoms import TextAtom, TooHard
from wainwright.rules.assembly.members import Member
from wainwright.rules.checking import terms
from wainwright.rules.checking.terms import Term
from wainwright.rules.definitions.gaps import ABSENT, TROUBLE, Gap
from wainwright.rules.definitions.types import Type
from wainwright.rules.sources.names import spoken
from wainwright.rules.sources.problems import refusal
from wainwright.units.unit import Unit

_MOST_PIECES = 20_000
_LONGEST_DENOMINATOR = 10**6
_UNKNOWN, _MISSING = (type(name, (atoms.OpaqueTest,), {})() for name in ("unknown", "missing"))


def _has_a_figure(_: type, value: sympy.Basic) -> sympy.Basic | None:
    return None if value.free_symbols else _constant(not value.has(_MISSING))


_IS_THERE = type("given", (atoms.OpaqueTest,), {"eval": classmethod(_has_a_figure)})


def expression_of(graph: Graph, path: str) -> sympy.Basic:
    """The value at `path`. It, and each symbol, is in the unit that its member declares."""
    owner, _, name = path.rpartition(".")
    part = next(part for part in graph.parts if part.path == owner)
    member, node = part.kind.members[name], graph.node(path)
    try:
        if name in part.pins and node:
            whole = _constant(node.value)
        else:
            whole = _Expresser(graph, part, member).stage(len(member.stages) - 1)
    except (TooHard, RecursionError):
        raise refusal(f'"{path}" is too large for algebra', member.entries[-1].location) from None
    unit = member.type.unit
    if member.type.sort != "number":
        return whole
    whole = operations.divided(whole - atoms.number(unit.offset), atoms.number(unit.factor))
    unwieldy = (ratio for ratio in whole.atoms(sympy.Rational) if ratio.q > _LONGEST_DENOMINATOR)
    return whole.xreplace({ratio: sympy.Float(ratio, 17) for ratio in unwieldy})


def _constant(value: Any) -> sympy.Basic:
    if isinstance(value, Gap):
        return _MISSING if value is ABSENT else _UNKNOWN
    if isinstance(value, bool):
        return sympy.true if value else sympy.false
    return atoms.number(value) if isinstance(value, float) else TextAtom(str(value))


def _in_base_units(amount: sympy.Expr, unit: Unit) -> sympy.Expr:
    return amount * atoms.number(unit.factor) + atoms.number(unit.offset)


def _table_function(
    name: str, lookup: Lookup, find: Callable[..., Any], is_test: bool = False
) -> sympy.FunctionClass:
    """A sympy function for a table, which gives a cell as soon as its keys are all known."""

    def evaluated(_: type, *keys: sympy.Basic) -> sympy.Basic | None:
        if not all(isinstance(key, TextAtom) or key.is_number for key in keys):
            return None
        values = (key.text if isinstance(key, TextAtom) else float(key) for key in keys)
        try:
            cell = find(lookup, *values)
        except TROUBLE:
            return _MISSING
        return _constant(cell)

    return type(
        name, (atoms.OpaqueTest if is_test else atoms.Opaque,), {"eval": classmethod(evaluated)}
    )


class _Expresser:
    """Turns the stages of one member of one part into sympy expressions."""

    def __init__(
        self, graph: Graph, part: Part, member: Member, earlier: sympy.Basic | None = None
    ) -> None:
        """`earlier` takes the place of the member's own earlier stages."""
        self._earlier = earlier
        self._graph = graph
        self._resolver = graph.resolver
        self._emitter = graph.emitter
        self._part = part
        self._member = member
        self._stage = 0
        self._stages: dict[int, sympy.Basic] = {}

    def stage(self, number: int) -> sympy.Basic:
        if number not in self._stages:
            outer, self._stage = self._stage, number
            self._stages[number] = self._formula(number)
            self._stage = outer
            if atoms.size_of(self._stages[number]) > _MOST_PIECES:
                raise TooHard
        return self._stages[number]

    def _formula(self, number: int) -> sympy.Basic:
        source = stage_source(self._resolver, self._part, self._member, number)
        if isinstance(source, LiteralInput):
            return _constant(source.value)
        return self.of(source.term, source.scope) if source else _MISSING

    def of(self, term: Term, scope: Scope) -> sympy.Basic:
        inner = functools.partial(self.of, scope=scope)
        match term:
            case terms.Constant(value=float(value), type=Type(unit=unit)) if unit.text:
                return _in_base_units(atoms.number(unit.from_base(value)), unit)
            case terms.Constant(value=value):
                return _constant(value)
            case terms.Earlier() if self._earlier is not None:
                return self._earlier
            case terms.Earlier(word=word):
                return self.stage(self._member.earlier_stage(word, self._stage))
            case terms.Variable(name=name):
                item = scope.variables[name]
                return _constant(item.value if isinstance(item, Item) else True)
            case terms.Read():
                return self._read(term, scope)
            case terms.PartProperty():
                return self._property(term, scope)
            case terms.Arithmetic(operators=signs, operands=operands):
                return operations.arithmetic(signs, list(map(inner, operands)))
            case terms.Apply(type=Type(sort="yes/no"), arguments=[left, _]) if left.type.unit.text:
                factor = atoms.number(left.type.unit.factor)
                sides = (operations.divided(inner(argument), factor) for argument in term.arguments)
                return operations.FUNCTIONS[term.function](*sides)
            case terms.Apply(function=function, arguments=arguments):
                return operations.FUNCTIONS[function](*map(inner, arguments))
            case terms.Logic():
                return self._logic(term, scope)
            case terms.Choose():
                return self._choose(term, scope)
            case terms.LookUp() | terms.CellAt():
                return self._cell(term, scope, look_up)
            case terms.PreviousAt():
                return self._former(term, scope, look_up)
            case terms.Amended():
                return self._amended(term, scope)
            case terms.Earliest(table=table, keys=keys):
                lookup = self._emitter.earliest_lookup(table)
                return _table_function(f"earliest_{table}", lookup, earliest)(*map(inner, keys))
            case terms.Given():
                return self._given(term.subject, scope)
            case terms.IsKind():
                part = self._resolver.part(term.part, scope)
                return _constant(bool(part and part.is_a(term.kinds)))
            case terms.SamePart():
                one, other = (self._resolver.part(side, scope) for side in (term.left, term.right))
                return _constant(one is not None and one is other)
            case terms.Interpolation(pieces=pieces, holes=holes):
                return operations.Text(TextAtom("{}".join(pieces)), *map(inner, holes))
            case terms.Total():
                return operations.total(term.function, self._items(term, scope))
        return _UNKNOWN

    def _read(self, term: terms.Read, scope: Scope) -> sympy.Basic:
        if not (read := member_read(self._resolver, term, scope)):
            return self._not_there(term.part)
        declared, symbol = read.member.type, sympy.Symbol(read.path)
        return _in_base_units(symbol, declared.unit) if declared.sort == "number" else symbol

    def _property(self, term: terms.PartProperty, scope: Scope) -> sympy.Basic:
        if not (part := self._resolver.part(term.part, scope)):
            return self._not_there(term.part)
        facts = {"name": part.label, "kind": part.kind.label, "position": float(part.position)}
        return _constant(facts[term.what])

    def _not_there(self, path: Term | None) -> sympy.Basic:
        skip_if_in_a_total(path)
        return _MISSING

    def _logic(self, term: terms.Logic, scope: Scope) -> sympy.Basic:
        tests = []
        for operand in term.operands:
            tests.append(self.of(operand, scope))
            if tests[-1] is _constant(term.operator == "or"):
                break
        return operations.LOGIC[term.operator](*tests)

    def _choose(self, term: terms.Choose, scope: Scope) -> sympy.Basic:
        cases, last = [], term.otherwise
        for test, result in term.cases:
            if (verdict := self.of(test, scope)) is sympy.true:
                last = result
                break
            if verdict is not sympy.false:
                cases.append((verdict, self.of(result, scope)))
        return operations.choice(cases, self.of(last, scope), term.type.sort == "yes/no")

    def _former(
        self, term: terms.PreviousAt, scope: Scope, find: Callable[..., Any]
    ) -> sympy.Basic:
        subject = term.subject
        if not isinstance(subject, terms.Read):
            return self._cell(subject, scope, find, self._emitter.tables_before(term.amendment))
        if find is has_entry:
            return self._given(subject, scope)
        part = self._resolver.part(subject.part, scope)
        if part and (was := self._resolver.member_before(part, subject.name, term.amendment)):
            return _Expresser(self._graph, part, was).stage(len(was.stages) - 1)
        return self._read(subject, scope)

    def _amended(self, term: terms.Amended, scope: Scope) -> sympy.Basic:
        expression = self.of(term.start, scope)
        for checked, its_scope in self._resolver.amendments(term, scope):
            expresser = _Expresser(self._graph, self._part, self._member, earlier=expression)
            expression = expresser.of(checked.term, its_scope)
        return expression

    def _cell(
        self,
        term: terms.LookUp | terms.CellAt,
        scope: Scope,
        find: Callable[..., Any],
        tables: Tables | None = None,
    ) -> sympy.Basic:
        tables = tables or self._emitter.tables
        if isinstance(term, terms.CellAt):
            value = tables.cell(term.table, *self._emitter.fixed_cell(term, scope) or ())
            return _constant(value if find is look_up else value is not ABSENT)
        name = ".".join(filter(None, (term.table, term.column)))
        lookup = tables.lookup(term.table, term.column)
        name, is_test = (
            (name, term.type.sort == "yes/no") if find is look_up else (f"given_{name}", True)
        )
        function = _table_function(name, lookup, find, is_test)
        return function(*(self.of(key, scope) for key in term.keys))

    def _given(self, subject: Term, scope: Scope) -> sympy.Basic:
        if isinstance(subject, terms.Earlier):
            return _IS_THERE(self.of(subject, scope))
        if isinstance(subject, terms.PreviousAt):
            return self._former(subject, scope, has_entry)
        if isinstance(subject, terms.LookUp | terms.CellAt):
            return self._cell(subject, scope, has_entry)
        if isinstance(subject, terms.Read):
            if not (read := member_read(self._resolver, subject, scope)):
                return sympy.false
            if read.member.input_stage is not None:
                return _constant(subject.name in read.part.given or subject.name in read.part.pins)
            return _applies(*read)
        if part := self._resolver.part(subject, scope):
            return _is_there(part)
        if isinstance(subject, terms.PartRef) and subject.way == "child":
            holder = self._resolver.part(subject.start, scope)
            return _constant(bool(holder and self._resolver.named(holder, subject.name)))
        return sympy.false

    def _items(self, total: terms.Total, scope: Scope) -> list[operations.Case]:
        """The items of a total, each with the test for whether it counts."""
        cases: list[operations.Case] = []
        for argument in total.items:
            if isinstance(argument, terms.Each):
                for item in self._resolver.items(argument.series, scope):
                    item_scope = scope.with_variable(argument.variable, item)
                    cases += self._item(argument, item, item_scope, total.function)
            elif argument.type.sort != "part":
                cases.append((sympy.true, self.of(argument, scope)))
            elif part := self._resolver.part(argument, scope):
                cases.append((_is_there(part), sympy.true))
        return cases

    def _item(
        self, term: terms.Each, item: Part | Item, scope: Scope, function: str
    ) -> list[operations.Case]:
        body, tests = term.body, [_is_there(item)] if isinstance(item, Part) else []
        try:
            tests += [self.of(term.condition, scope)] if term.condition else []
            if sympy.false in tests:
                return []
            if body.type.sort == "part":
                value = sympy.true if self._resolver.part(body, scope) else self._not_there(body)
            elif function == "join" and isinstance(body, terms.Variable):
                value = TextAtom(spoken(item.name))
            else:
                value = self.of(body, scope)
        except MissingInTotal as missing:
            if missing.variable != term.variable:
                raise
            return []
        read = member_read(self._resolver, body, scope)
        if read and isinstance(body, terms.Read) and body.part:
            tests.append(_applies(*read))
        return [(sympy.And(*tests), value)]


def _is_there(part: Part) -> sympy.Basic:
    return sympy.Symbol(f"given({part.gate.path})") if part.gate else sympy.true


def _applies(part: Part, member: Member) -> sympy.Basic:
    is_certain = not (member.may_not_apply or part.gate)
    return sympy.true if is_certain else sympy.Symbol(f"given({part.key(member.name)})")
