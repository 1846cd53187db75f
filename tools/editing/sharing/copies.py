"""Which of a parcel's items are other copies of what a campaign has imported before.

Every GM's rules may have the same name and id, and one folder may hold one campaign after another,
so those alone prove nothing. The contents must be akin.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from wainwright.tools.editing.campaign.file_names import HOUSE_RULES, OWN_BOOK
from wainwright.tools.editing.sharing.items import Item, digest_of
from wainwright.tools.editing.sharing.parcels import Parcel, mark_of
from wainwright.tools.editing.sharing.receipts import Receipt, Sender


class OlderCopy(NamedTuple):
    receipt: Receipt
    is_certain: bool = True  # that the item is this, or a newer copy of it


def marks_of(item: Item) -> dict[str, str]:
    """A digest of each part of a design; or of each rule's reason, or the rule if it has none."""
    return {name: digest_of({"": repr(gist).encode()})[:8] for name, gist in _gists(item)}


def _gists(item: Item) -> Iterator[tuple[str, Any]]:
    for data in map(item.data, item.files):
        for key, value in data.items():
            inner = value.items() if isinstance(value, dict) else ()
            if not item.id and key not in ("kind", "rules"):
                yield from [(f"{key}.{name}", part) for name, part in inner] or [(key, value)]
            elif key in ("amendment", "kind", "table", "add"):
                for name, rule in inner:
                    yield f"{key}.{name}", (isinstance(rule, dict) and rule.get("summary")) or rule


def source_of(item: Item, parcel: Parcel) -> str:
    return mark_of(parcel.sources[item.name]) if item.name in parcel.sources else ""


def older_copies(
    items: list[Item], parcel: Parcel, receipts: list[Receipt]
) -> dict[Item, OlderCopy]:
    """The earlier import, if any, of which each item is another copy.

    The rules tell whose parcel it is, and the designs follow them. So does a record of the book,
    which would be much the same whoever made it.
    """
    sender, copies = Sender.of(parcel), dict[Item, OlderCopy]()
    namesakes: dict[str, list[Receipt]] = defaultdict(list)
    for receipt in reversed(receipts):
        namesakes[receipt.id_sent or receipt.name].append(receipt)
    leaders = [item for item in items if item.id and not item.heading("is_the_book")]
    known: dict[Sender, bool] = {}  # whether it is certain that the parcel is theirs
    strangers: set[Sender] = set()  # whose rules of the same name are other rules
    for item in (*leaders, *(item for item in items if item not in leaders)):
        digest, waiting = digest_of(item.files), namesakes[item.id or item.name]
        waiting.sort(key=lambda old: (not sender.is_surely(old.sender), old.as_sent != digest))
        for receipt in waiting:
            if item.name != receipt.name and sender.origin:
                continue
            if item.id and digest in (receipt.as_sent, *receipt.superseded):
                copy: OlderCopy | None = OlderCopy(receipt)
            elif item in leaders:
                copy = _by_its_rules(item, parcel, receipt)
            elif receipt.sender not in strangers:
                copy = _by_its_sender(item, parcel, receipt, known if leaders else None)
            else:
                continue
            if copy:
                copies[item] = (
                    copy._replace(is_certain=False) if digest in receipt.superseded else copy
                )
                waiting.remove(receipt)
                break
        if item in leaders:
            others = {old.sender for old in waiting if old.name == item.name}
            if copy := copies.get(item):
                # Rules that are just the same may only have been passed on.
                is_newer = copy.is_certain and digest != copy.receipt.as_sent
                known[copy.receipt.sender] = known.get(copy.receipt.sender) or is_newer
                others.discard(copy.receipt.sender)
            strangers |= others
    return {
        item: copy
        for item, copy in copies.items()
        if copy.receipt.sender not in strangers or digest_of(item.files) == copy.receipt.as_sent
    }


def _came_the_same_way(item: Item, parcel: Parcel, receipt: Receipt) -> bool:
    is_the_same_file = source_of(item, parcel) == receipt.source != ""
    return is_the_same_file or Sender.of(parcel).is_surely(receipt.sender)


def _count_alike(marks: Mapping[str, str], receipt: Receipt) -> int:
    return len(marks.items() & receipt.marks.items())


def _keeps_its_names(marks: Mapping[str, str], receipt: Receipt) -> bool:
    return 2 * len(marks.keys() & receipt.marks.keys()) >= len(receipt.marks)


def _by_its_rules(item: Item, parcel: Parcel, receipt: Receipt) -> OlderCopy | None:
    sender, author, marks = Sender.of(parcel), item.heading("author"), marks_of(item)
    if author and receipt.author and author != receipt.author:
        return None
    has_own_id = not item.id.startswith((HOUSE_RULES, OWN_BOOK))
    is_likely_theirs = (
        _came_the_same_way(item, parcel, receipt)
        or author == receipt.author != ""
        or sender.looks_like(receipt.sender)
        or (has_own_id and not sender.is_elsewhere(receipt.sender))
    )
    if is_likely_theirs and _keeps_its_names(marks, receipt):
        return OlderCopy(receipt)
    if (twice_alike := 2 * _count_alike(marks, receipt)) > len(receipt.marks):
        # The campaign's own rules may have come from a backup, and this be a friend's version.
        # Likewise, everyone who plays a game has a version of that.
        is_common = receipt.saved_as.startswith(HOUSE_RULES) or not item.heading("requires")
        return OlderCopy(receipt, twice_alike > len(marks) and not is_common)
    is_akin = bool(marks.keys() & receipt.marks.keys()) or sender.name == receipt.sender.name != ""
    return OlderCopy(receipt, False) if is_likely_theirs and is_akin else None


def _by_its_sender(
    item: Item, parcel: Parcel, receipt: Receipt, known: Mapping[Sender, bool] | None
) -> OlderCopy | None:
    """`known` are the senders of older copies of the parcel's rules, if it has any rules."""
    sender, marks = Sender.of(parcel), marks_of(item)
    is_akin = 2 * _count_alike(marks, receipt) >= len(receipt.marks)
    if (
        _came_the_same_way(item, parcel, receipt)
        or (known or {}).get(receipt.sender)
        or (sender.looks_like(receipt.sender) and (known is None or receipt.sender in known))
    ):
        return OlderCopy(receipt, _keeps_its_names(marks, receipt) if item.id else is_akin)
    is_possible = sender == Sender() if known is None else receipt.sender in known
    return OlderCopy(receipt, False) if is_possible else None
