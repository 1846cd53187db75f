"""Which of a parcel's catalogs go together. A backup may hold several that are alternatives."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from wainwright.rules.definitions import Catalog
from wainwright.rules.selection import catalogs_named
from wainwright.rules.sources import Files, identity
from wainwright.tools.editing.campaign.campaigns import books_among
from wainwright.tools.editing.campaign.entries import entry_for, pick_in
from wainwright.tools.editing.campaign.file_names import HOUSE_RULES
from wainwright.tools.editing.campaign.folders import read_design_rules
from wainwright.tools.editing.sharing.placing import Layout


class RuleSet(NamedTuple):
    """Catalogs that their author uses together."""

    paths: Collection[str]
    topmost: list[Catalog]  # those that no other of them requires
    books: list[str]

    def fits(self, catalogs: Collection[Catalog]) -> bool:
        """Whether it is about the books of a design that has these catalogs."""
        return bool(catalogs) and {*self.books} <= {*books_among(catalogs)}


def rule_sets(layout: Layout, files: Files) -> list[RuleSet]:
    """The sets that the parcel's designs use, commonest first; and then each catalog by itself."""
    catalogs = [placement for placement in layout if placement.id]
    catalogs.sort(key=lambda placement: not placement.item.name.startswith(HOUSE_RULES))
    designs = (placement.path for placement in layout if placement.item.sort == "design")
    used = Counter(read_design_rules(design, files.fork()).catalogs for design in designs)
    alone = [catalogs_named([entry_for(placement.path)], files.fork()) for placement in catalogs]
    alone.sort(key=len, reverse=True)
    paths, sets = {placement.path for placement in catalogs}, []
    for loaded in (*(loaded for loaded, _ in used.most_common()), *alone):
        own = [catalog for catalog in loaded if catalog.path in paths]
        required = {pick_in(entry)[0] for catalog in own for entry in catalog.requires}
        topmost = [catalog for catalog in own if identity(catalog.path) not in required]
        sets.append(RuleSet({catalog.path for catalog in own}, topmost, books_among(loaded)))
    # A set that is only a book comes last, and one with nothing of the parcel's not at all.
    return sorted(
        (rule_set for rule_set in sets if rule_set.topmost),
        key=lambda rule_set: len(books_among(rule_set.topmost)) == len(rule_set.topmost),
    )
