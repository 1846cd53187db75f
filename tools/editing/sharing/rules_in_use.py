"""The rules that one GM has in force, each with a rulebook in which it can be read."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress

from wainwright.engine.loading import base_entries, rulebook_showing
from wainwright.rules.checking import Rulebook
from wainwright.rules.definitions import Catalog, Mention, Ruleset
from wainwright.rules.reading import read_catalog
from wainwright.rules.review import checked_rulebook
from wainwright.rules.selection import select
from wainwright.rules.sources import Files, InputError
from wainwright.tools.editing.campaign.folders import read_design_rules
from wainwright.tools.editing.sharing.claims import Rule


def rulebook_of(path: str, bases: Sequence[Mention], files: Files) -> tuple[Catalog, Rulebook]:
    """A catalog and its rulebook. One that names no book is tried on each of `bases`."""
    catalog = read_catalog(path, files.fork()).catalog
    try:
        return catalog, rulebook_showing(catalog, base_entries(catalog), files.fork())
    except InputError:
        for base in () if catalog.requires else bases:
            with suppress(InputError):
                return catalog, rulebook_showing(catalog, [base], files.fork())
        raise


def rules_in_use(
    catalogs: Iterable[str],
    designs: Iterable[str],
    among: Collection[str],
    bases: Sequence[Mention],
    files: Files,
) -> list[Rule]:
    """The rules that some catalogs and designs switch on, of those in the catalogs `among`."""
    rules: dict[tuple[str, str], Rule] = {}

    def unseen(ruleset: Ruleset) -> Iterator[tuple[Catalog, str]]:
        for catalog in (catalog for catalog in ruleset.catalogs if catalog.path in among):
            on = (amendment.id for amendment in catalog.amendments if amendment.id in ruleset.on)
            yield from ((catalog, name) for name in ("", *on) if (catalog.path, name) not in rules)

    def note(book: Rulebook, holder: Catalog | None) -> None:
        for catalog, name in [*unseen(book.ruleset)]:
            amendment = book.ruleset.amendments.get(name)
            own = catalog if catalog.path in roots or not holder else holder
            rules[catalog.path, name] = Rule(catalog, amendment, book, own)

    roots = [*catalogs]
    for path in roots:
        with suppress(InputError):
            catalog, book = rulebook_of(path, bases, files)
            note(book, catalog)
    for design in designs:
        with suppress(InputError):
            ruleset = select(read_design_rules(design, files.fork()).entries, files.fork())
            if any(unseen(ruleset)):
                note(checked_rulebook(ruleset), None)
    return [*rules.values()]
