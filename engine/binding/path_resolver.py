"""Which parts a formula's paths lead to, in one design."""

import bisect
import operator
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from wainwright.engine.binding.facts import (
    GivenFact,
    HistoryFact,
    PartShape,
    SearchFact,
    ShapeFact,
    shape_of,
    ways_from,
)
from wainwright.engine.binding.parts import FormulaInput, Part
from wainwright.engine.binding.titles import part_titles
from wainwright.rules.assembly.kinds import Kind
from wainwright.rules.assembly.members import Member
from wainwright.rules.checking import terms
from wainwright.rules.checking.multiples import refuse_own_multiple
from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.checking.terms import Checked, Term
from wainwright.rules.definitions.records import Formula
from wainwright.rules.definitions.types import Type
from wainwright.rules.formula.errors import FormulaError
from wainwright.rules.sources.names import a, normalized, qualified
from wainwright.rules.sources.problems import InputError, Problem, refusal
from wainwright.rules.sources.words import gist, several_meanings
from wainwright.units.printing import print_figure


class Item(NamedTuple):
    """One of a table's rows or a range's numbers, as a total goes over them."""

    name: str
    value: str | float


class Scope(NamedTuple):
    part: Part | None
    variables: Mapping[str, Part | Item] = {}

    def with_variable(self, name: str, value: Part | Item) -> "Scope":
        return Scope(self.part, {**self.variables, name: value})


class MissingInTotal(Exception):
    """The part that a total has come to lacks what the total reads."""

    def __init__(self, variable: str) -> None:
        self.variable = variable


def skip_if_in_a_total(path: Term | None) -> None:
    """Call when `path` leads to nothing that can be read."""
    while isinstance(path, terms.PartRef):
        path = path.start
    if isinstance(path, terms.Variable):
        raise MissingInTotal(path.name)


