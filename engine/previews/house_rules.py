"""Trying a house rule that is not yet saved on designs and samples."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from wainwright.engine.audit.variants import Variants, node_changes
from wainwright.engine.audit.walks import may_matter
from wainwright.engine.binding.compiling import evaluate_graph
from wainwright.engine.binding.graph import Graph
from wainwright.engine.checkup.samples import samples_of
from wainwright.engine.loading.builds import Built
from wainwright.engine.loading.graphs import open_graph
from wainwright.engine.loading.request import Request, RulesWanted
from wainwright.engine.previews.impacts import CompoundedFigure, Impact, impact_between
from wainwright.engine.results.changes import FigureChange, changes_on
from wainwright.engine.results.result import Result
from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.definitions.catalogs import Amendment
from wainwright.rules.definitions.records import Mention
from wainwright.rules.review.advice import Compounding, find_compoundings
from wainwright.rules.sources.files import Files, is_within
from wainwright.rules.sources.names import find
from wainwright.rules.sources.problems import InputError, Problem, refusal, refuse_any
from wainwright.rules.sources.shipped import sample_paths

_SAMPLES_TRIED = 3


class ProposedRule(NamedTuple):
    amendment: Amendment
    book: Rulebook  # with the rule
    addresses: Sequence[str]  # of the figures that it is aimed at
    catalog: Mention  # the entry by which a ruleset names the rule's catalog
    is_catalog_new: bool  # so there is nothing of it to load without the rule


def compoundings_of(book: Rulebook, amendment: str) -> list[Compounding]:
    """The figures that are changed twice over, where this amendment makes one of the changes."""
    return [
        compounding
        for compounding in find_compoundings(book)
        if amendment in compounding.amendments
    ]


class RulePreview:
    """Works out a proposed rule's impact on one design after another.

    Wherever a method takes `more`, those are the other rules that the house rule is written under.
    """

    def __init__(self, rule: ProposedRule, saved: Files, drafted: Files, metric: bool) -> None:
        """`saved` are the files without the rule, and `drafted` the same files with it."""
        self._rule = rule
        self._saved, self._drafted = saved, drafted
        self._metric = metric

    def on_user(self, path: str, before: Built) -> Impact:
        """The impact on a design that uses the rule's catalog, or will once the rule is saved."""
        return self._impact(before, Request(path))

    def if_adopted(
        self, path: str, near: Graph | None, more: Sequence[Mention] = ()
    ) -> tuple[Impact, Graph]:
        """The impact on a design if it adopted the catalog, and its graph without the rule.

        It is bound as a change from `near`. Raises InputError if it could not adopt the catalog.
        """
        with_catalog = RulesWanted(more=(*more, self._rule.catalog))
        earlier = RulesWanted(more=tuple(more)) if self._rule.is_catalog_new else with_catalog
        before = Built.of(Request(path, earlier), self._saved.fork(), near)
        return self._impact(before, Request(path, with_catalog)), before.model.graph

    def telling_sample(self, more: Sequence[Mention]) -> tuple[str, Impact] | None:
        """The name of the first sample that the rule changes, and the impact on it.

        If the rule compounds with another, a sample that shows this is preferred.
        """
        book = self._rule.book
        is_compounded = bool(compoundings_of(book, self._rule.amendment.id))
        first, graph = None, None
        for name, path in sample_paths().items():
            with suppress(InputError):
                if any(is_within(path, catalog.path) for catalog in book.ruleset.catalogs):
                    impact, graph = self.if_adopted(path, graph, more)
                    if impact.is_visible:
                        if impact.compounded or not is_compounded:
                            return name, impact
                        first = first or (name, impact)
        return first

    def refuse_if_it_cannot_work(
        self, designs: Iterable[Graph | None], more: Sequence[Mention]
    ) -> None:
        """Refuses a rule that reaches none of the GM's `designs`, and fails on the samples."""
        amendment, book = self._rule.amendment, self._rule.book
        owners = [edit.words[0] for edit in amendment.edits]
        owners += [addition.block.name for addition in amendment.adds.additions]
        if not any(find(owner, book.kinds) for owner in owners):
            return
        if any(graph and may_matter(amendment, graph) for graph in designs):
            return
        failures: dict[str, list[Problem]] = {}
        wanted, graph = RulesWanted(more=(*more, self._rule.catalog)), None
        for name, path in samples_of(book.ruleset.catalogs).items():
            with suppress(InputError):
                graph = open_graph(Request(path, wanted), self._drafted.fork(), graph)
                if may_matter(amendment, graph):
                    failures[name] = evaluate_graph(graph).failures()
                    if not failures[name]:
                        return
            if len(failures) == _SAMPLES_TRIED:
                break
        if failures:
            name, [problem, *_] = next(iter(failures.items()))
            message = f"the sample {name} would not build with this rule: {problem.message}"
            raise refusal(message, None, *problem.notes)

    def _impact(self, before: Built, request: Request) -> Impact:
        """Binds `request`, which is for the design with the rule, as a change from `before`."""
        old_graph, old_result = before.model.graph, before.result
        try:
            old_graph.compute_figures()
            graph = open_graph(request, self._drafted.fork(), old_graph)
            if old_graph.book.sections == graph.book.sections and not node_changes(
                old_graph, graph
            ):
                return Impact(was_legal=old_result.is_legal, is_legal=old_result.is_legal)
            result = evaluate_graph(graph, with_sheet=True)
            refuse_any(result.failures())
        except InputError as error:
            return Impact(failure=error.problems[0])
        impact = impact_between(old_result, result, self._metric)
        targets = self._targets(graph, result)
        return impact._replace(
            sheet=impact.sheet.where(lambda path: path not in targets),
            targeted=[*changes_on(targets, old_result, result)],
            compounded=[*self._compounded(graph, result)],
        )

    def _targets(self, graph: Graph, result: Result) -> dict[str, str]:
        """The title of each figure at the rule's own addresses, by its path."""
        compiled = result.compiled
        paths = (
            part.key(member)
            for owner, _, member in (address.partition(".") for address in self._rule.addresses)
            for part in graph.parts
            if owner in part.kind.lineage and part.key(member) in compiled.positions
        )
        return {
            path: str(compiled.title(path)) for path in paths if compiled.slot(path).role != "check"
        }

    def _compounded(self, graph: Graph, result: Result) -> Iterator[CompoundedFigure]:
        """For each of the rule's compoundings, the first figure of the design that shows it."""
        ruleset, compiled = graph.book.ruleset, result.compiled
        for compounding in compoundings_of(graph.book, self._rule.amendment.id):
            others = ruleset.on - ruleset.with_dependents(compounding.amendments)
            for part in (part for part in graph.parts if part.kind.name in compounding.kinds):
                path = part.key(compounding.later.name)
                plain, now = Variants(graph).under(ruleset, others).value(path), result.raw(path)
                if isinstance(plain, float) and isinstance(now, float) and plain and plain != now:
                    change = FigureChange(compiled.slot(path), compiled.title(path), plain, now)
                    yield CompoundedFigure(change, now / plain)
                    break
