"""Whether a bundle of an earlier graph still holds after a change."""

from wainwright.engine.binding.bundles import Bundle
from wainwright.engine.binding.declarations import Declaration
from wainwright.rules.assembly.members import Member
from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.checking.terms import PAST
from wainwright.rules.sources.problems import InputError


class Change:
    """The names in the rules, and the facts about parts, that are not as they were."""

    def __init__(self, changed: set[object], earlier_book: Rulebook, book: Rulebook) -> None:
        self.changed = changed
        self._books = earlier_book, book
        # Code has the values of cells written into it, so checking again would not show these.
        self._in_cells = changed.intersection([*earlier_book.tables, *book.tables, PAST])
        self._checks_alike: dict[Member, bool] = {}

    def spares(self, bundle: Bundle, member: Member | None = None) -> bool:
        """Whether `bundle` still holds. `member` is what it was bound for, if anything.

        Many kinds share a name such as "weight". If one of them changes it, the others' formulas
        are checked again, but mostly come out as they were. Their code is then kept.
        """
        if not self.changed.isdisjoint(bundle.uses):
            return False
        if self.changed.isdisjoint(bundle.names):
            return True
        return bool(member and self._in_cells.isdisjoint(bundle.names) and self._is_alike(member))

    def _is_alike(self, member: Member) -> bool:
        if member not in self._checks_alike:
            try:
                old, new = (b.memoized(Declaration, member).checked_formulas for b in self._books)
                self._checks_alike[member] = old == new
            except InputError:
                self._checks_alike[member] = False
        return self._checks_alike[member]
