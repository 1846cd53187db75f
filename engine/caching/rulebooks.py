"""The rulebooks that an audit passes through. They depend on no design, so audits share them."""

import pickle

from wainwright.rules.cache import disk
from wainwright.rules.cache.memory import HUGE, memoized
from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.definitions.catalogs import Catalog
from wainwright.rules.definitions.ruleset import Ruleset

_MOST_OPEN = 200
_MOST_SAVED = 600


class Rulebooks:
    """The rulebooks of one list of catalogs. The formulas that each checked are cached on disk."""

    def __init__(self, catalogs: tuple[Catalog, ...]) -> None:
        self._key = disk.key_for(__name__, catalogs)
        self._packed: dict[tuple[frozenset[str], ...], bytes] = disk.get(self._key) or {}
        self._open: dict[Ruleset, Rulebook] = {}
        self._saved_counts: dict[Ruleset, int] = {}  # how many of each book's checks are on disk

    def open(self, ruleset: Ruleset, near: Rulebook) -> Rulebook:
        """The rulebook for a ruleset. A new one is made as a difference from `near`."""
        if near.ruleset.catalogs != ruleset.catalogs:
            near = next(reversed(self._open.values()), near)
        if ruleset in self._open:
            book = self._open.pop(ruleset)
        else:
            book = Rulebook(ruleset, near=near)
            if packed := self._packed.get((ruleset.on, ruleset.kept)):
                book.own_checks = pickle.loads(packed)
            self._saved_counts[ruleset] = len(book.own_checks)
        self._open[ruleset] = book
        if len(self._open) > _MOST_OPEN:
            oldest = next(iter(self._open))
            del self._open[oldest], self._saved_counts[oldest]
        return book

    def save(self) -> None:
        """Write to disk the checked formulas of each rulebook that has gained some."""
        grown = {
            ruleset: book
            for ruleset, book in self._open.items()
            if len(book.own_checks) > self._saved_counts[ruleset]
        }
        for ruleset, book in grown.items():
            self._packed[ruleset.on, ruleset.kept] = pickle.dumps(book.own_checks)
            self._saved_counts[ruleset] = len(book.own_checks)
        if grown:
            self._packed = dict(list(self._packed.items())[-_MOST_SAVED:])
            disk.put(self._key, self._packed)


rulebooks_of = memoized(HUGE)(Rulebooks)
