"""The rulebook in which all of one catalog's rules can be seen."""

from collections.abc import Iterable, Sequence

from wainwright.engine.loading.request import typed_rules
from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.definitions.catalogs import Catalog
from wainwright.rules.definitions.records import Mention
from wainwright.rules.review.validation import checked_rulebook
from wainwright.rules.selection.selecting import select
from wainwright.rules.sources import shipped
from wainwright.rules.sources.files import Files


def base_entries(catalog: Catalog) -> list[Mention]:
    """Entries for the shipped catalogs that `catalog` comes after, when no design lists any."""
    return typed_rules(sorted(catalog.overrules & shipped.shipped_catalog_paths().keys()))


def catalog_id_of(entry: Mention) -> str:
    return entry.name.strip().lower().partition("/")[0]


def shipped_among_entries(entries: Iterable[Mention]) -> list[Mention]:
    return [entry for entry in entries if catalog_id_of(entry) in shipped.shipped_catalog_paths()]


def rulebook_showing(catalog: Catalog, entries: Sequence[Mention], files: Files) -> Rulebook:
    """The rulebook of `entries`, the catalog, and the shipped rules that its `only_with` name."""
    awaited = shipped_among_entries(
        mention for amendment in catalog.amendments for mention in amendment.only_with
    )
    return checked_rulebook(select([*entries, *awaited, *typed_rules([catalog.path])], files))
