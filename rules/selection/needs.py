"""Which amendments each one needs: those it names, and those whose additions it uses."""

import functools
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from wainwright.rules.assembly.reach import sets_always_overridden
from wainwright.rules.checking.rulebook import Rulebook, assemble
from wainwright.rules.checking.whole_book import pending_checks
from wainwright.rules.definitions.catalogs import Amendment, Catalog, Definitions, Edit
from wainwright.rules.definitions.records import Mention
from wainwright.rules.definitions.ruleset import Ruleset
from wainwright.rules.reading.additions import added_addresses
from wainwright.rules.sources.problems import InputError


def full_id(mention: Mention, amendment: Amendment) -> str:
    name = mention.name.strip().lower()
    return name if "/" in name else f"{amendment.origin.catalog}/{name}"


@functools.lru_cache(maxsize=16)
def with_every_amendment(catalogs: tuple[Catalog, ...]) -> Rulebook:
    """A rulebook with all that any amendment adds, to look names up in. It may not be coherent."""
    amendments = Ruleset(catalogs).amendments
    book = assemble(Ruleset(catalogs, frozenset(amendments)), with_removals=False)
    if unheard := sets_always_overridden(book):
        return assemble(replace(book.ruleset, always_overridden=unheard), with_removals=False)
    return book


def always_overridden(catalogs: tuple[Catalog, ...]) -> frozenset[Edit]:
    """Decided with every amendment on, so that switching one never changes what another means."""
    has_edits = any(each.edits for catalog in catalogs for each in catalog.amendments)
    return with_every_amendment(catalogs).ruleset.always_overridden if has_edits else frozenset()


@functools.lru_cache(maxsize=16)
def find_needs(catalogs: tuple[Catalog, ...]) -> dict[str, frozenset[str]]:
    amendments = Ruleset(catalogs).amendments
    used: dict[str, set[str]] = {name: set() for name in amendments}
    if any(amendment.adds for amendment in amendments.values()):
        for user, adder in _uses(with_every_amendment(catalogs)):
            if user and adder and user != adder:
                used[user].add(adder)
    return {
        name: frozenset(
            {adder for adder in used[name] if not _are_rivals(amendment, amendments[adder])}
            | ({full_id(need, amendment) for need in amendment.needs} & amendments.keys())
        )
        for name, amendment in amendments.items()
    }


@functools.lru_cache(maxsize=16)
def plain_needs(catalogs: tuple[Catalog, ...]) -> frozenset[str]:
    """The amendments whose additions are used by definitions outside any amendment."""
    if not any(catalog.definitions for catalog in catalogs[1:]):
        return frozenset()
    book = with_every_amendment(catalogs)
    found = {adder for catalog in catalogs for adder in _owners(book, catalog.definitions)}
    for origin, check in pending_checks(book):
        if not origin.amendment and origin.catalog != catalogs[0].id:
            with suppress(InputError):
                found |= check()
    return frozenset(found - {""})


def _are_rivals(one: Amendment, other: Amendment) -> bool:
    """Alternatives may add the same names, and then each uses its own."""
    pairs = ((one, other), (other, one))
    excluded = any(full_id(mention, a) == b.id for a, b in pairs for mention in a.excludes)
    return excluded and not set(added_addresses(one)).isdisjoint(added_addresses(other))


def _uses(book: Rulebook) -> Iterator[tuple[str, str]]:
    """Pairs of an amendment, and one that added something which it uses."""
    for user, touches in book.touches.items():
        yield from ((user, origin.amendment) for touch in touches for origin in touch.relies_on)
    for user, amendment in book.ruleset.amendments.items():
        yield from ((user, adder) for adder in _owners(book, amendment.adds))
    for origin, check in pending_checks(book):
        if origin.amendment:
            with suppress(InputError):
                yield from ((origin.amendment, adder) for adder in check())


def _owners(book: Rulebook, definitions: Definitions) -> list[str]:
    """What added the kinds and tables that these definitions extend, hold or add to."""
    added_to = [addition.block for addition in definitions.additions]
    names = [block.name for block in added_to]
    names += [
        m.name for block in (*definitions.kinds, *added_to) for m in (*block.extends, *block.holds)
    ]
    names += [section.rows.name for section in definitions.sections if section.rows]
    owners = (book.kinds.get(name) or book.tables.get(name) for name in names)
    return [owner.origin.amendment for owner in owners if owner]
