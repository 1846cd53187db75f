"""The shipped catalogs that a design does not use, but could."""

import functools
from dataclasses import replace

from wainwright.engine.loading import shipped_catalogs, typed_rules
from wainwright.rules.definitions import Catalog, Ruleset
from wainwright.rules.selection import select
from wainwright.rules.sources import Files, shipped_catalog_paths


class UnusedCatalogs:
    def __init__(self, ruleset: Ruleset, files: Files) -> None:
        self._ruleset = ruleset
        self._files = files

    @functools.cached_property
    def catalogs(self) -> list[Catalog]:
        """Those that could be loaded with no new base."""
        loaded = {catalog.id for catalog in self._ruleset.catalogs}
        every = {catalog.id: catalog for catalog in shipped_catalogs(self._files)}

        def fits(catalog: Catalog) -> bool:
            return catalog.id in loaded or bool(
                catalog.requires and all(fits(every[mention.name]) for mention in catalog.requires)
            )

        return [catalog for catalog in every.values() if catalog.id not in loaded and fits(catalog)]

    @functools.cached_property
    def ruleset(self) -> Ruleset:
        """The same amendments on, with those of the catalogs on offer known but off."""
        catalogs = self._ruleset.catalogs
        own = [catalog.path for catalog in catalogs]
        offered = [catalog.path for catalog in self.catalogs if not catalog.definitions]
        at = next(
            (n for n, c in enumerate(catalogs) if c.id not in shipped_catalog_paths()), len(own)
        )
        paths = [*own[:at], *offered, *own[at:]]
        return replace(select(typed_rules(paths), self._files), on=self._ruleset.on)
