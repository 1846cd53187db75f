"""Switching amendments on and off, along with what they need and exclude."""

from collections.abc import Iterable, Sequence

from wainwright.rules.cache.memory import MEDIUM, memoized
from wainwright.rules.definitions.catalogs import Catalog
from wainwright.rules.definitions.ruleset import Ruleset, SwitchNotice
from wainwright.rules.selection.needs import full_id


@memoized(MEDIUM)
def _rivals_among(catalogs: tuple[Catalog, ...]) -> dict[str, set[str]]:
    rivals: dict[str, set[str]] = {}
    for name, amendment in Ruleset(catalogs).amendments.items():
        for rival in (full_id(mention, amendment) for mention in amendment.excludes):
            rivals.setdefault(name, set()).add(rival)
            rivals.setdefault(rival, set()).add(name)
    return rivals


class Switchboard:
    """The amendments that are on, kept consistent with their needs and exclusions."""

    def __init__(self, ruleset: Ruleset) -> None:
        self.on = set(ruleset.on)
        self._ruleset = ruleset
        self._side_effects: dict[str, tuple[bool, str, str]] = {}
        self._rivals = _rivals_among(ruleset.catalogs)

    def switch_on(self, name: str) -> None:
        wanted = self._ruleset.with_needs([name])
        for needed in self._ruleset.in_order(wanted - self.on) if len(wanted) > 1 else wanted:
            for rival in sorted((self._rivals.get(needed, set()) & self.on) - wanted):
                self.switch_off([rival])
                self._side_effects[rival] = False, needed, "it cannot be on with {}"
            self.on.add(needed)
            if not self._ruleset.amendments[name].settles:
                self._side_effects[needed] = True, name, "{} needs it"
        self._side_effects.pop(name, None)

    def switch_off(self, names: Iterable[str], announce: bool = True) -> None:
        for name in list(names):
            for dependent in sorted(self._ruleset.with_dependents([name]) & self.on):
                self.on.remove(dependent)
                if announce or dependent.partition("/")[0] != name.partition("/")[0]:
                    self._side_effects[dependent] = False, name, "it needs {}"
            self._side_effects.pop(name, None)

    def notices(self) -> tuple[SwitchNotice, ...]:
        """A notice for each amendment that was switched without being named, saying why."""
        return tuple(
            SwitchNotice(name, on, cause, reason)
            for name, (on, cause, reason) in self._side_effects.items()
            if on == (name in self.on)
        )


def switched(ruleset: Ruleset, steps: Sequence[tuple[bool, list[str]]]) -> Switchboard:
    """Switch each list of amendments on or off, in turn."""

    def run(doomed: frozenset[str]) -> Switchboard:
        board = Switchboard(ruleset)
        for on, names in steps:
            if not on:
                board.switch_off(names, announce=len(names) == 1)
            elif doomed.issuperset(names):
                board.on.update(names)
            else:
                board.switch_on(names[0])
        return board

    # One that is switched off further on should not have switched any others.
    first = run(frozenset())
    off = {name for on, names in steps if not on for name in names} - first.on
    return run(ruleset.with_dependents(off)) if off else first
