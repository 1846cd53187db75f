"""From a request to a graph: read the design, choose and check its rules, and bind the two."""

import functools

from wainwright.engine.binding.graph import Graph
from wainwright.engine.caching import store
from wainwright.engine.loading.request import Request, entries_key
from wainwright.rules.checking.rulebook import Rulebook, assemble
from wainwright.rules.checking.whole_book import all_problems
from wainwright.rules.definitions.designs import Design
from wainwright.rules.definitions.records import Mention
from wainwright.rules.definitions.ruleset import Ruleset
from wainwright.rules.reading.designs import read_design
from wainwright.rules.review.conflicts import conflicts
from wainwright.rules.selection.select import select
from wainwright.rules.sources import shipped
from wainwright.rules.sources.files import Files
from wainwright.rules.sources.locations import SHIPPED
from wainwright.rules.sources.problems import Problem, refusal, refuse_any


@functools.lru_cache(maxsize=16)
def _examined(ruleset: Ruleset, notices: tuple[str, ...]) -> tuple[Rulebook, list[Problem]]:
    """`notices` are in the key since they are no part of a ruleset's equality."""
    book = assemble(ruleset)
    return book, all_problems(book)


def checked_rulebook(ruleset: Ruleset) -> Rulebook:
    """Raises InputError with every fault in the rules, whether a design would meet it or not."""
    book, problems = _examined(ruleset, ruleset.notices)
    refuse_any(problems)
    return book


def design_of(request: Request, files: Files) -> Design:
    return read_design(request.path, files).with_inputs(request.inputs).with_pins(request.pins)


def _entries(request: Request, design: Design) -> tuple[Mention, ...]:
    entries = request.rules.entries(design.rules)
    if not entries:
        known = ", ".join(shipped.catalogs())
        fix = f'write rules = ["..."] at the top; the shipped catalogs are {known}'
        raise refusal("this design does not say which rules it uses", design.location, fix)
    return entries


def ruleset_of(request: Request, design: Design, files: Files) -> Ruleset:
    return select(_entries(request, design), files)


def _cached_rulebook(entries: tuple[Mention, ...], files: Files) -> Rulebook:
    """So that editing a design does not mean parsing and checking its rules again."""
    key = entries_key(entries)
    book: Rulebook | None = store.recall(key, files)
    if book is None:
        own = files.fork()
        book = checked_rulebook(select(entries, own))
        if any(path.startswith(SHIPPED) for path in own.contents):  # else it is quick to redo
            store.keep(key, own, book)
        files.absorb(own)
    return book


def open_graph(
    request: Request, files: Files, earlier: Graph | None = None, use_cache: bool = False
) -> Graph:
    design = design_of(request, files)
    entries = _entries(request, design)
    book = (
        _cached_rulebook(entries, files) if use_cache else checked_rulebook(select(entries, files))
    )
    return Graph(design, book, request.questions, earlier)


@functools.lru_cache(maxsize=16)
def warnings_of(book: Rulebook) -> list[Problem]:
    return conflicts(book) + book.readings()
