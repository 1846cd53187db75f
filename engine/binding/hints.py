"""Hints for a design that names something its rules lack: which catalog or amendment has it."""

from collections.abc import Collection
from contextlib import suppress

from wainwright.rules.definitions.catalogs import Amendment, Catalog
from wainwright.rules.definitions.ruleset import Ruleset
from wainwright.rules.reading.additions import comes_with, names_supplied, switched_off_suppliers
from wainwright.rules.reading.catalogs import read_catalog
from wainwright.rules.sources import shipped
from wainwright.rules.sources.files import Files
from wainwright.rules.sources.names import normalized
from wainwright.rules.sources.problems import InputError


def supplier_hint(name: str, owners: Collection[str], ruleset: Ruleset) -> str:
    """A note on what would give `name` to these kinds or tables, or make it a kind; or ""."""
    suppliers: list[Amendment | Catalog] = []
    suppliers += switched_off_suppliers(name, owners, ruleset.catalogs, ruleset.on)
    if not suppliers:
        extensions = unloaded_extensions(ruleset)
        suppliers += switched_off_suppliers(name, owners, extensions, ())
        suppliers += [
            catalog
            for catalog in extensions
            if normalized(name) in names_supplied(catalog.definitions, (), owners)
        ]
    return comes_with(name, suppliers) if suppliers else ""


def unloaded_extensions(ruleset: Ruleset) -> list[Catalog]:
    """The unloaded shipped catalogs that require a loaded one, directly or through one other."""
    loaded = {catalog.id for catalog in ruleset.catalogs}
    paths = shipped.shipped_catalog_paths()
    if loaded.isdisjoint(paths):
        return []
    unloaded = []
    for name, path in paths.items():
        if name not in loaded:
            with suppress(InputError):
                unloaded.append(read_catalog(path, Files()).catalog)
    bases = loaded | {catalog.id for catalog in unloaded if _requires_any(catalog, loaded)}
    return [catalog for catalog in unloaded if _requires_any(catalog, bases)]


def _requires_any(catalog: Catalog, ids: Collection[str]) -> bool:
    return any(mention.name in ids for mention in catalog.requires)
