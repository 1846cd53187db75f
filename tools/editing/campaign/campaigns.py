"""A folder as a campaign: its house rules, and which of its designs have adopted them."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from wainwright.engine.loading import (
    RulesWanted,
    open_rulebook,
    rules_with_address,
    shipped_catalogs,
    typed_rules,
)
from wainwright.rules.checking import Rulebook
from wainwright.rules.definitions import Catalog
from wainwright.rules.reading import read_catalog
from wainwright.rules.selection import catalogs_named
from wainwright.rules.sources import (
    Files,
    InputError,
    identity,
    is_within,
)
from wainwright.tools.editing.campaign.entries import entry_for, pick_in
from wainwright.tools.editing.campaign.file_names import HOUSE_RULES
from wainwright.tools.editing.campaign.folders import DesignRules, Folder, has_heading, is_sample


def books_among(catalogs: Iterable[Catalog]) -> list[str]:
    """The ids of the books: the catalogs that have definitions and require no other."""
    return [catalog.id for catalog in catalogs if catalog.definitions and not catalog.requires]


class Campaign:
    """A folder whose designs share house rules.

    The rules are in house-rules.toml; those for a second book, in house-rules-BOOK.toml.
    """

    def __init__(self, folder: Folder) -> None:
        self.folder = folder

    @classmethod
    def of(cls, path: str) -> "Campaign":
        """The campaign of a file that a command names.

        It is the nearest folder with house rules, as far up as the working one.
        """
        places = [os.path.dirname(path)]
        while is_within(above := os.path.dirname(places[-1]), os.getcwd()) and above not in places:
            places.append(above)
        return cls(Folder(Files(), next(filter(_has_house_rules, places), places[0])))

    def is_member(self, design: str) -> bool:
        """Whether a file is in the folder, and is no catalog's sample or inner campaign's own."""
        top = self.folder.top
        if is_sample(design) or not design.startswith(os.path.join(top, "")):
            return False
        steps = Path(design).relative_to(top).parents[:-1]
        return not any(_has_house_rules(os.path.join(top, step)) for step in steps)

    def own_catalogs(self) -> list[str]:
        """The paths of the GM's catalogs. Each is a file, or a folder of files."""
        folder = self.folder
        headed = [path for path in folder.catalogs if has_heading(path, folder.files)]
        return list(dict.fromkeys(map(folder.catalog_of, headed)))

    def read(self, catalog: str) -> Catalog:
        return read_catalog(catalog, self.folder.files.fork()).catalog

    def books_of(self, catalog: str) -> list[str]:
        """The ids of the books that the catalog at a path stands on."""
        return books_among(catalogs_named([entry_for(catalog)], self.folder.files.fork()))

    def place_for(self, catalogs: Iterable[Catalog]) -> str:
        """Where the house rules for designs under these catalogs are, or would be begun."""
        books = books_among(catalogs)
        places = self._places_for(books)
        free = (place for place in places if not os.path.lexists(place))
        return next(self._house_rules_within(books), None) or next(free, places[0])

    def _places_for(self, books: Iterable[str]) -> list[str]:
        usual = os.path.join(self.folder.top, HOUSE_RULES)
        stems = [usual, *(f"{usual}-{book}" for book in books)]
        return [stem if os.path.isdir(stem) else f"{stem}.toml" for stem in stems]

    def _house_rules_within(self, books: Collection[str]) -> Iterator[str]:
        """The existing house rules that stand on no other books than these."""
        existing = filter(os.path.lexists, self._places_for(books))
        return (place for place in existing if set(self.books_of(place)) <= set(books))

    def house_rules(self) -> list[str]:
        """The paths of the campaign's house rules, for every book."""
        catalogs = (
            catalogs_named([entry_for(path)], self.folder.files.fork())
            for path in self.own_catalogs()
        )
        return list(dict.fromkeys(filter(None, map(self.rules_for, catalogs))))

    def rules_for(self, catalogs: Iterable[Catalog]) -> str | None:
        """The path of the house rules for designs under these catalogs, if they exist."""
        place = self.place_for(catalogs)
        return place if os.path.lexists(place) else None

    def all_rules_for(self, catalogs: Sequence[Catalog]) -> list[str]:
        """The paths of the GM's own-book records and house rules, for each book in `catalogs`."""
        books = books_among(catalogs)
        records = (catalog.path for catalog in self.own_books())
        return [
            *(path for path in records if set(self.books_of(path)) <= set(books)),
            *self._house_rules_within(books),
        ]

    def is_made_under(self, design: str, books: Iterable[str]) -> bool:
        """Whether a design is made under all of these books."""
        design_books = books_among(self.folder.rules_of(design).catalogs)
        return bool(design_books) and set(books) <= set(design_books)

    def own_books(self) -> list[Catalog]:
        """The catalogs in which the GM has recorded what their own copies of the books say."""
        catalogs = []
        for path in self.own_catalogs():
            with suppress(InputError):
                catalogs.append(self.read(path))
        return [
            catalog for catalog in catalogs if catalog.is_the_book and not catalog.imported_from
        ]

    def own_book_for(self, books: Collection[str]) -> str | None:
        paths = (catalog.path for catalog in self.own_books())
        return next((path for path in paths if set(self.books_of(path)) <= set(books)), None)

    def members(self) -> list[str]:
        return list(filter(self.is_member, self.folder.designs))

    def fleet(self, books: Collection[str]) -> list[str]:
        """The campaign's designs that are made under these books."""
        return [design for design in self.members() if self.is_made_under(design, books)]

    def holdouts(self, catalog: str, books: Collection[str]) -> list[str]:
        """The designs of the fleet that do not use a catalog."""
        rules_of = self.folder.rules_of
        fleet = self.fleet(books)
        return [design for design in fleet if not has_adopted(rules_of(design), catalog)]

    def rules_for_a_blank(self, kind: str, wanted: RulesWanted) -> RulesWanted:
        """`wanted`, or the rules that let a new design take another book's designs as parts."""
        files = self.folder.files.fork()
        usual = open_rulebook(rules_with_address(kind, wanted, files), files)
        others = {
            book
            for design in self.members()
            for book in books_among(self.folder.rules_of(design).catalogs)
        }
        others -= {catalog.id for catalog in usual.ruleset.catalogs}
        for catalog in shipped_catalogs(files) if others else ():
            books = books_among(catalogs_named(typed_rules([catalog.id]), files))
            if books[1:] and others.intersection(books):
                joined = open_rulebook(joining := RulesWanted.of(catalog.id), files)
                if _could_hold_more(usual, joined, kind):
                    return joining
        return wanted

    def contents(self) -> list[str]:
        """What there is to check: each catalog, and each design that is no catalog's sample."""
        catalogs = self.own_catalogs()
        loose = [
            path
            for path in self.folder.catalogs
            if not any(is_within(path, catalog) for catalog in catalogs)
        ]
        designs = [
            design
            for design in self.folder.designs
            if not any(is_within(design, catalog) for catalog in catalogs)
        ]
        return [*catalogs, *loose, *designs]


