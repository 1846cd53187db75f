"""Where to find what a design names and its rules lack."""

from collections.abc import Collection
from contextlib import suppress

from wainwright.rules.definitions.catalogs import Catalog
from wainwright.rules.definitions.ruleset import Ruleset
from wainwright.rules.reading.additions import comes_with, names_supplied, switched_off_suppliers
from wainwright.rules.reading.catalogs import read_catalog
from wainwright.rules.sources import shipped
from wainwright.rules.sources.files import Files
from wainwright.rules.sources.names import normalized
from wainwright.rules.sources.problems import InputError


def supplier_hint(name: str, owners: Collection[str], ruleset: Ruleset) -> str:
    """A note on what would give `name` to these kinds or tables, or make it a kind; or nothing."""
    if not (ids := switched_off_suppliers(name, owners, ruleset.catalogs, ruleset.on)):
        others = unloaded_extensions(ruleset)
        ids = switched_off_suppliers(name, owners, others, ())
        ids += [
            c.id for c in others if normalized(name) in names_supplied(c.definitions, (), owners)
        ]
    return comes_with(name, ids) if ids else ""


def unloaded_extensions(ruleset: Ruleset) -> list[Catalog]:
    """The shipped catalogs that are not loaded, but require one that is, or one that it could."""
    loaded = {catalog.id for catalog in ruleset.catalogs}
    others = []
    for name, path in (
        shipped.shipped_catalog_paths().items()
        if loaded & shipped.shipped_catalog_paths().keys()
        else ()
    ):
        with suppress(InputError):
            others += [] if name in loaded else [read_catalog(path, Files()).catalog]
    near = loaded | {c.id for c in others if any(mention.name in loaded for mention in c.requires)}
    return [
        catalog for catalog in others if any(mention.name in near for mention in catalog.requires)
    ]
