"""Across a fleet, the amendments that matter most."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from wainwright.engine.audit import Account, Comparison, Moved
from wainwright.rules.sources import joined
from wainwright.tools.formats.figures import Printer

HEADINGS = ["Amendment", "Designs", "Made illegal", "At its largest"]
_MOST_LISTED = 10
_LESSER = 1e-6


@dataclass
class Leader:
    name: str
    title: str
    designs: int = 0
    illegal: int = 0
    shares: list[tuple[float, str]] = field(default_factory=list)  # each design's largest

    @property
    def weight(self) -> tuple[float, int]:
        """Making a design illegal counts for as much as doubling one of its headline figures."""
        return self.illegal + sum(share for share, _ in self.shares), self.designs


class Leaders(NamedTuple):
    start: str
    variant: str
    leaders: list[Leader]
    left_out: list[str]  # the designs that cannot be built at one end or the other

    @property
    def heading(self) -> str:
        return f"What matters most, from {self.start} to {self.variant}"

    @property
    def headings(self) -> list[str]:
        return HEADINGS

    @property
    def rows(self) -> list[list[str]]:
        return [
            [leader.title, str(leader.designs), str(leader.illegal or ""), max(leader.shares)[1]]
            for leader in self.leaders[:_MOST_LISTED]
        ]

    @property
    def rest(self) -> list[str]:
        count = len(self.leaders[_MOST_LISTED:])
        unbuilt = f"This leaves out {joined(self.left_out)}, which cannot be built under both."
        return ([f"Another {count} matter less."] if count else []) + (
            [unbuilt] if self.left_out else []
        )


def ranked(
    comparisons: Sequence[Comparison], number: int, variants: Sequence[str], metric: bool
) -> Leaders:
    leaders: dict[str, Leader] = {}
    left_out = [each for each in comparisons if each.refusals[0] or each.refusals[number]]
    for comparison in (
        each for each in comparisons if not (each.refusals[0] or each.refusals[number])
    ):
        ledger = comparison.ledgers[number]
        for account in (each for each in (ledger.accounts if ledger else ()) if each.figures):
            leader = leaders.setdefault(account.name, Leader(account.name, account.title))
            leader.designs += 1
            leader.illegal += any(map(_is_broken, account.figures.values()))
            leader.shares.append(_largest(account, comparison.name, metric))
    ordered = sorted(leaders.values(), key=lambda each: each.weight, reverse=True)
    return Leaders(variants[0], variants[number], ordered, [each.name for each in left_out])


def _is_broken(moved: Moved) -> bool:
    return moved.slot.role == "check" and moved.slot.level == "rule" and moved.after is False


def _share(moved: Moved) -> float:
    """Never more than all of it. A figure that is no headline only breaks a tie."""
    before, after = moved.before, moved.after
    if not (isinstance(before, float) and isinstance(after, float)):
        return 0.0
    share = min(1.0, abs(after - before) / (abs(before) or abs(after) or 1.0))
    return share if moved.slot.headline else share * _LESSER


def _largest(account: Account, design: str, metric: bool) -> tuple[float, str]:
    moved = max(account.figures.values(), key=_share)
    before, after = Printer(moved.slot, metric).told_apart(moved.before, moved.after)
    return _share(moved), f"{design}: {moved.title} {before} \N{RIGHTWARDS ARROW} {after}"
