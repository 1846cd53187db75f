"""The rules that a page is about: a design's, or with no design open, the campaign's."""

import os
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from wainwright.engine.loading import shipped_catalogs, usual_catalog
from wainwright.rules.checking import Rulebook
from wainwright.rules.definitions import Mention
from wainwright.rules.review import checked_rulebook
from wainwright.rules.selection import catalogs_named, select
from wainwright.rules.sources import (
    InputError,
    identity,
    is_a_file_path,
    joined,
    shipped_catalog_paths,
)
from wainwright.tools.editing.campaign.campaigns import Campaign, books_among
from wainwright.tools.editing.campaign.entries import entry_for, entry_text, read_entries
from wainwright.tools.editing.campaign.folders import Folder
from wainwright.tools.editing.intentions.house_rules import RuleScope
from wainwright.tools.workbench.context import design, field, workspace

_BETWEEN = "|"


class RulesInView(NamedTuple):
    entries: Sequence[Mention]  # with the campaign's house rules, if there are any
    book: Rulebook
    campaign: Campaign
    house_rules: str  # where the campaign's are, or would be

    @property
    def fleet(self) -> list[str]:
        return self.campaign.fleet(books_among(self.book.ruleset.catalogs)[:1])

    def with_rule_on(self, name: str) -> "RulesInView":
        """The same rules with one switched on, so that it can be read and corrected."""
        scope = RuleScope(self.book, self.entries).with_rule_on(name, self.campaign.folder.files)
        return self._replace(entries=scope.entries, book=scope.book)

    def holdouts(self, catalog: str) -> list[str]:
        """The designs that could use this catalog, and do not."""
        books = books_among(self.book.ruleset.catalogs)[:1]
        return self.campaign.holdouts(catalog, self.campaign.books_of(catalog) or books)


def rules_in_view() -> RulesInView:
    """The rules of the request's design, or those that it asks for, with the house rules on top."""
    campaign = Campaign(workspace().contents())
    files = campaign.folder.files
    if field("file"):
        graph = design().built().model.graph
        entries, book = graph.design.rules, graph.book
    else:
        listed = field("under") or next(iter(_designs_rules(campaign)), "")
        names = listed.split(_BETWEEN) if listed else [usual_catalog(files).id]
        entries = tuple(read_entries(workspace().folder, names))
        book = checked_rulebook(select(entries, files.fork()))
    place = campaign.place_for(book.ruleset.catalogs)
    is_in = any(identity(catalog.path) == identity(place) for catalog in book.ruleset.catalogs)
    if os.path.lexists(place) and not is_in:
        try:
            entries = (*entries, entry_for(place))
            book = checked_rulebook(select(entries, files.fork()))
        except InputError:
            if not field("file"):
                raise
            entries = entries[:-1]  # a fault in them is no concern of a design without them
    return RulesInView(entries, book, campaign, place)


def listed_as_under(entries: Sequence[Mention]) -> str:
    """Entries as the `under` field of an address lists them."""
    return _BETWEEN.join(entry_text(workspace().folder, entry) for entry in entries)


def _designs_rules(campaign: Campaign) -> list[str]:
    """The lists of rules that the designs use, commonest first, without the house rules."""
    folder, counts = campaign.folder, Counter[str]()
    own = {listed_as_under([entry_for(path)]) for path in campaign.house_rules()}
    for entries, catalogs, _ in map(folder.rules_of, folder.designs):
        plain = [
            entry for entry in entries if _adds_rules(entry) and listed_as_under([entry]) not in own
        ]
        counts[listed_as_under(plain)] += bool(catalogs and plain)
    return [listed for listed, count in counts.most_common() if count and _loads(listed, folder)]


def _adds_rules(entry: Mention) -> bool:
    name = entry.name.removeprefix("+")
    return is_a_file_path(name) or name.lower().partition("/")[0] in shipped_catalog_paths()


def _loads(listed: str, folder: Folder) -> bool:
    """Whether a list of rules loads. One design's fault must not shut the campaign's pages."""
    try:
        return bool(
            checked_rulebook(
                select(read_entries(folder.top, listed.split(_BETWEEN)), folder.files.fork())
            )
        )
    except InputError:
        return False


def books_on_offer(campaign: Campaign) -> dict[str, str]:
    """What the campaign's rules can be looked at under, with a title for each."""
    files = campaign.folder.files
    titles = {}
    for listed in _designs_rules(campaign):
        catalogs = catalogs_named(
            read_entries(workspace().folder, listed.split(_BETWEEN)), files.fork()
        )
        titles[listed] = joined(
            [catalog.label for catalog in catalogs if catalog.requires] or [catalogs[0].label]
        )
    if not titles:
        usual = usual_catalog(files.fork())
        titles[usual.id] = usual.label
    return titles | {
        catalog.id: catalog.label
        for catalog in shipped_catalogs(files.fork())
        if catalog.id not in titles
    }
