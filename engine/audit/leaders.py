"""Across a fleet, the amendments that matter most."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from wainwright.engine.audit.compare import Comparison
from wainwright.engine.results.changes import FigureChange

_LESSER = 1e-6


class LargestMove(NamedTuple):
    """The figure of one design that an amendment moves most."""

    design: str
    moved: FigureChange
    share: float  # of the figure, from 0 to 1


@dataclass
class Leader:
    """One amendment, with what it does across the fleet."""

    name: str
    title: str
    made_illegal: int = 0  # how many designs
    moves: list[LargestMove] = field(default_factory=list)  # one for each design that it changes

    @property
    def weight(self) -> tuple[float, int]:
        """The amendment's rank. Making a design illegal counts as much as doubling a headline."""
        return self.made_illegal + sum(move.share for move in self.moves), len(self.moves)


class Ranking(NamedTuple):
    leaders: list[Leader]  # the weightiest first
    left_out: list[str]  # the designs that cannot be built at one end or the other


def rank_amendments(comparisons: Sequence[Comparison], variant: int) -> Ranking:
    """The amendments on the way from the first ruleset compared to the one numbered `variant`."""
    leaders: dict[str, Leader] = {}
    left_out = []
    for comparison in comparisons:
        if comparison.refusals[0] or comparison.refusals[variant]:
            left_out.append(comparison.name)
            continue
        ledger = comparison.ledgers[variant]
        for account in ledger.accounts if ledger else ():
            if figures := account.figures.values():
                leader = leaders.setdefault(account.name, Leader(account.name, account.title))
                leader.made_illegal += any(map(_is_broken, figures))
                largest = max(figures, key=_share)
                leader.moves.append(LargestMove(comparison.name, largest, _share(largest)))
    return Ranking(
        sorted(leaders.values(), key=lambda leader: leader.weight, reverse=True), left_out
    )


def _is_broken(moved: FigureChange) -> bool:
    return moved.slot.role == "check" and moved.slot.level == "rule" and moved.after is False


def _share(moved: FigureChange) -> float:
    """The change as a share of the figure, at most 1. One that is no headline only breaks a tie."""
    before, after = moved.before, moved.after
    if not (isinstance(before, float) and isinstance(after, float)):
        return 0.0
    share = min(1.0, abs(after - before) / (abs(before) or abs(after) or 1.0))
    return share if moved.slot.headline else share * _LESSER
