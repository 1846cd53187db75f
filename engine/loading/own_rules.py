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
    """The shipped catalogs that it comes after, for want of any design to say."""
    return typed_rules(sorted(catalog.overrules & shipped.shipped_catalog_paths().keys()))


def catalog_id_of(entry: Mention) -> str:
    return entry.name.strip().lower().partition("/")[0]


def shipped_among_entries(entries: Iterable[Mention]) -> list[Mention]:
    return [entry for entry in entries if catalog_id_of(entry) in shipped.shipped_catalog_paths()]


def rulebook_showing(catalog: Catalog, entries: Sequence[Mention], files: Files) -> Rulebook:
    """`entries`, the catalog, and whatever shipped rules any of its own are only with."""
    awaited = shipped_among_entries(
        mention for amendment in catalog.amendments for mention in amendment.only_with
    )
    return checked_rulebook(select([*entries, *awaited, *typed_rules([catalog.path])], files))
