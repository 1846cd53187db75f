"""Names for new files and rules."""

import os
import re
from collections.abc import Collection

from wainwright.rules.sources import refusal
from wainwright.tools.editing.writer.saving import is_a_device

HOUSE_RULES = "house-rules"
OWN_BOOK = "my-book"
DELETED = ".deleted"
_LONGEST_STEM = 80


def slug(text: str) -> str:
    return re.sub(r"[\W_]+", "-", text.lower()).strip("-")


def free_name(name: str, taken: Collection[str]) -> str:
    """An id for the name, with a number if it is taken."""
    stem, spellings = slug(name) or "rule", set(map(slug, taken))
    names = (stem, *(f"{stem}-{number}" for number in range(2, len(taken) + 3)))
    return next(candidate for candidate in names if candidate not in spellings)


def file_for(title: str, folder: str) -> str:
    """The path of a design with this title."""
    if not (stem := slug(title.removesuffix(".toml"))[:_LONGEST_STEM]):
        raise refusal("give it a name", None)
    return avoid_reserved_name(os.path.join(folder, f"{stem}.toml"))


def avoid_reserved_name(path: str) -> str:
    """`path`, with "design-" before a name that is reserved for a campaign's rules or a device."""
    folder, name = os.path.split(path)
    stem = f"{slug(os.path.splitext(name)[0])}-"
    is_reserved = stem.startswith((f"{HOUSE_RULES}-", f"{OWN_BOOK}-")) or is_a_device(name)
    return os.path.join(folder, f"design-{name}") if is_reserved else path


def existing_in_any_case(path: str) -> str | None:
    """An existing file with this name in any capitals, which on some disks is the same file."""
    folder, name = os.path.split(path)
    names = os.listdir(folder) if os.path.isdir(folder) else ()
    for other in names:
        if other.casefold() == name.casefold():
            return os.path.join(folder, other)
    return None
