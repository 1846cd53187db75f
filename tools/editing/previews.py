"""What a house rule would do, in old and new figures, before it is saved."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from wainwright.engine.audit import Variants, may_matter, moves
from wainwright.engine.binding import Graph, as_it_stands, cell_values
from wainwright.engine.checkup import samples_of
from wainwright.engine.loading import Built, Request, RulesWanted, open_graph
from wainwright.engine.results import Result, Slot
from wainwright.rules.browsing import address_title
from wainwright.rules.checking import Rulebook
from wainwright.rules.definitions import Mention
from wainwright.rules.review import Compounding, find_compoundings
from wainwright.rules.sources import (
    InputError,
    Problem,
    find,
    is_within,
    refusal,
    refuse_any,
    sample_paths,
)
from wainwright.tools.editing.campaign.campaigns import Campaign, uses
from wainwright.tools.editing.campaign.folders import Folder
from wainwright.tools.editing.check.effects import Trial, trial_of
from wainwright.tools.editing.edits import Edit
from wainwright.tools.editing.forms import set_or_wrap
from wainwright.tools.editing.intentions.house_rules import RuleOutcome
from wainwright.tools.formats.effects import Effect, effect_of, effects_on
from wainwright.tools.formats.figures import Printer
from wainwright.tools.formats.table_changes import TableChange, table_change
from wainwright.units.printing import print_number

_SAMPLES_TRIED = 3


def cell_effect(address: str, before: Rulebook, after: Rulebook, metric: bool) -> Effect | None:
    """None unless it is the address of one cell."""
    cells = set_or_wrap.cells_at(before, address)
    if len(cells) != 1:
        return None
    was, now = (cell_values(book).cell(*cells[0]) for book in (before, after))
    slot = Slot(address, "value", set_or_wrap.type_at(after, address))
    return effect_of(slot, address_title(after, address), was, now, metric)


def table_changes(before: Rulebook, after: Rulebook, metric: bool) -> list[TableChange]:
    names = sorted(after.difference(before).tables & after.tables.keys())
    for name in names:  # a cell that cannot be worked out must not wait for a design to read it
        values = cell_values(after)
        for row in after.tables[name].rows:
            for column in after.tables[name].columns:
                values.cell(name, row, column)
    return list(filter(None, (table_change(name, before, after, metric) for name in names)))


def compoundings(book: Rulebook, amendment: str) -> list[Compounding]:
    return [
        compounding
        for compounding in find_compoundings(book)
        if amendment in compounding.amendments
    ]


class Preview:
    """A house rule, tried on each design that it could be for."""

    def __init__(self, edit: Edit[RuleOutcome], metric: bool = False) -> None:
        self._edit, self._rule, self._folder = edit, edit.outcome, edit.folder
        self._metric = metric

    def designs(self) -> dict[str, bool]:
        """Each with whether it would then use the rule's catalog."""
        after = Folder(self._edit.files.fork(), self._folder.top, self._folder.designs)
        campaign, home = Campaign(after), self._rule.catalog.home
        fleet = campaign.fleet(campaign.books_of(home))
        found = {design: uses(after.rules_of(design), home) for design in after.designs}
        return {design: is_user for design, is_user in found.items() if is_user or design in fleet}

    def trials(self, designs: dict[str, bool]) -> Iterator[tuple[str, Trial | None]]:
        """None for a design that does not build as it is, or could not adopt the catalog."""
        for design, is_user in designs.items():
            trial, name = None, self._folder.name(design)
            before = self._folder.built(design)
            if before and is_user:
                trial = self._on_design(name, before, Request(design))
            elif before:
                with suppress(InputError):
                    trial, _ = self._as_if_adopted(design, name, before.model.graph)
            yield design, trial

    def witness(self, more: Sequence[Mention]) -> Trial | None:
        """The rule, tried on the first sample that it changes."""
        book = self._rule.book
        is_compounded = bool(compoundings(book, self._rule.rule))
        first, last = None, None
        for name, path in sample_paths().items():
            with suppress(InputError):
                if any(is_within(path, catalog.path) for catalog in book.ruleset.catalogs):
                    trial, last = self._as_if_adopted(path, f"the sample {name}", last, more)
                    if trial.shows_something and not trial.refusal:
                        if trial.compounded or not is_compounded:
                            return trial._replace(is_supposed=False)
                        first = first or trial._replace(is_supposed=False)
        return first

    def refuse_if_it_cannot_work(self, more: Sequence[Mention]) -> None:
        """A rule that reaches none of the GM's designs is tried on some samples that it reaches."""
        amendment, edit = self._rule.amendment, self._edit
        graphs = (edit.build(each).graph for each in self._folder.reached(edit.changes))
        kinds = self._rule.book.kinds
        changed = [each.words[0] for each in amendment.edits]
        changed += [addition.block.name for addition in amendment.adds.additions]
        if not any(find(each, kinds) for each in changed) or any(
            graph and may_matter(amendment, graph) for graph in graphs
        ):
            return
        failed: dict[str, list[Problem]] = {}
        wanted, graph = RulesWanted(more=(*more, self._rule.catalog.entry)), None
        for name, path in samples_of(self._rule.book.ruleset.catalogs).items():
            with suppress(InputError):
                graph = open_graph(Request(path, wanted), edit.files.fork(), graph)
                if may_matter(amendment, graph):
                    failed[name] = as_it_stands(graph).failures()
                    if not failed[name]:
                        return
            if len(failed) == _SAMPLES_TRIED:
                break
        if failed:
            name, [problem, *_] = next(iter(failed.items()))
            message = f"the sample {name} would not build with this rule: {problem.message}"
            raise refusal(message, None, *problem.notes)

    def _as_if_adopted(
        self, path: str, name: str, near: Graph | None, more: Iterable[Mention] = ()
    ) -> tuple[Trial, Graph]:
        """On a design that does not use the rule's catalog. Raises InputError if it could not."""
        catalog = self._rule.catalog
        earlier = (*more, catalog.entry) if os.path.lexists(catalog.home) else tuple(more)
        before = Built.of(Request(path, RulesWanted(more=earlier)), self._folder.files.fork(), near)
        request = Request(path, RulesWanted(more=(*more, catalog.entry)))
        return self._on_design(name, before, request)._replace(is_supposed=True), before.model.graph

    def _on_design(self, name: str, before: Built, request: Request) -> Trial:
        """`request` is for the design with the rule. It is bound as a change from `before`."""
        graph, was = before.model.graph, before.result
        try:
            graph.work_out()
            after = open_graph(request, self._edit.files.fork(), graph)
            if graph.book.sections == after.book.sections and not moves(graph, after):
                return Trial(name, was_legal=was.is_legal, is_legal=was.is_legal)
            result = as_it_stands(after, with_sheet=True)
            refuse_any(result.failures())
        except InputError as error:
            return Trial(name, refusal=error.problems[0].message)
        trial, labels = trial_of(name, was, result, self._metric), self._aimed_at(after, result)
        aimed = effects_on(labels, was, result, self._metric)
        said = {effect[1:] for effect in aimed}  # a total of one part repeats the part's own figure
        return trial._replace(
            aimed=aimed,
            others=[
                effect
                for effect in trial.others
                if effect.path not in labels and effect[1:] not in said
            ],
            compounded=list(_compounded(self._rule.rule, after, result, self._metric)),
        )

    def _aimed_at(self, graph: Graph, result: Result) -> dict[str, str]:
        """The title of each figure at the rule's own addresses, by its path."""
        compiled = result.compiled
        paths = (
            part.key(member)
            for owner, _, member in (address.partition(".") for address in self._rule.addresses)
            for part in graph.parts
            if owner in part.kind.lineage and part.key(member) in compiled.positions
        )
        return {p: str(compiled.title(p)) for p in paths if compiled.slot(p).role != "check"}


def _compounded(amendment: str, graph: Graph, result: Result, metric: bool) -> Iterator[str]:
    ruleset = graph.book.ruleset
    for compounding in compoundings(graph.book, amendment):
        on = ruleset.on - ruleset.with_dependents(compounding.amendments)
        for part in (each for each in graph.parts if each.kind.name in compounding.kinds):
            path = part.key(compounding.later.name)
            plain, now = Variants(graph).under(ruleset, on).value(path), result.raw(path)
            if isinstance(plain, float) and isinstance(now, float) and plain and plain != now:
                printer = Printer(result.compiled.slot(path), metric)
                yield (
                    f"{result.compiled.title(path)} goes from {printer.shown(plain)} "
                    f"without these rules to {printer.shown(now)}, x{print_number(now / plain, 6)}."
                )
                break
