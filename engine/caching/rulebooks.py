"""The rulebooks that an audit passes through. They depend on no design, so audits share them."""

import pickle

from wainwright.rules.cache import disk
from wainwright.rules.cache.memory import HUGE, memoized
from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.definitions.catalogs import Catalog
from wainwright.rules.definitions.ruleset import Ruleset

_MOST_OPEN = 200
_MOST_KEPT = 600


class Rulebooks:
    """Those of one list of catalogs. What each had to check for itself is kept between runs."""

    def __init__(self, catalogs: tuple[Catalog, ...]) -> None:
        self._key = disk.key_for(__name__, catalogs)
        self._packed: dict[tuple[frozenset[str], ...], bytes] = disk.get(self._key) or {}
        self._open: dict[Ruleset, Rulebook] = {}
        self._counts: dict[Ruleset, int] = {}

    def open(self, ruleset: Ruleset, near: Rulebook) -> Rulebook:
        if near.ruleset.catalogs != ruleset.catalogs:
            near = next(reversed(self._open.values()), near)
        if ruleset in self._open:
            book = self._open.pop(ruleset)
        else:
            book = Rulebook(ruleset, near=near)
            if packed := self._packed.get((ruleset.on, ruleset.kept)):
                book.own_checks = pickle.loads(packed)
            self._counts[ruleset] = len(book.own_checks)
        self._open[ruleset] = book
        if len(self._open) > _MOST_OPEN:
            oldest = next(iter(self._open))
            del self._open[oldest], self._counts[oldest]
        return book

    def save(self) -> None:
        grown = {
            r: book for r, book in self._open.items() if len(book.own_checks) > self._counts[r]
        }
        for ruleset, book in grown.items():
            self._packed[ruleset.on, ruleset.kept] = pickle.dumps(book.own_checks)
            self._counts[ruleset] = len(book.own_checks)
        if grown:
            self._packed = dict(list(self._packed.items())[-_MOST_KEPT:])
            disk.put(self._key, self._packed)


rulebooks_of = memoized(HUGE)(Rulebooks)
