"""The rules and table cells that a sheet really rests on, and how sure each of them is."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from wainwright.engine.audit.history import Version
from wainwright.engine.audit.trace import Tracer
from wainwright.engine.audit.why import Why
from wainwright.engine.binding.graph import Graph
from wainwright.engine.results.on_sheet import sheet_figures
from wainwright.engine.results.result import Result
from wainwright.rules.browsing.titles import address_title
from wainwright.rules.checking import terms
from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.definitions.gaps import ABSENT


class UnsureRule(NamedTuple):
    """A rule or cell that a sheet rests on, and that the catalogs are not sure of."""

    title: str
    version: Version
    headlines: int  # how many headlines rest on it
    alternative: str  # the id of its ruling's alternative, if that can be switched on


def unsure_rules(graph: Graph, result: Result) -> list[UnsureRule]:
    """The sheet's rules and cells that are doubtful or from one source; the most used first."""
    why, book = Why(Tracer(graph, result)), graph.book
    stated = {
        (ruling.origin.ruling, ruling.origin.alternative): amendment.id
        for amendment in book.ruleset.amendments.values()
        if (ruling := amendment.instead_of)
    }
    chosen = {name for name, amendment in book.ruleset.amendments.items() if amendment.instead_of}
    under = [set(_versions_behind(why, result, [path])) for path in result.headlines()]
    rules = (
        UnsureRule(
            address_title(book, version.address),
            version,
            sum(version in versions for versions in under),
            stated.get((version.origin.ruling, version.origin.alternative), ""),
        )
        for version in _versions_behind(why, result, [*sheet_figures([result])])
        if version.origin.amendment not in chosen
        if version.origin.confidence == "doubtful"
        or (version.origin.confidence == "single source" and _is_a_figure(book, version))
    )
    return sorted(rules, key=lambda rule: -rule.headlines)


def _versions_behind(why: Why, result: Result, paths: list[str]) -> list[Version]:
    """The rules and cells behind `paths`, but for any that come to nothing or to a factor of 1."""

    def is_nothing(key: str) -> bool:
        return result.raw(key) is ABSENT or result.raw(key) in (0, "")

    def is_a_bare_one(key: str) -> bool:
        return result.raw(key) == 1 and not result.unit(key).dimension

    versions = (
        version
        for key in why.contributors([*itertools.filterfalse(is_nothing, paths)], is_nothing)
        for version in why.versions_at(key)
        if not (version.formula and is_a_bare_one(key))
    )
    return list(dict.fromkeys(versions))


def unstated_doubts(graph: Graph, result: Result) -> Iterator[UnsureRule]:
    """One rule for each unsettled ruling that has no alternative to switch on."""
    seen = set[str]()
    for rule in unsure_rules(graph, result):
        origin, address = rule.version.origin, rule.version.address
        is_open = not (rule.alternative or address in graph.book.ruleset.settled)
        if origin.confidence == "doubtful" and is_open and (origin.ruling or address) not in seen:
            seen.add(origin.ruling or address)
            yield rule


def _is_a_figure(book: Rulebook, version: Version) -> bool:
    """Whether a rule has a number to look up in the book, and not just the program's own sums."""
    owner, _, name = version.address.partition(".")
    if owner not in book.kinds:
        return True
    member = book.kinds[owner].members.get(name)
    stages = enumerate(member.stages) if member else ()
    numbers = [i for i, stage in stages if stage.formula and stage.formula == version.formula]
    checked = book.check_stage(member, numbers[0]) if member and numbers else None
    within = [*terms.within(checked.term)] if checked else []
    constants = (term.value for term in within if isinstance(term, terms.Constant))
    has_a_number = any(type(constant) is float and constant not in (0, 1) for constant in constants)
    return has_a_number and not any(isinstance(term, terms.Earliest) for term in within)
