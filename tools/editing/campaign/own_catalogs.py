"""One of a GM's catalogs, which is a file or a folder of them, and may not be begun yet."""

import os

from wainwright.rules.definitions import Amendment, Mention
from wainwright.rules.reading import read_catalog
from wainwright.rules.sources import refusal
from wainwright.tools.editing.campaign.entries import entry_for
from wainwright.tools.editing.campaign.folders import Folder, has_heading
from wainwright.tools.editing.writer.saving import refuse_shipped


class OwnCatalog:
    """A catalog of the GM's that is to be written in. Its `id` is empty until it is begun."""

    def __init__(self, path: str, folder: Folder) -> None:
        """`path` is the catalog's file in which to write."""
        refuse_shipped(path)
        folder.files.permit(path)
        self.path = path
        self.home = self.heading = folder.catalog_of(path)  # `heading` has the [catalog]
        self.id = ""
        self.rule_names: set[str] = set()
        if self.home == path and os.path.lexists(path) and not has_heading(path, folder.files):
            raise refusal(f"{folder.name(path)} is not a catalog: it has no [catalog]", None)
        if os.path.lexists(self.home):
            catalog = read_catalog(self.home, folder.files).catalog
            self.heading, self.id = catalog.location.source.path, catalog.id
            self.rule_names = {amendment.id.partition("/")[2] for amendment in catalog.amendments}

    @property
    def entry(self) -> Mention:
        """The entry by which a ruleset names it."""
        return entry_for(self.home)

    def holds(self, amendment: Amendment) -> bool:
        return amendment.origin.catalog == self.id
