"""Putting one of the GM's catalogs into designs' rules."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from wainwright.rules.reading import as_list
from wainwright.rules.sources import joined
from wainwright.tools.editing.campaign.campaigns import has_adopted
from wainwright.tools.editing.campaign.entries import entry_for, entry_text
from wainwright.tools.editing.campaign.folders import Folder, read_design_rules
from wainwright.tools.editing.drafts.design_file import DesignFile
from wainwright.tools.editing.drafts.draft import Draft
from wainwright.tools.editing.intentions.intention import Outcome


def adopt(draft: Draft, catalog: str, designs: Iterable[str]) -> list[str]:
    """Add a catalog to each design's rules, and return the designs that this changes.

    A design that takes its rules from another is left to inherit the catalog.
    """

    def source_count(design: str) -> int:
        return len(Folder.read_for(design, draft.folder.files.fork(), with_rules=False).contents)

    changed = []
    for design in sorted(designs, key=source_count):
        if not has_adopted(read_design_rules(design, draft.files()), catalog):
            meaning, file = draft.pairs(design), draft.open(DesignFile, design)
            entry = entry_text(os.path.dirname(design), entry_for(catalog))
            own = as_list(file.get(("rules",)) or [])
            meaning.adding(("rules",), entry := entry if own else f"+{entry}")
            file.set_key((), "rules", [*own, entry])
            changed.append(design)
    return changed


@dataclass(frozen=True)
class Adopt:
    """Put catalogs into the rules of some designs."""

    designs: Mapping[str, Sequence[str]]  # for each catalog, those that are to use it

    def write(self, draft: Draft) -> Outcome:
        changed = [
            design
            for catalog, adopters in self.designs.items()
            for design in adopt(draft, catalog, adopters)
        ]
        catalogs = joined(list(map(draft.folder.title, self.designs)))
        designs = (
            f"{len(changed)} designs"
            if changed[1:]
            else joined([*map(draft.folder.title, changed)])
        )
        return Outcome(f"Put the rules of {catalogs} into {designs}")
