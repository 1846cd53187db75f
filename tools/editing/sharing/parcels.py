"""A parcel: the files that pass from one campaign to another, under the names they travel by."""

import hashlib
import os
import platform
import posixpath
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from wainwright.engine.checkup import is_catalog
from wainwright.rules.reading import parsed
from wainwright.rules.sources import SAMPLES, Files, InputError, identity, limits, refusal
from wainwright.tools.editing.campaign.file_names import DELETED, slug
from wainwright.tools.editing.drafts.schema import SCHEMA_FILE
from wainwright.tools.editing.sharing import archive
from wainwright.tools.editing.sharing.archive import USUAL_LIMITS, Archive, Limits
from wainwright.tools.editing.sharing.references import data_of

MACHINE = "WAIN_MACHINE"  # set by the web edition, where every machine has the same name
RECEIPTS_FILE = ".wainwright-imports.json"
_COMMENT = re.compile(r"Wainwright campaign (\w*)")


class Parcel(NamedTuple):
    name: str  # of the zip or the file that it came as
    files: Mapping[str, bytes]
    origin: str = ""  # the mark of the campaign that it was made from, if that is known
    left_out: tuple[str, ...] = ()  # the files beside these that are no designs or rules
    is_loose: bool = False  # whether it came as files, and not as a zip
    sources: Mapping[str, str] = {}  # by name, the identity of each file that was read from a disk
    place: str = ""  # the mark of the path that a command read it from

    def packed(self, most: Limits = USUAL_LIMITS) -> bytes:
        return archive.pack(Archive(self.files, f"Wainwright campaign {self.origin}"), most)


def mark_of(path: str) -> str:
    """A mark that is always the same for one path on one machine, without spelling it out."""
    machine = os.environ.get(MACHINE) or platform.node()
    return hashlib.sha256(os.fsencode(f"{machine} {identity(path)}")).hexdigest()[:16]


def is_campaign_file(name: str) -> bool:
    """Whether a file is of a sort that a campaign is made of. Nothing else is ever imported."""
    is_ours = name.lower().endswith((".toml", f".toml{DELETED}")) and not _is_hidden(name)
    is_a_schema = posixpath.basename(name) == SCHEMA_FILE and not _is_hidden(name)
    return is_ours or is_a_schema or name == RECEIPTS_FILE


def _is_hidden(name: str) -> bool:
    steps = name.split("/")
    return any(step.startswith(".") or step in ("__MACOSX", "Thumbs.db") for step in steps)


def is_a_catalog_file(name: str, contents: bytes) -> bool:
    with suppress(InputError):
        path = os.path.abspath(name)
        return is_catalog(path, Files().with_drafts({path: contents}))
    return False


def has_a_heading(name: str, contents: bytes) -> bool:
    is_headed = isinstance(data_of(name, contents).get("catalog"), dict)
    return is_headed and is_a_catalog_file(name, contents)


def is_one_catalog(files: Mapping[str, bytes]) -> bool:
    """Whether a folder's files are several pieces of one catalog, and perhaps its samples."""
    pieces = {
        name: contents
        for name, contents in files.items()
        if name.lower().endswith(".toml") and SAMPLES not in name.split("/")
    }
    return (
        len(pieces) > 1
        and all(is_a_catalog_file(*piece) for piece in pieces.items())
        and sum(has_a_heading(*piece) for piece in pieces.items()) == 1
    )


def received(sent: Mapping[str, bytes], most: Limits = USUAL_LIMITS) -> Parcel:
    """The parcel in what a GM was sent: one zip, or some designs and catalogs."""
    name, contents = next(iter(sent.items()), ("", b""))
    if any(archive.is_a_zip(data) or file.lower().endswith(".zip") for file, data in sent.items()):
        if len(sent) > 1:
            raise refusal("a zip is imported by itself", None, "choose one at a time")
        parcel = _unzipped(name, archive.unpack(contents, most))
    else:
        archive.check(sent, most)
        for file, data in sent.items():
            if not (is_campaign_file(file) and file.lower().endswith(".toml")):
                raise refusal(f"{file} is not a zip, a design or a catalog", None)
            refuse_unless_design_or_rules(file, data)
        files = {as_first_named(file): data for file, data in sent.items()}
        parcel = Parcel(name, files if len(files) == len(sent) else sent, is_loose=True)
    if not any(file.lower().endswith(".toml") for file in parcel.files):
        raise refusal(f"there are no designs or rules in {name or 'that'}", None)
    for file in (file for file, data in parcel.files.items() if len(data) > limits.FILE_BYTES):
        raise refusal(f"{file} is over the limit of 5 MB for a file", None)
    return parcel


def as_first_named(name: str) -> str:
    """A file's name, without the number that a browser gives to a second download of it."""
    return re.sub(r"(?<=\S) ?\(\d+\)(?=\.toml$)", "", name)


def refuse_unless_design_or_rules(name: str, contents: bytes) -> None:
    keys = {key.lower() for key in parsed(name, contents)[0]}
    if keys.isdisjoint(("kind", "from")) and not is_a_catalog_file(name, contents):
        raise refusal(f"{os.path.basename(name)} is neither a design nor a catalog", None)


def _unzipped(name: str, zipped: Archive) -> Parcel:
    files, exported = zipped.files, _COMMENT.fullmatch(zipped.comment)
    while not exported and (inner := _within_the_only_folder(files)) and not is_one_catalog(inner):
        files = inner
    kept = {file: contents for file, contents in files.items() if is_campaign_file(file)}
    left_out = tuple(file for file in files if file not in kept and not _is_hidden(file))
    if not exported and is_one_catalog(kept) and not _within_the_only_folder(kept):
        folder = slug(os.path.splitext(name)[0]) or "rules"
        kept = {f"{folder}/{file}": contents for file, contents in kept.items()}
    return Parcel(name, kept, exported[1] if exported else "", left_out)


def _within_the_only_folder(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """The files as seen from the one folder that has all the designs and rules, if one has."""
    tops = {name.partition("/")[:2] for name in files if is_campaign_file(name)}
    top = "".join(tops.pop()) if len(tops) == 1 else ""
    if not top.endswith("/"):
        return {}
    return {name.removeprefix(top): contents for name, contents in files.items()}