class PathResolver:
    def __init__(self, book: Rulebook) -> None:
        self.book = book
        self.adders: set[str] = set()  # of what the design's own formulas name
        self.unit_warnings: list[
            Problem
        ] = []  # of the design's own figures, where they are in doubt
        self.tables_iterated: set[str] = set()
        self._series: dict[SearchFact, list[Part]] = {}
        self._linkers: dict[tuple[Part, str, str, frozenset[str]], dict[str, list[Part]]] = {}
        self._histories: dict[HistoryFact, Member | None] = {}
        self._linking: list[tuple[Part, str]] = []
        # Each fact about the tree that an answer rests on is added to this.
        self.consulted: set[object] = set()
        self._shapes: dict[str, PartShape] = {}
        self._ways: list[object] = []
        self._said: set[GivenFact] = set()
        self._answers: dict[SearchFact, list[str]] = {}

    def survey(self, parts: list[Part], earlier: "PathResolver | None") -> set[object]:
        """The facts about the finished tree that were otherwise in an earlier one."""
        self._shapes = {part.path: shape_of(part) for part in parts}
        self._ways = [ways_from(part) for part in parts]
        self._said = {GivenFact(p.path, name, False) for p in parts for name in p.given}
        self._said |= {GivenFact(p.path, name, True) for p in parts for name in p.pins}
        if earlier is None:
            return set()
        changed: set[object] = {*(self._said ^ earlier._said)}
        for fact, was in earlier._histories.items():
            kind = self.book.kinds.get(fact.kind)
            self._histories[fact] = now = kind.member(fact.name) if kind else None
            changed |= set() if now is was else {fact}
        moved = {path for path, _ in self._shapes.items() ^ earlier._shapes.items()}
        if not moved and self._ways == earlier._ways:
            self._answers = earlier._answers | self._answers
            return changed
        holders = {part.path: part for part in parts}
        is_unmoved = self._unmoved_since(earlier, moved)
        for search, answer in earlier._answers.items():
            holder = holders.get(search.holder)
            if is_unmoved(search):
                self._answers.setdefault(search, answer)
            elif (
                not holder
                or answer != [part.path for part in self._found(holder, search)]
                or moved.intersection(answer)
            ):
                changed.add(search)
        return changed | set(map(ShapeFact, moved))

    def _unmoved_since(
        self, earlier: "PathResolver", moved: set[str]
    ) -> Callable[[SearchFact], bool]:
        """A test for the searches by kind that no part which came, went or moved could answer."""
        orders = (
            [path for path in path_resolver._shapes if path not in moved]
            for path_resolver in (self, earlier)
        )
        is_in_order = operator.eq(*orders)
        shapes = (
            path_resolver._shapes.get(path) for path_resolver in (self, earlier) for path in moved
        )
        stirred = frozenset().union(*(shape.lineage for shape in shapes if shape))
        return lambda search: (
            is_in_order
            and search.reach in ("parts", "inside")
            and search.holder not in moved
            and bool(search.kinds)
            and stirred.isdisjoint(search.kinds)
        )

    def member(self, part: Part | None, name: str) -> Member | None:
        if part is None:
            return None
        self.consulted.add(qualified(part.kind.name, name))
        return part.kind.members.get(name)

    def member_before(self, part: Part, name: str, amendment: str) -> Member | None:
        """A member as it was before an amendment; None if it is so still, or is pinned."""
        kind = self.book.before(amendment).kinds.get(part.kind.name)
        now, was = self.member(part, name), kind and kind.member(name)
        if not (now and was) or now.stages == was.stages or self.is_pinned(part, name):
            return None
        if self.is_given(part, name) and now.input_stage != len(now.stages) - 1:
            message = f'previous cannot look back at "{name}": a rule has changed what is given'
            raise refusal(message, now.entries[-1].location, on_key=True)
        return was

    def amendments(self, term: terms.Amended, scope: Scope) -> list[tuple[Checked, Scope]]:
        """The formulas by which amendments change the term's subject, in order."""
        part = self.part(term.subject.part, scope)
        if not (part and (member := self.member(part, term.subject.name))):
            return []
        self.consulted.add(fact := HistoryFact(part.kind.name, member.name))
        self._histories[fact] = member
        return [
            (checked, Scope(part))
            for number, checked in sorted(self.book.stages_in_use(member).items())
            if checked and not member.stages[number].entry.action.defines
        ]

    def is_given(self, part: Part, name: str) -> bool:
        self.consulted.add(GivenFact(part.path, name, False))
        return name in part.given

    def is_pinned(self, part: Part, name: str) -> bool:
        self.consulted.add(GivenFact(part.path, name, True))
        return name in part.pins

    def clear_searches(self) -> None:
        """Call when parts have been added."""
        self._series.clear()
        self._linkers.clear()
        self._answers.clear()

    def check_design_formula(
        self, part: Part, formula: Formula, wanted: Type | None, subject: Member | str = ""
    ) -> Checked:
        """Check a design's own formula, which may name the design's own parts."""
        from wainwright.rules.checking.checker import check_formula
        from wainwright.rules.checking.paths import placed

        checked = check_formula(self.book, formula, placed(part), wanted, subject)
        self.adders |= checked.adders
        self.unit_warnings += [
            unit_warning._replace(location=formula.location)
            for unit_warning in checked.unit_warnings
        ]
        return checked

    def check_input_formula(
        self, part: Part, member: Member, given: FormulaInput
    ) -> tuple[Checked, Scope]:
        wanted = member.stages[member.input_stage or 0].type
        if given.by_holder:
            return self.book.check(given.formula, wanted, member.name), Scope(part.parent)
        try:
            checked = self.check_design_formula(part, given.formula, wanted, member.name)
        except InputError as error:
            raise _if_no_figure(error, given.formula, member, part.kind) from None
        try:
            fix = "give the figure, or work it out from something else"
            refuse_own_multiple(checked.term, member.name, fix)
        except FormulaError as error:
            raise error.at(given.formula.location) from None
        return checked, Scope(part)

    def part(self, term: Term | None, scope: Scope) -> Part | None:
        """The part that `term` leads to, or None if this design has none there."""
        if isinstance(term, terms.Variable):
            item = scope.variables[term.name]
            return item if isinstance(item, Part) else None
        part = self._stepped_to(term, scope) if isinstance(term, terms.PartRef) else None
        if part := scope.part if term is None else part:
            self.consulted.add(ShapeFact(part.path))
        return part

    def _stepped_to(self, term: terms.PartRef, scope: Scope) -> Part | None:
        if term.way == "item" and isinstance(term.start, terms.PartRef):
            holder = self.part(term.start.start, scope)
            listed = self._search(holder, "list", term.start.name) if holder else []
            return next((item for item in listed if item.name == term.name), None)
        start = self.part(term.start, scope)
        if start is None or term.way == "self":
            return start
        if term.way == "child":
            return next(iter(self._search(start, "child", term.name)), None)
        if term.way == "preceding" and scope.part:
            parts = self._search(scope.part, term.way, term.name, term.type.kinds, start.path)
            return next(iter(parts), None)
        return start.parent if term.way == "parent" else start.root

    def _search(
        self,
        holder: Part,
        reach: str,
        name: str,
        kinds: frozenset[str] = frozenset(),
        linked: str = "",
    ) -> list[Part]:
        search = SearchFact(holder.path, reach, name, kinds, linked)
        self.consulted.add(search)
        return self._found(holder, search)

    def _found(self, holder: Part, search: SearchFact) -> list[Part]:
        if search not in self._series:
            _, reach, name, kinds, linked = search
            if reach in ("named", "child"):
                parts = self._named(holder, name)
                if reach == "child" and len(parts) != 1:
                    parts = [holder.children[name]] if name in holder.children else []
            elif reach == "list":
                parts = holder.lists.get(name, [])
            elif reach == "preceding":
                linkers = self._linkers_beside(holder, name, kinds).get(linked, [])
                end = bisect.bisect_left(linkers, holder.position, key=lambda each: each.position)
                parts = linkers[max(0, end - 1) : end]
            elif kinds:
                parts = self._found(holder, SearchFact(holder.path, reach, name))
            else:
                parts = holder.held if reach == "parts" else list(holder.walk(False))[1:]
            self._series[search] = [part for part in parts if not kinds or part.is_a(kinds)]
            self._answers[search] = [part.path for part in self._series[search]]
        return self._series[search]

    def paths_found_by(self, search: SearchFact) -> list[str]:
        """The paths that answered a search."""
        return self._answers.get(search, [])

    def _linkers_beside(
        self, part: Part, name: str, kinds: frozenset[str]
    ) -> dict[str, list[Part]]:
        """The parts of these kinds in a part's list, by the path that their input `name` names."""
        if part.parent is None:
            return {}
        if (key := (part.parent, part.group, name, kinds)) not in self._linkers:
            found: dict[str, list[Part]] = {}
            for each in (e for e in part.parent.lists.get(part.group, ()) if e.is_a(kinds)):
                for linked in self._named(each, name):
                    found.setdefault(linked.path, []).append(each)
            self._linkers[key] = found
        return self._linkers[key]

    def named(self, holder: Part, name: str) -> list[Part]:
        return self._search(holder, "named", name)

    def _named(self, holder: Part, name: str) -> list[Part]:
        """The declared part so named; or else the children of that kind; or of that name."""
        member = holder.kind.members.get(name)
        if member and member.sort == "input" and member.type.kinds and name not in holder.children:
            linked = self.link(holder, member)
            return [linked] if linked else []
        if not member and (of_kind := [part for part in holder.held if name in part.kind.lineage]):
            return of_kind
        return [holder.children[name]] if name in holder.children else holder.lists.get(name, [])

    def link(self, part: Part, member: Member) -> Part | None:
        """The part that an input names."""
        if member.name in part.links:
            return part.links[member.name]
        given = part.given.get(member.name)
        location = given.formula.location if isinstance(given, FormulaInput) else part.location
        if (part, member.name) in self._linking or len(self._linking) > 50:
            raise refusal(f'"{member.name}" leads round in a circle', location)
        self._linking.append((part, member.name))
        try:
            found = self._linked(part, member)
        finally:
            self._linking.pop()
        if found and not found.is_a(member.type.kinds):
            wanted = ", ".join(self.book.kinds[name].label for name in member.type.kinds)
            message = f'"{member.called}" must be {a(wanted)}'
            raise refusal(message, location, f"{found.describe()} is {a(found.kind.label)}")
        part.links[member.name] = found
        return found

    def _linked(self, part: Part, member: Member) -> Part | None:
        given = part.given.get(member.name)
        if not isinstance(given, FormulaInput):
            default = self.book.check_stage(member, len(member.stages) - 1)
            return self.part(default.term, Scope(part)) if default else None
        if not given.by_holder and (found := part_by_path(part, given.formula.text)):
            return found
        try:
            checked, scope = self.check_input_formula(part, member, given)
            found = self.part(checked.term, scope)
        except InputError:
            if given.by_holder or not (found := part_by_label(part, member, given.formula)):
                raise
        if found is None and not given.by_holder:
            found = part_by_label(part, member, given.formula)
        if found is None and not given.by_holder:
            raise refusal("this design has no such part, or more than one", given.formula.location)
        return found

    def parts(self, series: terms.Parts, scope: Scope) -> list[Part]:
        """In the order of the design."""
        holder = self.part(series.holder, scope)
        return self._search(holder, series.reach, series.name, series.kinds) if holder else []

    def part_or_parts(self, term: Term, scope: Scope) -> list[Part]:
        """A series of parts, or a single one."""
        if isinstance(term, terms.Parts):
            return self.parts(term, scope)
        return list(filter(None, [self.part(term, scope)]))

    def items(
        self, series: Term, scope: Scope, in_written_order: bool = False
    ) -> list[Part | Item]:
        """What a series holds; by default sorted, so that the order of keys changes nothing."""
        found: list[Part | Item] = []
        if isinstance(series, terms.Numbers):
            return [Item(str(n), float(n)) for n in range(series.first, series.last + 1)]
        if isinstance(series, terms.Parts):
            found += self.parts(series, scope)
        elif isinstance(series, terms.Rows):
            self.tables_iterated.add(series.table)
            rows = self.book.tables[series.table].rows
            firsts = {row.keys[0]: name for name, row in rows.items()}
            found += [
                Item(key if isinstance(key, str) else name, key) for key, name in firsts.items()
            ]
        return found if in_written_order else sorted(found, key=_order)


