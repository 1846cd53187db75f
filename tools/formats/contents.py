"""What some catalogs hold, as `wain show` lists it."""

import os
from typing import Any

from wainwright.rules.browsing import Sort, Topic, chapters, writable_kinds
from wainwright.rules.checking import Rulebook
from wainwright.rules.definitions import Catalog
from wainwright.rules.sources import mid_sentence, normalized, sample_paths, spoken
from wainwright.tools.formats import tabular


def _names_in(book: Rulebook, catalog: Catalog) -> dict[str, list[str]]:
    samples, kinds = sample_paths(), writable_kinds(book)
    return {
        "samples": [name for name in samples if samples[name].startswith(catalog.path + os.sep)],
        "kinds": sorted(name for name in kinds if book.kinds[name].origin.catalog == catalog.id),
        "units": [unit.name for unit in catalog.units],
        "tables": sorted(
            table.name for table in book.tables.values() if table.origin.catalog == catalog.id
        ),
    }


def as_json(book: Rulebook, catalogs: list[Catalog]) -> dict[str, Any]:
    return {
        "catalogs": {
            catalog.id: {
                "title": catalog.title,
                "author": catalog.author,
                **_names_in(book, catalog),
            }
            for catalog in catalogs
        }
    }


def _as_listed(topic: Topic) -> str:
    """A table's label, or a name that a design accepts for a kind: its label, if that is one."""
    if topic.sort == "table":
        return f"{topic.label} (table)"
    is_a_name = normalized(topic.label) == topic.address
    return mid_sentence(topic.label) if is_a_name else spoken(topic.address)


def as_text(book: Rulebook, catalogs: list[Catalog], in_full: bool) -> str:
    lines = []
    sorts: tuple[Sort, ...] = ("table",) if in_full else ()
    for catalog in catalogs:
        count = sum(not amendment.instead_of for amendment in catalog.amendments)
        amendments = f"amendments: {count}" if count else ""
        about = [catalog.author, amendments, *([catalog.source, catalog.note] if in_full else [])]
        lines.append(f"{tabular.bold(catalog.id)}  {tabular.one_line(catalog.title)}")
        if any(about):
            lines.append(tabular.dim(tabular.paragraph("; ".join(filter(None, about)))))
        if samples := _names_in(book, catalog)["samples"]:
            lines.append(tabular.paragraph(f"Samples: {', '.join(samples)}", "  ", "    "))
        if units := ", ".join(map(str, catalog.units)):
            lines.append(tabular.paragraph(f"Units: {units}", "  ", "    "))
        for heading, topics in chapters(book, "part", *sorts).items():
            own = [topic for topic in topics if topic.origin.catalog == catalog.id]
            if labels := list(map(_as_listed, own)):
                lines.append(tabular.paragraph(f"{heading}: {', '.join(labels)}", "  ", "    "))
        lines.append("")
    return "\n".join(
        [*lines, "Next: wain build SAMPLE, wain search WORDS, or wain show with any name here"]
    )
