"""Another GM's rules, read as if they had been imported, to be compared with the campaign's."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from wainwright.engine.loading import Request, RulesWanted, catalog_id_of
from wainwright.rules.definitions import Catalog, Mention
from wainwright.rules.selection import catalogs_named
from wainwright.rules.sources import (
    Files,
    identity,
    refusal,
)
from wainwright.tools.editing.campaign.campaigns import books_among
from wainwright.tools.editing.campaign.entries import entry_for, pick_in
from wainwright.tools.editing.campaign.folders import Folder, read_design_rules
from wainwright.tools.editing.sharing.destinations import Destination
from wainwright.tools.editing.sharing.parcels import Parcel
from wainwright.tools.editing.sharing.placing import Layout


class Visit(NamedTuple):
    """A parcel's catalogs, under names and ids that are free in the campaign. Nothing is saved."""

    files: Files
    catalogs: Sequence[str]  # those that stand for the other GM's rules
    ids: Collection[str]  # that it has taken
    designs: Sequence[str]  # the campaign's own

    @classmethod
    def of(cls, parcel: Parcel, folder: Folder, other_ids: Collection[str] = ()) -> "Visit":
        """The rules are those that the parcel's designs use, or else all that no other requires."""
        layout = Layout(destination := Destination(folder, parcel, [], other_ids), {})
        files = folder.files.with_drafts(layout.contents())
        catalogs = [placement for placement in layout if placement.id]
        if not catalogs:
            raise refusal(f"there are no rules in {parcel.name} to compare", None)
        designs = (placement.path for placement in layout if placement.item.sort == "design")
        used = {
            catalog.path
            for design in designs
            for catalog in read_design_rules(design, files.fork()).catalogs
        }
        required = {name for placement in catalogs for name in placement.item.targets()}
        in_use = [placement for placement in catalogs if placement.path in used] or catalogs
        topmost = [placement for placement in in_use if placement.item.name not in required]
        paths = [placement.path for placement in topmost or in_use]
        return cls(files, paths, {placement.id for placement in catalogs}, destination.designs)

    def entries_for(self, design: str) -> list[Mention]:
        """An entry for each of the catalogs that is about a book that the design is made under."""
        books = {*books_among(read_design_rules(design, self.files.fork()).catalogs)}
        entries = [*map(entry_for, self.catalogs)]
        fitting = [entry for entry in entries if {*books_among(self._loaded(entry))} <= books]
        return fitting or entries

    def _loaded(self, entry: Mention) -> tuple[Catalog, ...]:
        return catalogs_named([entry], self.files.fork())

    def in_place_of_own(self, design: str) -> Request:
        """A design under its own book and errata, with these rules in place of the GM's."""
        return Request(design, RulesWanted((*self._groundwork(design), *self.entries_for(design))))

    def _groundwork(self, design: str) -> Iterator[Mention]:
        """A design's entries, with each of the GM's house rules replaced by what it requires."""
        rules = read_design_rules(design, self.files.fork())
        has_a_book = any(
            other.is_the_book for entry in self.entries_for(design) for other in self._loaded(entry)
        )
        house_rules = {
            catalog.id: catalog
            for catalog in rules.catalogs
            if not (catalog.location.source.is_shipped or books_among([catalog]))
            and (has_a_book or not catalog.is_the_book)
        }

        def without_house_rules(listed: Sequence[Mention]) -> Iterator[Mention]:
            for entry in listed:
                bare = entry._replace(name=entry.name.lstrip("+- "))
                own = [
                    catalog
                    for catalog in house_rules.values()
                    if identity(catalog.path) == pick_in(bare)[0]
                ]
                if own and own[0].id not in opened:
                    opened.add(own[0].id)
                    yield from without_house_rules(own[0].requires)
                elif not own and catalog_id_of(bare) not in house_rules:
                    yield entry

        opened: set[str] = set()
        return without_house_rules(rules.entries)
