"""The campaign's record of what it has imported."""

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress

import msgspec

from wainwright.rules.sources import Files, InputError
from wainwright.tools.editing.campaign.file_names import slug
from wainwright.tools.editing.sharing.overlaps import Answer
from wainwright.tools.editing.sharing.parcels import RECEIPTS_FILE, Parcel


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
        """Whether it came by the same name or path, and from no other campaign that is known."""
        is_alike = self.name == other.name != "" or self.place == other.place != ""
        return is_alike and not self.is_elsewhere(other)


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
    marks: Mapping[str, str] = {}  # of its rules or its parts, by their names
    superseded: tuple[str, ...] = ()  # the digests of the copies that came before it
    settled: tuple[Settled, ...] = ()

    def superseded_by(self, digest: str) -> tuple[str, ...]:
        """The copies that are superseded once the one with this digest has come."""
        return tuple(old for old in (*self.superseded, self.as_sent) if old != digest)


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
    """A record of these receipts, in the order in which they came."""
    return msgspec.json.format(msgspec.json.encode([*receipts])) + b"\n"
