"""What people call each part of a design."""

from collections import Counter
from collections.abc import Sequence

from wainwright.engine.binding.parts import Part


def part_titles(parts: Sequence[Part]) -> dict[Part, str]:
    """Each part's label, with as much more as it takes to tell it from the others."""
    plain_titles = {
        part: f"{part.row_of}, {part.label}" if part.row_of else part.label for part in parts
    }
    counts = Counter(plain_titles.values())
    titles: dict[Part, str] = {}
    taken: Counter[str] = Counter()
    for part, title in plain_titles.items():  # a holder comes before what it holds
        holder = part.parent
        if counts[title] > 1 and holder and holder.parent:
            title = f"{holder.label if holder.row_of else titles[holder]}, {title}"
        taken[title] += 1
        titles[part] = f"{title} ({taken[title]})" if taken[title] > 1 else title
    return titles


def part_names(parts: Sequence[Part]) -> dict[str, tuple[str, ...]]:
    """Each part's title and then its other names, by the part's path."""
    return {
        part.path: tuple(dict.fromkeys([title, part.label, part.kind.label, part.path or title]))
        for part, title in part_titles(parts).items()
    }
