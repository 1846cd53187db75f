"""Trying a GM's catalog on the samples, to find what only a build would."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from wainwright.engine.binding.compiling import evaluate_graph
from wainwright.engine.binding.graph import Graph
from wainwright.engine.loading.graphs import open_graph
from wainwright.engine.loading.request import Request, RulesWanted
from wainwright.rules.assembly.kinds import Kind
from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.definitions.catalogs import Catalog, Row, Table
from wainwright.rules.definitions.cells import cell_content
from wainwright.rules.definitions.designs import PartPlan
from wainwright.rules.definitions.records import Mention, Setting
from wainwright.rules.reading.designs import read_design
from wainwright.rules.sources.files import SAMPLES, Files, toml_files
from wainwright.rules.sources.names import find
from wainwright.rules.sources.problems import InputError, Problem


def samples_of(catalogs: Iterable[Catalog]) -> dict[str, str]:
    """The paths of the shipped catalogs' samples, by name. A catalog's starter comes first."""
    samples: dict[str, str] = {}
    for catalog in (catalog for catalog in catalogs if catalog.location.source.is_shipped):
        paths = toml_files(os.path.join(catalog.path, SAMPLES))
        named = {os.path.basename(path).removesuffix(".toml"): path for path in paths}
        samples |= sorted(named.items(), key=lambda item: item[0] != catalog.starter)
    return samples


def tried_on_samples(
    catalog: Catalog, book: Rulebook, entries: Sequence[Mention], files: Files
) -> list[Problem]:
    """What cannot be worked out under `entries`, on a sample or with a row that `catalog` adds.

    A sample is built only if it has a sort of part that the catalog reaches, and none before had.
    """
    problems: dict[object, Problem] = {}
    graph, met = None, set[object]()
    untried = {name for name, table in book.tables.items() if _rows_from(catalog, table)}
    for name, path in samples_of(book.ruleset.catalogs).items():
        # A catalog is free to ask more of a design than a sample gives.
        with suppress(InputError):
            parts = [*_parts_in(read_design(path, files.fork()).root, "", book)]
            sorts = {_sort_of(*part) for part in parts if catalog.id in part[0].catalogs}
            chosen = {member.type.table for kind, _ in parts for member in kind.members.values()}
            if sorts <= met and untried.isdisjoint(chosen):
                continue
            graph = open_graph(Request(path, RulesWanted(more=tuple(entries))), files.fork(), graph)
            met |= sorts
            for problem in _failures(graph) or _with_new_rows(graph, catalog, untried):
                notes = (*problem.notes, f"it was tried on the sample {name}")
                problems.setdefault(
                    problem.location, problem._replace(notes=notes, level="failure")
                )
    return [*problems.values()]


def _parts_in(plan: PartPlan, name: str, book: Rulebook) -> Iterator[tuple[Kind, PartPlan]]:
    if kind := book.kinds.get(find(plan.kind.name if plan.kind else name, book.kinds) or ""):
        yield kind, plan
    for group, plans in plan.parts.items():
        for child in plans if isinstance(plans, tuple) else (plans,):
            yield from _parts_in(child, group, book)


def _sort_of(kind: Kind, plan: PartPlan) -> object:
    """A part's kind, and the optional inputs that it gives. Lacking one is the usual failure."""
    members = (kind.members.get(name) for name in plan.inputs if not kind.root)
    return kind.name, frozenset(member.name for member in members if member and member.is_optional)


def _rows_from(catalog: Catalog, table: Table) -> list[Row]:
    """The rows with a dash that `catalog` adds. `missing_rows` finds what other tables lack."""
    own = (row for row in table.rows.values() if row.origin.catalog == catalog.id)
    types = {name: column.type for name, column in table.columns.items()}
    return [
        row
        for row in own
        if any(cell_content(row.cells[name][-1], types[name]) is None for name in types)
    ]


def _failures(graph: Graph) -> list[Problem]:
    return evaluate_graph(graph).uncomputed()


def _with_new_rows(graph: Graph, catalog: Catalog, untried: set[str]) -> Iterator[Problem]:
    """The failures of each `untried` table's new rows, where the design chooses from it."""
    for part in graph.parts:
        for name, member in part.kind.members.items():
            if member.type.table in untried and member.sort == "input":
                untried.remove(member.type.table)
                yield from _in_table(
                    graph, part.key(name), graph.book.tables[member.type.table], catalog
                )


def _in_table(graph: Graph, path: str, table: Table, catalog: Catalog) -> Iterator[Problem]:
    def failures(row: Row) -> list[Problem]:
        design = graph.design.with_inputs([Setting(path, str(row.keys[0]), row.location)])
        try:
            return _failures(Graph(design, graph.book, earlier=graph))
        except InputError:
            return []

    own = _rows_from(catalog, table)
    for row in own:
        # Where some of the book's own choices do not suit this design, neither need a new one.
        others = (other for other in table.rows.values() if other not in own)
        if (problems := failures(row)) and not any(map(failures, others)):
            message = (
                f'a design that chooses "{row.keys[0]}" cannot be worked out: {problems[0].message}'
            )
            yield Problem(message, row.location, on_key=True)
