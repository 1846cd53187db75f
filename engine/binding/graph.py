"""A design bound to a rulebook: one node for each part and member."""

import functools
from collections.abc import Callable, Iterable
from typing import Any

from wainwright.engine.binding.bundles import Binder, Bundle, Node
from wainwright.engine.binding.emitter import Emitter, gate_key
from wainwright.engine.binding.inputs import input_spec, missing_input
from wainwright.engine.binding.members import bind_member
from wainwright.engine.binding.ordering import Ordering, order
from wainwright.engine.binding.parts import Part, Worked
from wainwright.engine.binding.places import Places
from wainwright.engine.binding.symbols import Symbols
from wainwright.engine.binding.tree import grow
from wainwright.engine.results.slots import Question
from wainwright.rules.assembly.inheritance import Kind
from wainwright.rules.assembly.members import Member
from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.checking.terms import STRUCTURE
from wainwright.rules.definitions.designs import Design
from wainwright.rules.definitions.types import YES_NO
from wainwright.rules.sources.names import normalized
from wainwright.rules.sources.problems import InputError, Problem, collecting, refuse_any


class Graph:
    """Raises InputError. Whatever an `earlier` graph made that still holds is used again."""

    def __init__(
        self,
        design: Design,
        book: Rulebook,
        questions: Iterable[Question] = (),
        earlier: "Graph | None" = None,
        lenient: bool = False,
    ) -> None:
        self.design = design
        self.book = book
        self.symbols: Symbols = earlier.symbols if earlier else Symbols()
        self.places = Places(book)
        self.emitter = Emitter(self.places, self.symbols)
        self.bundles: dict[str, Bundle] = {}
        self._earlier_bundles: dict[str, Bundle] = earlier.bundles if earlier else {}
        self._changed: set[str] = set()
        self._problems: list[Problem] = []
        self._ungated: dict[Kind, set[str]] = {}
        if earlier and earlier.book is not book:
            self._changed = earlier.emitter.tables.with_users(book.changed_names(earlier.book))
            book.reuse_checks(earlier.book, self._changed)
        if earlier:
            self.emitter.tables.reuse(earlier.emitter.tables, self._changed)
        self.top, self._adders = grow(design, self.places, lenient, self._problems)
        self.parts = list(self.top.walk())
        self._link()
        self.shape = [_shape(part) for part in self.parts]
        if earlier and earlier.shape != self.shape:
            self._changed.add(STRUCTURE)
        self._bind(questions)
        self.nodes: dict[int, Node] = {
            node.number: node for bundle in self.bundles.values() for node in bundle.nodes
        }
        self.ordering: Ordering = order(
            self.nodes, self.symbols, earlier.ordering if earlier else None
        )

    @property
    def needed(self) -> set[str]:
        """The amendments that add a kind, row or value which the design itself names."""
        return self._adders | self.places.adders

    @functools.cached_property
    def names_in_use(self) -> set[str]:
        """Normalized: the kinds that the parts are of, and the tables that they read or choose from."""
        kinds = {part.kind for part in self.parts}
        names = {name for kind in kinds for name in kind.lineage}
        names |= {member.type.table for kind in kinds for member in kind.members.values()}
        uses = self.places.tables_gone_over.union(
            *(bundle.uses for bundle in self.bundles.values()), *self.emitter.tables.uses.values()
        )
        return set(map(normalized, names | (uses & self.book.tables.keys())))

    def node(self, key: str) -> Node | None:
        return self.nodes.get(self.symbols.number(key))

    def bundle(
        self, key: str, part: Part, basis: tuple[Any, ...], fill: Callable[[Binder], None]
    ) -> Bundle:
        bundle = self._earlier_bundles.get(key)
        if not (bundle and bundle.basis == basis and self._changed.isdisjoint(bundle.uses)):
            bundle = Bundle(basis)
            fill(Binder(self.emitter, part, bundle))
        return bundle

    def _link(self) -> None:
        """Follow each input that names a part elsewhere."""
        for part in self.parts:
            for name, member in part.kind.members.items():
                if member.sort != "input" or not member.type.kinds or name in part.children:
                    continue
                with collecting(self._problems):
                    is_wanting = member.is_required and name not in {*part.given, *part.unread}
                    if not self.places.link(part, member) and is_wanting:
                        raise missing_input(part, input_spec(self.book, member))

    def _bind(self, questions: Iterable[Question]) -> None:
        for part in self.parts:
            gate, outer_gate = self.emitter.gate(part), self.emitter.gate(part.parent)
            ungated = self._decides_gate(part.kind) if part.kind.conditions else ()
            if part.kind.conditions:
                self._keep(gate_key(part), part, (part.kind.conditions, outer_gate), Binder.gate)
            for member in part.kind.members.values():
                if member.type.sort != "part" and member.name not in part.unread:
                    self._member(part, member, outer_gate if member.name in ungated else gate)
        for question in questions:
            fill = functools.partial(Binder.question, asked=question)
            self._keep(question.key, self.top, (object(),), fill)
        refuse_any(self._problems)

    def _member(self, part: Part, member: Member, gate: str) -> None:
        given = part.given.get(member.name)
        # The design's own formulas are always checked again, which is how `needed` learns of them.
        is_own = isinstance(given, Worked) and not given.by_holder
        pin, is_waived = part.pins.get(member.name), member.name in part.waivers
        basis = (member, gate, object() if is_own else given, pin, is_waived)
        self._keep(
            part.key(member.name), part, basis, lambda binder: bind_member(binder, member, gate)
        )

    def _keep(
        self, key: str, part: Part, basis: tuple[Any, ...], fill: Callable[[Binder], None]
    ) -> None:
        try:
            self.bundles[key] = self.bundle(key, part, basis, fill)
        except InputError as error:
            self._problems += error.problems

    def _decides_gate(self, kind: Kind) -> set[str]:
        """The kind's own members that its `when` is worked out from. It cannot wait on them too."""
        if kind not in self._ungated:
            names = [n for each in kind.conditions for n in self.book.check(each, YES_NO).own_reads]
            for member in (kind.members[name] for name in names if name in kind.members):
                checks = [self.book.check(each, YES_NO) for each in member.conditions]
                checks += filter(None, self.book.stages_in_use(member).values())
                names += {name for each in checks for name in each.own_reads}.difference(names)
            self._ungated[kind] = set(names)
        return self._ungated[kind]


def _shape(part: Part) -> tuple[Any, ...]:
    """All that a formula can tell about a part, other than through its members' values."""
    links = {name: linked and linked.path for name, linked in part.links.items()}
    kind = part.kind.lineage, part.kind.label, part.kind.root, bool(part.kind.conditions)
    return part.path, kind, part.label, part.position, {*part.given, *part.pins}, links
