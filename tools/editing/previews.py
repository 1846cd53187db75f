"""What a house rule does, in old and new figures."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from wainwright.engine.audit.variants import Variants, moves
from wainwright.engine.binding.compiling import as_it_stands
from wainwright.engine.binding.emitter import cell_values
from wainwright.engine.binding.graph import Graph
from wainwright.engine.loading.graphs import open_graph
from wainwright.engine.loading.request import Request, RulesWanted
from wainwright.engine.results.result import Result
from wainwright.engine.results.slots import Slot
from wainwright.rules.browsing.titles import address_title
from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.definitions.records import Mention
from wainwright.rules.review import advice
from wainwright.rules.sources import shipped
from wainwright.rules.sources.files import Files, is_within
from wainwright.rules.sources.problems import InputError, refuse_any
from wainwright.tools.editing import aims
from wainwright.tools.editing.folders import Built, Folder, would_not_build
from wainwright.tools.editing.house_rules import RuleDraft
from wainwright.tools.editing.saving import Changes, drafted
from wainwright.tools.formats.effects import Effect, effect_of, effects, effects_on
from wainwright.tools.formats.figures import Printer
from wainwright.tools.formats.table_changes import TableChange, table_change
from wainwright.units.printing import print_number


class Trial(NamedTuple):
    """A rule, tried on one design."""

    design: str
    aimed: Sequence[Effect] = ()  # the figures at the rule's own addresses
    others: Sequence[Effect] = ()  # the rest of the sheet
    compounded: Sequence[str] = ()  # the figures that the GM's rules change twice over
    breaks: Sequence[str] = ()  # the messages of the rules that it would newly break
    was_legal: bool = True
    is_legal: bool = True
    refusal: str = ""  # why it would no longer build
    is_supposed: bool = False  # since it has not adopted the rule's catalog

    @property
    def shows_something(self) -> bool:
        return bool(self.aimed or self.others or self.refusal)

    @property
    def is_harmed(self) -> bool:
        return bool(self.refusal or self.breaks)

    @property
    def verdict(self) -> str:
        if self.refusal:
            return f"would no longer build: {self.refusal}"
        if self.breaks:
            what = "becomes illegal" if self.was_legal else "breaks another rule"
            return f"{what}: {self.breaks[0]}"
        return "becomes legal" * (self.is_legal and not self.was_legal)


def cell_effect(address: str, before: Rulebook, after: Rulebook, metric: bool) -> Effect | None:
    """None unless it is the address of one cell."""
    cells = aims.cells_at(before, address)
    if len(cells) != 1:
        return None
    was, now = (cell_values(book).cell(*cells[0]) for book in (before, after))
    slot = Slot(address, "value", aims.type_at(after, address))
    return effect_of(slot, address_title(after, address), was, now, metric)


def table_changes(before: Rulebook, after: Rulebook, metric: bool) -> list[TableChange]:
    names = sorted(after.difference(before).tables & after.tables.keys())
    for name in names:  # a cell that cannot be worked out must not wait for a design to read it
        values = cell_values(after)
        for row in after.tables[name].rows:
            for column in after.tables[name].columns:
                values.cell(name, row, column)
    return list(filter(None, (table_change(name, before, after, metric) for name in names)))


def compoundings(book: Rulebook, amendment: str) -> list[advice.Compounding]:
    return [each for each in advice.compoundings(book) if amendment in each.amendments]


def on_design(
    name: str, before: Built, request: Request, files: Files, draft: RuleDraft | None, metric: bool
) -> Trial:
    """`request` is for the design with the rule. It is bound as a change from `before`."""
    graph = before.model.graph
    try:
        graph.work_out()
        after = open_graph(request, files, graph)
        is_idle = graph.book.sections == after.book.sections and not moves(graph, after)
        if is_idle:
            return Trial(name)
        result = as_it_stands(after, with_sheet=True)
        refuse_any(result.failures())
    except InputError as error:
        return Trial(name, refusal=error.problems[0].message)
    return _trial(name, before.result, after, result, draft, metric)


def _trial(
    name: str, before: Result, graph: Graph, after: Result, draft: RuleDraft | None, metric: bool
) -> Trial:
    paths = (
        part.key(member)
        for owner, _, member in (
            address.partition(".") for address in (draft.aims if draft else ())
        )
        for part in graph.parts
        if owner in part.kind.lineage and part.key(member) in after.compiled.positions
    )
    labels = {
        path: str(after.compiled.title(path))
        for path in paths
        if after.compiled.slot(path).role != "check"
    }
    aimed = effects_on(labels, before, after, metric)
    said = {each[1:] for each in aimed}  # a total of one part repeats the part's own figure
    sheet = effects(before, after, metric)
    known = {each.address for each in before.problems if each.level == "rule"}
    return Trial(
        name,
        aimed,
        [each for each in sheet if each.path not in labels and each[1:] not in said],
        list(_compounded(draft.amendment, graph, after, metric)) if draft else (),
        [
            each.message
            for each in after.findings(metric)
            if each.level == "rule" and each.is_problem and each.address not in known
        ],
        before.is_legal,
        after.is_legal,
    )


def _compounded(amendment: str, graph: Graph, result: Result, metric: bool) -> Iterator[str]:
    ruleset = graph.book.ruleset
    for found in compoundings(graph.book, amendment):
        on = ruleset.on - ruleset.with_dependents(found.amendments)
        for part in (each for each in graph.parts if each.kind.name in found.kinds):
            path = part.key(found.later.name)
            plain, now = Variants(graph).under(ruleset, on).value(path), result.raw(path)
            if isinstance(plain, float) and isinstance(now, float) and plain and plain != now:
                printer = Printer(result.compiled.slot(path), metric)
                yield (
                    f"{result.compiled.title(path)} goes from {printer.shown(plain)} "
                    f"without these rules to {printer.shown(now)}, x{print_number(now / plain, 6)}."
                )
                break


def of_changes(
    changes: Changes, folder: Folder, built: Callable[[str], Built | None], metric: bool = False
) -> list[Trial]:
    """On each design that they reach. Refuses if one would stop building."""
    files, found = drafted(folder.files, changes), []
    for design in folder.reached(changes):
        if before := built(design):
            found.append(
                on_design(folder.name(design), before, Request(design), files.fork(), None, metric)
            )
            if cause := found[-1].refusal:
                raise would_not_build(folder.name(design), [cause])
    return found


def as_if_adopted(
    path: str,
    name: str,
    near: Graph | None,
    draft: RuleDraft,
    files: Files,
    more: Iterable[Mention] = (),
    metric: bool = False,
) -> tuple[Trial, Graph]:
    """On a design that does not use the rule's catalog. Raises InputError if it could not."""
    earlier = (*more, draft.entry) if os.path.lexists(draft.home) else tuple(more)
    before = Built.of(Request(path, RulesWanted(more=earlier)), files.fork(), near)
    request = Request(path, RulesWanted(more=(*more, draft.entry)))
    found = on_design(name, before, request, drafted(files, draft.changes()), draft, metric)
    return found._replace(is_supposed=True), before.model.graph


def witness(
    draft: RuleDraft, book: Rulebook, more: Sequence[Mention], folder: Folder
) -> Trial | None:
    """The rule, tried on the first sample that it changes."""
    is_compounded = bool(compoundings(book, draft.amendment))
    first, last = None, None
    for name, path in shipped.samples().items():
        with suppress(InputError):
            if any(is_within(path, catalog.path) for catalog in book.ruleset.catalogs):
                found, last = as_if_adopted(
                    path, f"the sample {name}", last, draft, folder.files, more
                )
                if found.shows_something and not found.refusal:
                    if found.compounded or not is_compounded:
                        return found._replace(is_supposed=False)
                    first = first or found._replace(is_supposed=False)
    return first
