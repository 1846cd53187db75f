"""Whether a ruleset is sound. The shipped catalogs are checked once; all else, as a difference."""

from contextlib import suppress
from dataclasses import replace

from wainwright.rules.cache import disk
from wainwright.rules.cache.memory import LARGE, memoized
from wainwright.rules.checking.rulebook import PackedChecks, Rulebook
from wainwright.rules.checking.whole_book import all_problems, problems_since
from wainwright.rules.definitions.catalogs import Catalog
from wainwright.rules.definitions.ruleset import Ruleset, SwitchNotice
from wainwright.rules.review.conflicts import conflicts
from wainwright.rules.selection.needs import dependencies_of, shipped_among
from wainwright.rules.selection.switching import switched
from wainwright.rules.sources.problems import InputError, Problem, refuse_any
from wainwright.rules.sources.unit_warnings import warnings_for_unit


def checked_rulebook(ruleset: Ruleset) -> Rulebook:
    """The rulebook. Raises InputError with every fault, whether a design would meet it or not."""
    book, problems = _examined(ruleset, ruleset.notices)
    refuse_any(problems)
    return book


@memoized(LARGE)
def _examined(
    ruleset: Ruleset, notices: tuple[SwitchNotice, ...]
) -> tuple[Rulebook, list[Problem]]:
    """The rulebook and its faults. `notices` is in the key, as a ruleset's equality omits it."""
    book, shipped = Rulebook(ruleset), shipped_among(ruleset.catalogs)
    sound = _as_shipped(shipped) if shipped else None
    return book, problems_since(book, sound) if sound else all_problems(book)


@memoized(LARGE)
def _as_shipped(catalogs: tuple[Catalog, ...]) -> Rulebook | None:
    """The shipped catalogs' rulebook, with the usual amendments on; None if it has faults."""
    ruleset = Ruleset(catalogs, needs=dependencies_of(catalogs).needs)
    usual = [
        (True, [name]) for name, amendment in ruleset.amendments.items() if not amendment.optional
    ]
    book = Rulebook(replace(ruleset, on=frozenset(switched(ruleset, usual).on)))
    key = disk.key_for(__name__, catalogs)
    if (checks := disk.get(key)) is not None:
        book.take_packed(checks)
    elif all_problems(book):
        return None
    elif disk.folder():
        disk.put(key, _with_superseded(book))
    return book


def _with_superseded(book: Rulebook) -> dict[str, PackedChecks]:
    """The packed checks, with those of replaced formulas too, since an audit goes back to them."""
    for member in {member for kind in book.kinds.values() for member in kind.members.values()}:
        for number in range(len(member.stages) - 1):
            with suppress(InputError):
                book.check_stage(member, number)
    return book.packed()


@memoized(LARGE)
def warnings_of(book: Rulebook) -> list[Problem]:
    """The warnings for a rulebook that has been checked."""
    problems = [*conflicts(book), *book.unit_warnings]
    for catalog in book.ruleset.catalogs:
        if catalog.location.source.is_shipped:
            continue
        on = (amendment.adds for amendment in catalog.amendments if amendment.id in book.ruleset.on)
        for definitions in (catalog.definitions, *on):
            for entry in (entry for entry in definitions.entries() if "type" in entry.keys):
                problems += warnings_for_unit(entry.keys["type"].unit, entry.location.at("unit"))
    for table in book.tables.values():
        for column in table.columns.values():
            if not column.location.source.is_shipped:
                problems += warnings_for_unit(column.type.unit, column.location)
        for key in () if table.location.source.is_shipped else table.all_keys:
            problems += warnings_for_unit(key.unit, table.location.at("by"))
    return list(dict.fromkeys(problems))
