"""Which rulings matter to a design: each alternative is switched on, and what moves is kept."""

import functools
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from wainwright.engine.audit.switches import switched
from wainwright.engine.audit.variants import node_changes, rebound
from wainwright.engine.audit.walks import may_show
from wainwright.engine.binding.graph import Graph
from wainwright.engine.caching.rulebooks import rulebooks_of
from wainwright.engine.results.changes import FigureChange, changes_between, differ
from wainwright.engine.results.result import Result
from wainwright.rules.definitions.catalogs import Amendment, Ruling
from wainwright.rules.definitions.gaps import ABSENT
from wainwright.rules.definitions.ruleset import Ruleset
from wainwright.rules.selection.switching import Switchboard
from wainwright.rules.sources.problems import InputError


class Doubt(NamedTuple):
    """A ruling, and what its alternative would do to a design."""

    id: str  # of the alternative
    ruling: Ruling
    shifts: list[FigureChange]
    refusal: str = ""  # why the design would not build under the alternative

    @property
    def weight(self) -> tuple[float, float]:
        """The alternative's largest effect on a headline or a rule, and then on anything."""
        main = (shift for shift in self.shifts if shift.slot.headline or shift.slot.level == "rule")
        sizes = ([shift.size for shift in listed] for listed in (main, self.shifts))
        first, second = (max(size, default=0.0) for size in sizes)
        return (1.0, 1.0) if self.refusal else (first, second)


def open_alternatives(ruleset: Ruleset) -> Iterator[tuple[Amendment, Ruling]]:
    """The alternatives to the rulings that are in force, and that the GM has not settled."""
    for amendment in ruleset.amendments.values():
        if (ruling := amendment.instead_of) and amendment.id not in ruleset.on:
            within = ruling.origin.amendment
            if (not within or within in ruleset.on) and amendment.id not in ruleset.settled:
                yield amendment, ruling


class Rulings:
    """Finds the rulings that matter to one design's sheet, or to one figure."""

    def __init__(self, graph: Graph, result: Result) -> None:
        self._graph, self._result = graph, result
        self._untried = self._trials()
        self._doubts: list[Doubt] = []

    def _trials(self) -> Iterator[tuple[str, Ruling, Ruleset]]:
        ruleset = self._graph.book.ruleset
        for alternative, ruling in open_alternatives(ruleset):
            (board := Switchboard(ruleset)).switch_on(alternative.id)
            flipped = (ruleset.amendments[name] for name in board.on ^ ruleset.on)
            if any(may_show(amendment, self._graph) for amendment in flipped):
                yield alternative.id, ruling, replace(ruleset, on=frozenset(board.on), notices=())

    def try_next(self) -> bool:
        """Tries one more alternative on the sheet; False if none is left."""
        if not (trial := next(self._untried, None)):
            return False
        name, ruling, ruleset = trial
        try:
            after = switched(self._graph, ruleset)
        except InputError as error:
            self._doubts.append(Doubt(name, ruling, [], error.problems[0].message))
        else:
            if shifts := after and changes_between(self._result, after):
                self._doubts.append(Doubt(name, ruling, shifts))
        return True

    @functools.cached_property
    def of_the_sheet(self) -> list[Doubt]:
        """The rulings whose alternative would change the sheet, largest effect first."""
        while self.try_next():
            pass
        rulebooks_of(self._graph.book.ruleset.catalogs).save()
        return sorted(self._doubts, key=lambda doubt: doubt.weight, reverse=True)

    @functools.cached_property
    def _afters(self) -> list[tuple[str, Ruling, dict[str, Any]]]:
        """For each alternative that builds: its id, its ruling, and the values that it moves."""
        outcomes = []
        for name, ruling, ruleset in self._trials():
            try:
                moved = node_changes(self._graph, rebound(self._graph, ruleset, lenient=False))
            except InputError:
                continue
            outcomes.append((name, ruling, {key: change.after for key, change in moved.items()}))
        return outcomes

    def of(self, path: str) -> list[Doubt]:
        """The rulings whose alternative would move this one figure, largest effect first."""
        compiled, before = self._result.compiled, self._result.comparable(path)
        shift = FigureChange(compiled.slot(path), compiled.title(path), before, ABSENT)
        doubts = [
            Doubt(name, ruling, [shift._replace(after=afters[path])])
            for name, ruling, afters in self._afters
            if path in afters and differ(before, afters[path])
        ]
        return sorted(doubts, key=lambda doubt: doubt.weight, reverse=True)
