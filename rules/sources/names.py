"""Names as people type them, and the nearest known one to a slip."""

import functools
import os
import re
from collections.abc import Collection, Iterable

RESERVED = frozenset(
    {"and", "or", "not", "for", "in", "is", "where", "true", "false"}
    | {"previous", "inherited", "parent", "root", "self", "parts", "unknown"}
)
DESIGN_KEYS = frozenset(
    {
        "name",
        "kind",
        "note",
        "from",
        "without",
        "copies",
        "pin",
        "waive",
        "rules",
        "format",
        "states",
    }
)

_LISTED_AT_MOST = 16
_SEPARATORS = re.compile(r"[\s\-_]+")


@functools.lru_cache(maxsize=20_000)
def normalized(name: str) -> str:
    """A name in its one spelling: `Extra Light` and `extra-light` are both `extra_light`."""
    return _SEPARATORS.sub("_", name.strip().lower())


def normalized_address(address: str) -> str:
    return ".".join(map(normalized, address.split(".")))


def is_path(typed: str) -> bool:
    """Whether `typed` is a path. In a label, a point is only a decimal one, or ends a word."""
    return bool(re.search(r"[^\W\d]\.[\w-]|\d\.[^\W\d]", typed))


def spoken(name: str) -> str:
    return name.replace("_", " ")


def a(noun: str) -> str:
    """`noun` with its indefinite article."""
    if noun.endswith("s") and not noun.endswith("ss"):
        return f"a set of {noun}"
    return f"an {noun}" if noun[:1] in "aeiou" else f"a {noun}"


def titled(name: str) -> str:
    return spoken(name[:1].upper() + name[1:])


def file_title(path: str) -> str:
    """A file's name in words: `House rules` for `campaign/house-rules.toml`."""
    return titled(normalized(os.path.basename(path).partition(".toml")[0]))


def find(name: str, candidates: Collection[str]) -> str | None:
    """The known name that `name` spells, forgiving capitals, spaces and hyphens."""
    if name in candidates:
        return name
    spelling = normalized(name)
    matches = [candidate for candidate in candidates if normalized(candidate) == spelling]
    return matches[0] if len(matches) == 1 else None


def nearest(name: str, candidates: Iterable[str]) -> str | None:
    import difflib

    by_folded = {normalized(candidate): candidate for candidate in sorted(candidates)}
    near = difflib.get_close_matches(normalized(name[:200]), by_folded, n=1, cutoff=0.65)
    return by_folded[near[0]] if near else None


def suggest(name: str, candidates: Iterable[str], or_list: bool = True) -> str:
    """A likely fix for an unknown name: the nearest known one, or else the few that there are."""
    choices = sorted(set(candidates))
    if near := nearest(name, choices):
        return f'did you mean "{near}"?'
    is_few = 0 < len(choices) <= _LISTED_AT_MOST
    return f"known here: {listing(choices)}" if is_few and or_list else ""


def listing(names: Collection[str], joint: str = ", ") -> str:
    more = len(names) - _LISTED_AT_MOST
    return joint.join(list(names)[:_LISTED_AT_MOST]) + (f" and {more:,} more" if more > 0 else "")


def natural_order(name: str) -> list[str]:
    """A sort key by which `p7` comes before `p10`."""
    return [piece.zfill(20) if piece.isdigit() else piece for piece in re.split(r"(\d+)", name)]


def as_shipped(name: str) -> str:
    """The name for a shipped kind, table or member, where a GM's catalog has taken its own."""
    return f"{name}_as_shipped"


def qualified(kind: str, member: str) -> str:
    """The name for a member of just this kind. The bare name stands for those of all kinds."""
    return f"{kind}.{member}"
