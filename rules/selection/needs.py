"""Which amendments each one needs: those it names, and those whose additions it uses."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from wainwright.rules.assembly.shadowed_sets import sets_always_overridden
from wainwright.rules.cache import disk
from wainwright.rules.cache.memory import LARGE, MEDIUM, memoized
from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.checking.whole_book import pending_checks
from wainwright.rules.definitions.catalogs import Amendment, AmendmentEdit, Catalog, Definitions
from wainwright.rules.definitions.records import Mention
from wainwright.rules.definitions.ruleset import Ruleset
from wainwright.rules.reading.additions import added_addresses
from wainwright.rules.sources.problems import InputError


class Dependencies(NamedTuple):
    """How the amendments of some catalogs depend on each other, whichever of them are on."""

    needs: dict[str, frozenset[str]]
    # The amendments whose additions are used by definitions outside any amendment.
    plain_needs: frozenset[str]
    always_overridden: frozenset[AmendmentEdit] = frozenset()


def full_id(mention: Mention, amendment: Amendment) -> str:
    name = mention.name.strip().lower()
    return name if "/" in name else f"{amendment.origin.catalog}/{name}"


def shipped_among(catalogs: tuple[Catalog, ...]) -> tuple[Catalog, ...]:
    return tuple(catalog for catalog in catalogs if catalog.location.source.is_shipped)


@memoized(LARGE)
def with_every_amendment(catalogs: tuple[Catalog, ...]) -> Rulebook:
    """A rulebook with all that any amendment adds, to look names up in. It may not be coherent.

    Which sets are always overridden is decided here, so that no switch changes what a rule means.
    """
    ruleset = Ruleset(catalogs, frozenset(Ruleset(catalogs).amendments))
    book = Rulebook(ruleset, with_removals=False)
    if shadowed := sets_always_overridden(book):
        return Rulebook(replace(ruleset, always_overridden=shadowed), with_removals=False)
    return book


@memoized(MEDIUM)
def dependencies_of(catalogs: tuple[Catalog, ...]) -> Dependencies:
    """The dependencies. The shipped catalogs' are cached; a GM's own are worked out on top."""
    shipped = shipped_among(catalogs)
    of_shipped = _among_the_shipped(shipped) if shipped else Dependencies({}, frozenset())
    own = tuple(catalog for catalog in catalogs if catalog not in shipped)
    if not own:
        return of_shipped
    has_edits = any(amendment.edits for catalog in own for amendment in catalog.amendments)
    shadowed = (
        with_every_amendment(catalogs).ruleset.always_overridden if has_edits else frozenset()
    )
    return _dependencies(catalogs, own, of_shipped)._replace(always_overridden=shadowed)


@disk.cached
def _among_the_shipped(catalogs: tuple[Catalog, ...]) -> Dependencies:
    return _dependencies(catalogs, catalogs, Dependencies({}, frozenset()))


def _dependencies(
    catalogs: tuple[Catalog, ...], wanted: tuple[Catalog, ...], of_shipped: Dependencies
) -> Dependencies:
    amendments = Ruleset(catalogs).amendments
    used: dict[str, set[str]] = {name: set() for name in ("", *Ruleset(wanted).amendments)}
    if any(amendment.adds for amendment in amendments.values()):
        for user, adder in _uses(with_every_amendment(catalogs), wanted):
            used[user] |= {adder} - {"", user}
    needs = {
        name: frozenset(
            {adder for adder in used[name] if not _are_rivals(amendment, amendments[adder])}
            | ({full_id(need, amendment) for need in amendment.needs} & amendments.keys())
        )
        for name, amendment in Ruleset(wanted).amendments.items()
    }
    return Dependencies(of_shipped.needs | needs, of_shipped.plain_needs | used[""])


def _are_rivals(first: Amendment, second: Amendment) -> bool:
    """Whether two amendments exclude each other and add the same names, so each uses its own."""
    pairs = ((first, second), (second, first))
    excluded = any(
        full_id(mention, excluder) == rival.id
        for excluder, rival in pairs
        for mention in excluder.excludes
    )
    return excluded and not set(added_addresses(first)).isdisjoint(added_addresses(second))


def _uses(book: Rulebook, catalogs: tuple[Catalog, ...]) -> Iterator[tuple[str, str]]:
    """Pairs of an amendment of these catalogs ("" for their plain parts), and one it uses."""
    for catalog in catalogs:
        yield from (("", adder) for adder in _owners(book, catalog.definitions))
        for user in catalog.amendments:
            for touch in book.touches[user.id]:
                yield from ((user.id, origin.amendment) for origin in touch.relies_on)
            yield from ((user.id, adder) for adder in _owners(book, user.adds))
    ids, base = {catalog.id for catalog in catalogs}, book.ruleset.catalogs[0].id
    for origin, check in pending_checks(book, written_in=ids):
        if origin.catalog in ids and (origin.amendment or origin.catalog != base):
            with suppress(InputError):
                yield from ((origin.amendment, adder) for adder in check())


def _owners(book: Rulebook, definitions: Definitions) -> list[str]:
    """The amendments that added the kinds and tables that `definitions` extend, hold or add to."""
    added_to = [addition.block for addition in definitions.additions]
    names = [block.name for block in added_to]
    names += [
        mention.name
        for block in (*definitions.kinds, *added_to)
        for mention in (*block.extends, *block.holds)
    ]
    names += [section.rows.name for section in definitions.sections if section.rows]
    owners = (book.kinds.get(name) or book.tables.get(name) for name in names)
    return [owner.origin.amendment for owner in owners if owner]
