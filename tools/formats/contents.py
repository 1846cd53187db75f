"""What some catalogs hold, as `wain show` lists it."""

import os
from typing import Any

from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.definitions.catalogs import Catalog
from wainwright.rules.sources import shipped
from wainwright.tools.formats import tabular
from wainwright.tools.formats.definitions import writable_kinds


def _names_in(book: Rulebook, catalog: Catalog) -> dict[str, list[str]]:
    samples, kinds = shipped.samples(), writable_kinds(book)
    return {
        "samples": [name for name in samples if samples[name].startswith(catalog.path + os.sep)],
        "kinds": sorted(name for name in kinds if book.kinds[name].origin.catalog == catalog.id),
        "tables": sorted(t.name for t in book.tables.values() if t.origin.catalog == catalog.id),
    }


def as_json(book: Rulebook, catalogs: list[Catalog]) -> dict[str, Any]:
    return {
        "catalogs": {
            each.id: {"title": each.title, "author": each.author, **_names_in(book, each)}
            for each in catalogs
        }
    }


def as_text(book: Rulebook, catalogs: list[Catalog], in_full: bool) -> str:
    lines = []
    for catalog in catalogs:
        amendments = f"amendments: {len(catalog.amendments)}" if catalog.amendments else ""
        about = [catalog.author, amendments, *([catalog.source, catalog.note] if in_full else [])]
        lines.append(f"{tabular.bold(catalog.id)}  {tabular.one_line(catalog.title)}")
        if any(about):
            lines.append(tabular.dim(tabular.paragraph("; ".join(filter(None, about)))))
        for heading, names in _names_in(book, catalog).items():
            if names and (in_full or heading != "tables"):
                lines.append(tabular.paragraph(f"{heading}: {', '.join(names)}", "  ", "    "))
        lines.append("")
    return "\n".join([*lines, "Next: wain build SAMPLE, wain show KIND or wain rules WORDS"])
