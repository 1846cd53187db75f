"""Where two GMs' rules meet: on one figure, or in adding one name."""

import functools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias

from wainwright.tools.editing.sharing.claims import Claim, Rule

Answer: TypeAlias = Literal["mine", "theirs", "both"]
ANSWERS: tuple[Answer, ...] = ("mine", "theirs", "both")
_CELLS_ASKED_SINGLY = 3


class Overlap(NamedTuple):
    """One question for the GM. It has several addresses if they are to be settled together."""

    addresses: tuple[str, ...]
    mine: tuple[Claim, ...]
    theirs: tuple[Claim, ...]
    is_of_a_name: bool = False

    @property
    def address(self) -> str:
        return self.addresses[0]

    def joined_to(self, other: "Overlap") -> "Overlap":
        return self._replace(
            addresses=(*self.addresses, *other.addresses),
            mine=tuple(dict.fromkeys((*self.mine, *other.mine))),
            theirs=tuple(dict.fromkeys((*self.theirs, *other.theirs))),
        )


def rules_of(claims: Iterable[Claim]) -> list[Rule]:
    return list(dict.fromkeys(claim.rule for claim in claims))


def ids_of(claims: Iterable[Claim]) -> tuple[str, ...]:
    return tuple(rule.id for rule in rules_of(claims))


class Meetings(NamedTuple):
    overlaps: list[Overlap]
    agreements: list[Overlap]  # where both say the same, so that only one is to apply


def meetings(mine: Sequence[Claim], theirs: Sequence[Claim]) -> Meetings:
    overlaps, agreements = list[Overlap](), list[Overlap]()
    for clash in _name_clashes(mine, theirs):
        (agreements if _is_an_agreement(clash) else overlaps).append(clash)
    done = {claim for clash in (*overlaps, *agreements) for claim in (*clash.mine, *clash.theirs)}
    pairs = [*_pairs(_changes(mine, done), _changes(theirs, done))]
    for own, other in pairs:
        if done.isdisjoint((own, other)) and own.agrees_with(other):
            agreements.append(Overlap((own.address,), (own,), (other,)))
            done |= {own, other}
    overlaps += _with_blocks_joined(_by_address(pair for pair in pairs if done.isdisjoint(pair)))
    return Meetings(overlaps, agreements)


def _can_meet(own: Rule, other: Rule) -> bool:
    """Whether two rules are of one sort and one book, and neither was written on the other."""
    my_catalogs, their_catalogs = (
        [catalog.path for catalog in rule.book.ruleset.catalogs] for rule in (own, other)
    )
    return (
        own.catalog.is_the_book == other.catalog.is_the_book
        and my_catalogs[0] in their_catalogs
        and own.catalog.path not in their_catalogs
    )


def _pairs(mine: Iterable[Claim], theirs: Iterable[Claim]) -> Iterator[tuple[Claim, Claim]]:
    """Each claim of mine with each of theirs that reaches something that it does."""
    by_name: dict[str, list[Claim]] = defaultdict(list)
    by_owner: dict[str, list[Claim]] = defaultdict(list)
    for claim in mine:
        by_name[claim.name].append(claim)
        by_owner[claim.owner].append(claim)
    for other in theirs:
        wholes = by_name[other.owner] if "." in other.address else by_owner[other.owner]
        for own in dict.fromkeys((*by_name[other.name], *wholes)):
            if (own.is_within(other) or other.is_within(own)) and _can_meet(own.rule, other.rule):
                yield own, other


def _by_address(pairs: Iterable[tuple[Claim, Claim]]) -> list[Overlap]:
    """An overlap at the narrower address of each pair."""
    sides: dict[str, tuple[dict[Claim, None], dict[Claim, None]]] = {}
    for own, other in pairs:
        mine, theirs = sides.setdefault((own if own.is_within(other) else other).address, ({}, {}))
        mine[own] = theirs[other] = None
    return [Overlap((at,), tuple(mine), tuple(theirs)) for at, (mine, theirs) in sides.items()]


def _changes(claims: Sequence[Claim], done: set[Claim]) -> list[Claim]:
    """The claims to figures. What a rule says just for a choice of its own is none."""
    rows: dict[Rule, list[Claim]] = defaultdict(list)
    for row in (claim for claim in claims if claim.is_a_row):
        rows[row.rule].append(row)
    return [
        claim
        for claim in claims
        if not (claim.is_a_name or claim in done or any(map(claim.uses, rows[claim.rule])))
    ]


def _name_clashes(mine: Sequence[Claim], theirs: Sequence[Claim]) -> Iterator[Overlap]:
    """The names that both add. Those that two rules both add stand or fall together."""
    my_names, their_names = (
        [claim for claim in side if claim.is_a_name] for side in (mine, theirs)
    )
    joint: dict[object, Overlap] = {}
    outermost: list[str] = []
    for clash in sorted(
        _by_address(_pairs(my_names, their_names)), key=lambda c: c.address.count(".")
    ):
        if not clash.address.startswith(tuple(outermost)):
            outermost.append(f"{clash.address}.")
            are_rules = all(claim.rule.amendment for claim in (*clash.mine, *clash.theirs))
            key = ids_of(clash.mine), ids_of(clash.theirs), are_rules or clash.mine[0].name
            joint[key] = joint[key].joined_to(clash) if key in joint else clash
    for clash in joint.values():
        yield Overlap(clash.addresses, _about(clash.mine, mine), _about(clash.theirs, theirs), True)


def _about(names: Sequence[Claim], claims: Sequence[Claim]) -> tuple[Claim, ...]:
    """Some names, with what their catalog says of them and what their rules do with them."""
    more = (
        claim
        for claim in claims
        for name in names
        if (claim.rule.catalog.path == name.rule.catalog.path and claim.is_within(name))
        or (claim.rule is name.rule and claim.uses(name))
    )
    return tuple(dict.fromkeys((*names, *more)))


def _is_an_agreement(clash: Overlap) -> bool:
    mine, theirs = (sorted(side, key=lambda c: c.address) for side in (clash.mine, clash.theirs))
    return len(mine) == len(theirs) and all(map(Claim.agrees_with, mine, theirs))


def _with_blocks_joined(overlaps: list[Overlap]) -> Iterator[Overlap]:
    """The overlaps, with many cells of one table as one if the same rules are at odds in all."""
    blocks: dict[object, list[Overlap]] = defaultdict(list)
    for overlap in overlaps:
        first = overlap.mine[0]
        is_a_cell = first.owner in first.rule.book.tables
        key = first.owner, ids_of(overlap.mine), ids_of(overlap.theirs)
        blocks[key if is_a_cell else overlap.address].append(overlap)
    for block in blocks.values():
        if len(block) > _CELLS_ASKED_SINGLY:
            yield functools.reduce(Overlap.joined_to, block)
        else:
            yield from block