def _if_no_figure(error: InputError, typed: Formula, member: Member, kind: Kind) -> InputError:
    """One word where a figure is wanted was hardly meant as a formula."""
    word = typed.text.strip()
    if member.type.sort != "number" or not word.isalpha() or word in kind.members:
        return error
    example = print_figure(member.type.unit.to_base(10), member.type.unit)
    fix = f'"{member.called}" is {member.type.describe()}, such as {example}'
    return refusal(
        f'"{word}" is not a figure', typed.location, *error.problems[0].notes_for_a_form, fix
    )


def _order(item: Part | Item) -> Any:
    if isinstance(item, Item):
        return item.value
    return [
        (int(word), "") if word.lstrip("-").isdecimal() else (0, word)
        for word in item.path.split(".")
    ]


def part_by_path(start: Part, path: str) -> Part | None:
    """A part by its path from `start`'s holder, or from any part above that."""
    holder = start.parent or start
    while True:
        if part := _below(holder, [*map(normalized, path.split("."))]):
            return part
        if holder.parent is None:
            return None
        holder = holder.parent


def _below(holder: Part, words: list[str]) -> Part | None:
    if not words:
        return holder
    if child := holder.children.get(words[0]):
        return _below(child, words[1:])
    item = next(
        (part for part in holder.lists.get(words[0], ()) if [part.name] == words[1:2]), None
    )
    return item and _below(item, words[2:])


def part_by_label(start: Part, member: Member, typed: Formula) -> Part | None:
    """The part that `member` could name, and that the sheet calls so, if there is one."""
    top, wanted = start, gist(typed.text)
    while top.parent:
        top = top.parent
    found = {
        part: title
        for part, title in part_titles(list(top.walk())).items()
        if part.is_a(member.type.kinds) and wanted in (gist(title), gist(part.label))
    }
    near = [part for part in found if part.root is start.root] or list(found)
    meant = [part for part in near if gist(found[part]) == wanted] or near
    if meant[1:]:
        meanings = {part.path: found[part] for part in meant}
        raise several_meanings(typed.text, meanings, typed.location)
    return next(iter(meant), None)
