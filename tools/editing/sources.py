"""Where a new part can come from: a kind, or another design."""

import functools
import os
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from wainwright.engine.binding.graph import Graph
from wainwright.engine.binding.parts import Literal, Part
from wainwright.engine.loading.request import Request, typed_rules
from wainwright.engine.results.literals import written
from wainwright.rules.assembly.kinds import Kind
from wainwright.rules.assembly.members import Member
from wainwright.rules.browsing.kinds import on_offer
from wainwright.rules.checking import terms
from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.definitions.designs import PartPlan, Plans
from wainwright.rules.reading.designs import read_design
from wainwright.rules.sources import shipped
from wainwright.rules.sources.files import Files, identity
from wainwright.rules.sources.names import find, titled
from wainwright.rules.sources.problems import InputError
from wainwright.tools.editing.catalogs import entry_from
from wainwright.tools.editing.designs import DesignFile
from wainwright.tools.editing.folders import Built, Folder
from wainwright.tools.editing.starters import give_what_is_wanting, stand_ins


class Loan(NamedTuple):
    entry: str  # for `from`
    design: str
    label: str
    kind: Kind
    file: str

    def as_lent(self, name: str, files: Files) -> object:
        """What one of its inputs comes to in the design that it is from."""
        result = Built.of(Request(self.file), files.fork()).result
        path = ".".join(filter(None, (self.entry.partition("#")[2], name)))
        value = result.plain(path) if path in result else None
        return written(value, result.unit(path)) if isinstance(value, float) else value


def open_slots(book: Rulebook, holder: Part) -> list[tuple[Member, Kind]]:
    """Inputs that could be filled by a part of their own, with each kind that it could be."""
    members = (m for m in holder.kind.parts if m.sort == "input" and m.name not in holder.children)
    return [
        (member, kind)
        for member in members
        if member.is_optional and member.name not in holder.given
        for kind in on_offer(book, member.type.kinds)
        if holder.kind.holds.isdisjoint(kind.lineage)
    ]


def loans(graph: Graph, kinds: frozenset[str], folder: Folder) -> Iterator[Loan]:
    """The other designs and the samples, and the parts in them, that are of these kinds."""
    own = graph.design.location.source.path
    others = (each for each in folder.designs if identity(each) != identity(own))
    paths = {entry_from(os.path.dirname(own), typed_rules([each])[0]): each for each in others}
    for entry, path in (paths | shipped.samples()).items():
        with suppress(InputError):
            root = read_design(path, folder.files.fork()).root
            design = root.label + " (a sample)" * (entry not in paths)
            for inner, name, plan in _within(root, "", ""):
                kind = graph.book.kinds.get(
                    find(plan.kind.name if plan.kind else name, graph.book.kinds) or ""
                )
                if kind and not kinds.isdisjoint(kind.lineage):
                    label = plan.label or titled(kind.label if name == kind.name else name)
                    yield Loan(f"{entry}#{inner}".removesuffix("#"), design, label, kind, path)


def _within(plans: Plans, path: str, name: str) -> Iterator[tuple[str, str, PartPlan]]:
    if isinstance(plans, tuple):
        for number, item in enumerate(plans, 1):
            yield from _within(item, f"{path}.{number}", name)
    else:
        yield path, name, plans
        for inner, held in plans.parts.items():
            yield from _within(held, f"{path}.{inner}".lstrip("."), inner)


def _is_ordered(book: Rulebook, kind: Kind) -> bool:
    """Whether its rules ask where some part stands in its list."""
    checks = (each for m in kind.members.values() for each in book.stages_in_use(m).values())
    return any(
        isinstance(term, terms.About) and term.what == "position" and term.part
        for checked in filter(None, checks)
        for term in terms.within(checked.term)
    )


def add(
    file: DesignFile,
    graph: Graph,
    holder: Part,
    kind: Kind,
    keys: dict[str, object],
    files: Files,
    together: bool = False,
    slot: str = "",
) -> str:
    """Returns its path."""
    place = holder.written_at(together)
    if not slot and _is_ordered(graph.book, kind):
        return holder.key(f"{kind.name}.{file.add_to_list(place, kind.name, keys, files)}")
    name = slot or holder.free_name(kind.name)
    file.add_part(place, name, keys if name == kind.name else {"kind": kind.name, **keys})
    return holder.key(name)


def kinds_for(part: Part) -> frozenset[str]:
    """If its holder has a place of that name for it, the kinds that could stand there."""
    slot = part.parent.kind.members.get(part.name) if part.parent and not part.is_listed else None
    return slot.type.kinds if slot else frozenset()


def replace(file: DesignFile, graph: Graph, part: Part, by: Kind | Loan, files: Files) -> None:
    """Another kind keeps such inputs as it shares with the old one."""
    keys: dict[str, object] = (
        {"kind": by.kind.name, "from": by.entry} if isinstance(by, Loan) else {}
    )
    if isinstance(by, Kind):
        kept = {
            name: given.as_written
            for name, given in part.given.items()
            if isinstance(given, Literal) and (new := by.members.get(name))
            if new.input_stage is not None and new.type == part.kind.members[name].type
        }
        keys = {"kind": by.name, **stand_ins(graph.book, by), **kept}
    path = tuple(part.written_at().split("."))
    file.drop_all(lambda leaf: leaf.is_in(path))
    file.add_part(".".join(path[:-1]), path[-1], keys)
    lent = functools.partial(by.as_lent, files=files) if isinstance(by, Loan) else None
    give_what_is_wanting(file, part.path, files, graph, lent)
