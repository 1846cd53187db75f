"""A folder as a campaign: its house rules, and which of its designs have adopted them."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from wainwright.engine.loading import (
    RulesWanted,
    open_rulebook,
    rules_having,
    shipped_catalogs,
    typed_rules,
)
from wainwright.rules.checking import Rulebook
from wainwright.rules.definitions import Catalog
from wainwright.rules.reading import read_catalog
from wainwright.rules.selection import catalogs_named
from wainwright.rules.sources import Files, InputError, identity, is_within
from wainwright.tools.editing.campaign.entries import entry_for
from wainwright.tools.editing.campaign.file_names import HOUSE_RULES
from wainwright.tools.editing.campaign.folders import Folder, RulesRead, has_heading, is_sample


def books_among(catalogs: Iterable[Catalog]) -> list[str]:
    """The ids of those that stand on no other."""
    return [catalog.id for catalog in catalogs if catalog.definitions and not catalog.requires]


class Campaign:
    """Its rules are in house-rules.toml; those for a second book, in house-rules-BOOK.toml."""

    def __init__(self, folder: Folder) -> None:
        self.folder = folder

    @classmethod
    def of(cls, path: str) -> "Campaign":
        """For a command: the nearest folder with house rules, as far up as the working one."""
        places = [os.path.dirname(path)]
        while is_within(above := os.path.dirname(places[-1]), os.getcwd()) and above not in places:
            places.append(above)
        return cls(Folder(Files(), next(filter(_has_house_rules, places), places[0])))

    def _is_member(self, design: str) -> bool:
        """Not one beside the folder, nor a catalog's sample, nor one of a campaign further down."""
        top = self.folder.top
        if is_sample(design) or not design.startswith(os.path.join(top, "")):
            return False
        steps = Path(design).relative_to(top).parents[:-1]
        return not any(_has_house_rules(os.path.join(top, step)) for step in steps)

    def own_catalogs(self) -> list[str]:
        """Each a file, or a folder of them."""
        folder = self.folder
        headed = [path for path in folder.catalogs if has_heading(path, folder.files)]
        return list(dict.fromkeys(map(folder.catalog_of, headed)))

    def read(self, catalog: str) -> Catalog:
        return read_catalog(catalog, self.folder.files.fork()).catalog

    def books_of(self, catalog: str) -> list[str]:
        return books_among(catalogs_named([entry_for(catalog)], self.folder.files.fork()))

    def place_for(self, catalogs: Iterable[Catalog]) -> str:
        """Where the house rules for designs under these catalogs are, or would be begun."""
        books = books_among(catalogs)
        places = self._places_for(books)
        free = (each for each in places if not os.path.lexists(each))
        return next(self._fitting(books), None) or next(free, places[0])

    def _places_for(self, books: Iterable[str]) -> list[str]:
        usual = os.path.join(self.folder.top, HOUSE_RULES)
        stems = [usual, *(f"{usual}-{book}" for book in books)]
        return [stem if os.path.isdir(stem) else f"{stem}.toml" for stem in stems]

    def _fitting(self, books: Collection[str]) -> Iterator[str]:
        there = filter(os.path.lexists, self._places_for(books))
        return (each for each in there if set(self.books_of(each)) <= set(books))

    def house_rules(self) -> list[str]:
        """For every book."""
        catalogs = (
            catalogs_named([entry_for(each)], self.folder.files.fork())
            for each in self.own_catalogs()
        )
        return list(dict.fromkeys(filter(None, map(self.rules_for, catalogs))))

    def rules_for(self, catalogs: Iterable[Catalog]) -> str | None:
        place = self.place_for(catalogs)
        return place if os.path.lexists(place) else None

    def all_rules_for(self, catalogs: Sequence[Catalog]) -> list[str]:
        """A design of two books has the house rules of each, and what the GM recorded of each."""
        books = books_among(catalogs)
        own = (catalog.path for catalog in self.own_books())
        return [*(e for e in own if set(self.books_of(e)) <= set(books)), *self._fitting(books)]

    def is_under(self, design: str, books: Iterable[str]) -> bool:
        own = books_among(self.folder.rules_of(design).catalogs)
        return bool(own) and set(books) <= set(own)

    def own_books(self) -> list[Catalog]:
        """What the GM has recorded of their own copies."""
        catalogs = []
        for path in self.own_catalogs():
            with suppress(InputError):
                catalogs.append(self.read(path))
        return [catalog for catalog in catalogs if catalog.is_the_book]

    def own_book_for(self, books: Collection[str]) -> str | None:
        paths = (catalog.path for catalog in self.own_books())
        return next((path for path in paths if set(self.books_of(path)) <= set(books)), None)

    def members(self) -> list[str]:
        return list(filter(self._is_member, self.folder.designs))

    def fleet(self, books: Collection[str]) -> list[str]:
        """The campaign's designs that are made under these books."""
        return [each for each in self.members() if self.is_under(each, books)]

    def holdouts(self, catalog: str, books: Collection[str]) -> list[str]:
        """Those of the fleet that do not use a catalog."""
        rules_of = self.folder.rules_of
        return [each for each in self.fleet(books) if not uses(rules_of(each), catalog)]

    def rules_for_a_blank(self, kind: str) -> RulesWanted:
        """Those that let it take the campaign's designs of another book as parts, if any do."""
        files = self.folder.files.fork()
        usual = open_rulebook(rules_having(kind, RulesWanted(), files), files)
        others = {b for d in self.members() for b in books_among(self.folder.rules_of(d).catalogs)}
        others -= {each.id for each in usual.ruleset.catalogs}
        for catalog in shipped_catalogs(files) if others else ():
            books = books_among(catalogs_named(typed_rules([catalog.id]), files))
            if books[1:] and others.intersection(books):
                joined = open_rulebook(wanted := RulesWanted.of(catalog.id), files)
                if _could_hold_more(usual, joined, kind):
                    return wanted
        return RulesWanted()

    def contents(self) -> list[str]:
        """What there is to check: each catalog, and each design that is no catalog's sample."""
        catalogs = self.own_catalogs()
        loose = [
            each for each in self.folder.catalogs if not any(is_within(each, c) for c in catalogs)
        ]
        designs = [
            design
            for design in self.folder.designs
            if not any(is_within(design, c) for c in catalogs)
        ]
        return [*catalogs, *loose, *designs]


def _could_hold_more(usual: Rulebook, joined: Rulebook, kind: str) -> bool:
    def roots_within(book: Rulebook) -> set[str]:
        slots = book.kinds[kind].slots if kind in book.kinds else frozenset()
        return {name for name in book.hierarchy.descendants(slots) if book.kinds[name].root}

    return bool(roots_within(joined) - roots_within(usual))


def _has_house_rules(folder: str) -> bool:
    return any(os.path.lexists(os.path.join(folder, HOUSE_RULES + end)) for end in (".toml", ""))


def uses(design: RulesRead, catalog: str) -> bool:
    own = (each for each in design.catalogs if not each.location.source.is_shipped)
    return any(identity(each.path) == identity(catalog) for each in own)