def _could_hold_more(usual: Rulebook, joined: Rulebook, kind: str) -> bool:
    """Whether `kind` can hold more kinds of whole design under `joined` than under `usual`."""

    def roots_within(book: Rulebook) -> set[str]:
        slots = book.kinds[kind].slots if kind in book.kinds else frozenset()
        return {name for name in book.hierarchy.descendants(slots) if book.kinds[name].root}

    return bool(roots_within(joined) - roots_within(usual))


def _has_house_rules(folder: str) -> bool:
    return any(os.path.lexists(os.path.join(folder, HOUSE_RULES + end)) for end in (".toml", ""))


def uses(design: DesignRules, catalog: str) -> bool:
    """Whether a design's rules include the GM's catalog at this path."""
    own = (used for used in design.catalogs if not used.location.source.is_shipped)
    return any(identity(used.path) == identity(catalog) for used in own)


def has_adopted(design: DesignRules, catalog: str) -> bool:
    """Whether a design `uses` a catalog, and not just for rules that another picks from it."""
    own = (used for used in design.catalogs if not used.location.source.is_shipped)
    required, key = [pick_in(entry) for used in own for entry in used.requires], identity(catalog)
    if any(path == key and rule is not None for path, rule in required):
        return (key, None) in (*required, *map(pick_in, design.entries))
    return uses(design, catalog)
