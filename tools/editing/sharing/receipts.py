"""The campaign's record of what it has imported, by which a newer copy is known for one.

Every GM's rules may have the same name and id, so those alone prove nothing.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

import msgspec

from wainwright.rules.sources import Files, InputError
from wainwright.tools.editing.campaign.file_names import HOUSE_RULES, OWN_BOOK, slug
from wainwright.tools.editing.sharing.items import Item, digest_of
from wainwright.tools.editing.sharing.overlaps import Answer
from wainwright.tools.editing.sharing.parcels import RECEIPTS_FILE, Parcel, mark_of


class Sender(msgspec.Struct, frozen=True):
    """All that a parcel tells of where it is from."""

    origin: str = ""
    place: str = ""
    name: str = ""  # of the zip, without its version or date

    @classmethod
    def of(cls, parcel: Parcel) -> "Sender":
        stem = "" if parcel.is_loose else slug(os.path.splitext(parcel.name)[0])
        return cls(parcel.origin, parcel.place, re.sub(r"(-v?\d+)+$|(?<=\D)\d+$", "", stem[:40]))

    def is_surely(self, other: "Sender") -> bool:
        return bool(self.origin) and self.origin == other.origin

    def is_elsewhere(self, other: "Sender") -> bool:
        return bool(self.origin and other.origin) and self.origin != other.origin

    def looks_like(self, other: "Sender") -> bool:
        return self.name == other.name != "" or self.place == other.place != ""


class Settled(msgspec.Struct, frozen=True):
    """The GM's answer to an overlap, which holds for later copies too."""

    address: str
    mine: tuple[str, ...]  # the ids of the rules
    theirs: tuple[str, ...]
    answer: Answer


class Receipt(msgspec.Struct, frozen=True):
    """One design or catalog that was imported."""

    name: str  # in its parcel
    saved_as: str
    sender: Sender
    as_sent: str  # its digest
    as_saved: str
    source: str = ""  # the mark of the file that it was read from, if it came in no zip
    id_sent: str = ""
    id_saved: str = ""
    author: str = ""
    rules: Mapping[str, str] = {}  # a digest of each one's summary, or if it has none, of itself
    settled: tuple[Settled, ...] = ()


def read_receipts(top: str, files: Files) -> list[Receipt]:
    with suppress(InputError):
        return decoded(files.fork().read(os.path.join(top, RECEIPTS_FILE)))
    return []


def decoded(contents: bytes) -> list[Receipt]:
    """The receipts in a record. Without them, a newer copy only comes in beside the older."""
    with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
        receipts = msgspec.json.decode(contents, type=list[Receipt])
        return [receipt for receipt in receipts if _stays_inside(receipt.saved_as)]
    return []


def _stays_inside(name: str) -> bool:
    return not re.search(r"^/|^$|[\\:\0]|(^|/)\.", name)


def encoded(receipts: Iterable[Receipt]) -> bytes:
    ordered = sorted(receipts, key=lambda receipt: receipt.saved_as)
    return msgspec.json.format(msgspec.json.encode(ordered)) + b"\n"


def rule_marks(item: Item) -> dict[str, str]:
    marks = {}
    for data in map(item.data, item.files):
        for sort in ("amendment", "kind", "table", "add"):
            rules = data.get(sort)
            for name, rule in rules.items() if isinstance(rules, dict) else ():
                gist = (isinstance(rule, dict) and rule.get("summary")) or rule
                marks[f"{sort}.{name}"] = digest_of({"": repr(gist).encode()})[:8]
    return marks


class OlderCopy(NamedTuple):
    receipt: Receipt
    is_certain: bool = True


def older_copies(
    items: list[Item], parcel: Parcel, receipts: list[Receipt]
) -> dict[Item, OlderCopy]:
    """The earlier import, if any, of which each item is another copy."""
    copies: dict[Item, OlderCopy] = {}
    sender, has_catalogs = Sender.of(parcel), any(item.sort == "catalog" for item in items)
    namesakes: dict[tuple[str, str], list[Receipt]] = defaultdict(list)
    for receipt in reversed(receipts):
        namesakes[receipt.id_sent, "" if receipt.id_sent else receipt.name].append(receipt)
    known: list[Sender] = []
    for item in sorted(items, key=lambda item: item.sort != "catalog"):
        waiting = namesakes[item.id, "" if item.id else item.name]
        digest, source = digest_of(item.files), source_of(item, parcel)
        waiting.sort(key=lambda old: (not sender.is_surely(old.sender), old.as_sent != digest))
        for receipt in waiting:
            if source and source == receipt.source and _could_be_the_same(item, receipt):
                copy: OlderCopy | None = OlderCopy(receipt)
            elif item.sort == "catalog":
                copy = _as_copy_of_catalog(item, sender, receipt)
            else:
                copy = _as_copy_of_design(sender, receipt, known if has_catalogs else None)
            if copy:
                copies[item] = copy
                known += [receipt.sender] if item.id else []
                waiting.remove(receipt)
                break
    return copies


def source_of(item: Item, parcel: Parcel) -> str:
    return mark_of(parcel.sources[item.name]) if item.name in parcel.sources else ""


def _could_be_the_same(item: Item, receipt: Receipt) -> bool:
    """Whether a file at the path of an earlier one is not plainly another GM's."""
    is_akin = not receipt.rules or bool(rule_marks(item).keys() & receipt.rules.keys())
    return is_akin and item.heading("author") == receipt.author


def _as_copy_of_catalog(item: Item, sender: Sender, receipt: Receipt) -> OlderCopy | None:
    earlier, author = receipt.sender, item.heading("author")
    if item.name != receipt.name and sender.origin:
        return None
    if digest_of(item.files) == receipt.as_sent or sender.is_surely(earlier):
        return OlderCopy(receipt)
    if author and receipt.author:
        return OlderCopy(receipt) if author == receipt.author else None
    marks = rule_marks(item)
    shared = marks.keys() & receipt.rules.keys()
    is_like_it = 2 * len(shared) > len(receipt.rules) and any(
        marks[name] == receipt.rules[name] for name in shared
    )
    if sender.is_elsewhere(earlier):
        return OlderCopy(receipt) if is_like_it and sender.looks_like(earlier) else None
    has_own_id = not item.id.startswith((HOUSE_RULES, OWN_BOOK))
    if shared and (has_own_id or sender.looks_like(earlier)):
        return OlderCopy(receipt)
    # The campaign's own rules may have come from a backup, and this be a friend's version of them.
    return OlderCopy(receipt, not receipt.saved_as.startswith(HOUSE_RULES)) if is_like_it else None


def _as_copy_of_design(
    sender: Sender, receipt: Receipt, known: list[Sender] | None
) -> OlderCopy | None:
    """`known` are the senders of older copies of the parcel's catalogs, if it has any catalogs."""
    earlier = receipt.sender
    if sender.is_surely(earlier):
        return OlderCopy(receipt)
    if sender.is_elsewhere(earlier):
        is_a_copy = earlier in (known or ()) and sender.looks_like(earlier)
    else:
        is_a_copy = sender.looks_like(earlier) if known is None else earlier in known
    if is_a_copy:
        return OlderCopy(receipt)
    return OlderCopy(receipt, False) if sender == Sender() and known is None else None
