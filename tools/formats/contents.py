"""What some catalogs hold, as `wain show` lists it."""

import os
from typing import Any

from wainwright.rules.browsing import Sort, chapters, writable_kinds
from wainwright.rules.checking import Rulebook
from wainwright.rules.definitions import Catalog
from wainwright.rules.sources import mid_sentence, sample_paths
from wainwright.tools.formats import tabular


def _names_in(book: Rulebook, catalog: Catalog) -> dict[str, list[str]]:
    samples, kinds = sample_paths(), writable_kinds(book)
    return {
        "samples": [name for name in samples if samples[name].startswith(catalog.path + os.sep)],
        "kinds": sorted(name for name in kinds if book.kinds[name].origin.catalog == catalog.id),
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
        for heading, topics in chapters(book, "part", *sorts).items():
            own = [topic for topic in topics if topic.origin.catalog == catalog.id]
            labels = [
                f"{topic.label} (table)" if topic.sort == "table" else mid_sentence(topic.label)
                for topic in own
            ]
            if labels:
                lines.append(tabular.paragraph(f"{heading}: {', '.join(labels)}", "  ", "    "))
        lines.append("")
    return "\n".join(
        [*lines, "Next: wain build SAMPLE, wain search WORDS, or wain show with any name here"]
    )
