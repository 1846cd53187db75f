"""Values that are only multiples of each other. Their loop would settle, silently, at zero."""

from collections.abc import Callable, Iterator

from wainwright.rules.assembly.kinds import Kind
from wainwright.rules.assembly.members import Member
from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.checking.terms import Arithmetic, Choose, Earlier, PartRef, Read, Term
from wainwright.rules.sources.problems import Problem
from wainwright.rules.sources.words import joined

_LONGEST_WAY = 30


def multiples_by_way_of_others(book: Rulebook, kind: Kind) -> Iterator[Problem]:
    """The first such loop through a member that a GM has changed. The formulas must be sound."""
    for member in kind.members.values():
        formulas = (stage.formula for stage in reversed(member.stages) if stage.formula)
        own = next(
            (formula for formula in formulas if not formula.location.source.is_shipped), None
        )
        if own and member.type.sort == "number":
            search = _Search(book, kind, member.name)
            if search.vanishes(member, len(member.stages) - 1, 0):
                others = joined([f'"{name}"' for name in search.way])
                way = f", by way of {others}" if others else ""
                message = f'"{member.name}" is only a multiple of itself{way}, so it would be 0'
                fix = (
                    'for what it was before this rule, write "previous"'
                    if member.stages[1:]
                    else ""
                )
                yield Problem(message, own.location, (fix,))
                return


def _is_zero(term: Term, is_leaf_zero: Callable[[Read | Earlier], bool]) -> bool:
    """Whether a term must be 0, given which of the part's own members and earlier stages are."""
    match term:
        case Read(part=None | PartRef(way="self")) | Earlier():
            return is_leaf_zero(term)
        case Arithmetic() if term.operators[0] in "*/":
            pairs = zip(term.operators, term.operands, strict=True)
            return any(_is_zero(operand, is_leaf_zero) for sign, operand in pairs if sign == "*")
        case Arithmetic():
            return all(_is_zero(operand, is_leaf_zero) for operand in term.operands)
        case Choose():
            results = (*(result for _, result in term.cases), term.otherwise)
            return all(_is_zero(result, is_leaf_zero) for result in results)
    return False


class _Search:
    """A search for the members that must be 0 if the starting member is."""

    def __init__(self, book: Rulebook, kind: Kind, start: str) -> None:
        self._book, self._kind = book, kind
        self._vanishing = {start: True}

    @property
    def way(self) -> list[str]:
        """The other members that the loop goes through."""
        return [name for name, vanishes in self._vanishing.items() if vanishes][1:]

    def vanishes(self, member: Member, stage: int, depth: int) -> bool:
        """Whether this stage of `member` must be 0 if the starting member is."""
        is_given = stage == member.input_stage
        checked = None if is_given else self._book.check_stage(member, stage)

        def is_zero_here(leaf: Read | Earlier) -> bool:
            if isinstance(leaf, Read):
                return self._read(leaf.name, depth + 1)
            return self.vanishes(member, member.earlier_stage(leaf.word, stage), depth + 1)

        if checked is None or depth >= _LONGEST_WAY:
            return False
        # Most formulas would not be 0 whatever they read, and then nothing need be followed.
        return _is_zero(checked.term, lambda _: True) and _is_zero(checked.term, is_zero_here)

    def _read(self, name: str, depth: int) -> bool:
        if name not in self._vanishing:
            self._vanishing[name] = False
            if member := self._kind.members.get(name):
                self._vanishing[name] = self.vanishes(member, len(member.stages) - 1, depth)
        return self._vanishing[name]
