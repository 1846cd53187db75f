"""The rulesets that a comparison or a chart can be made under, by their titles."""

from flask import request

from wainwright.engine.loading import Request, RulesWanted, UnusedCatalogs, catalog_in
from wainwright.rules.definitions import Mention, Ruleset
from wainwright.rules.sources import gist, identity
from wainwright.tools.editing.campaign.campaigns import books_among
from wainwright.tools.editing.campaign.entries import entry_for, entry_text, read_entries
from wainwright.tools.workbench.context import design, field, workspace
from wainwright.tools.workbench.views import View

AS_SAVED = "saved"


class Rulesets:
    def __init__(self, seen: View) -> None:
        self.offers = offers_in(seen)
        self._seen = seen
        self._ruleset: Ruleset = self.offers.ruleset
        self._own = {
            entry_text(workspace().folder, entry_for(path)): path
            for path in seen.campaign.own_catalogs()
            if set(seen.campaign.books_of(path)) <= set(books_among(self._ruleset.catalogs))
        }

    def listed(self) -> dict[str, str]:
        """The title of each that is there to be ticked, by how an address names it."""
        used = design().built().model.graph.book.ruleset.catalogs if field("file") else ()
        catalogs = {each.id: each for each in (*self._ruleset.catalogs, *self.offers.catalogs)}
        books = books_among(catalogs.values())
        found = {AS_SAVED: "As saved"}
        for catalog in catalogs.values():
            if catalog.location.source.is_shipped:
                found[catalog.id] = catalog.label
            elif catalog.id in books:
                found[entry_text(workspace().folder, entry_for(catalog.path))] = catalog.label
        for entry, path in self._own.items():
            is_used = any(identity(each.path) == identity(path) for each in used)
            for sign in (
                ("+-" if not used else "-" if is_used else "+") if entry not in found else ""
            ):
                found[sign + entry] = self.title(sign + entry)
        return found | {each: self.title(each) for each in self.chosen() if each not in found}

    def switches(self) -> dict[str, dict[str, str]]:
        """For each catalog, the rulesets that differ from the saved one by an amendment of it."""
        on = self._ruleset.on
        return {
            catalog.label: {
                (name := f"{'-' if amendment.id in on else '+'}{amendment.id}"): self.title(name)
                for amendment in filter(self._ruleset.is_listed, catalog.amendments)
            }
            for catalog in self._ruleset.catalogs
            if catalog.amendments
        }

    def title(self, name: str) -> str:
        catalogs = {
            catalog.id: catalog for catalog in (*self._ruleset.catalogs, *self.offers.catalogs)
        }
        words = []
        for entry in _entries(name):
            bare = entry.lstrip("+-")
            if bare in self._own:
                label = self._seen.campaign.read(self._own[bare]).label
            else:
                label = getattr(
                    self._ruleset.amendments.get(bare) or catalogs.get(bare), "label", bare
                )
            words.append({"+": "With: ", "-": "Without: "}.get(entry[0], "") + label)
        return "As saved" if name == AS_SAVED else ", ".join(words)

    @property
    def has_house_rules(self) -> bool:
        return any(self._house_rules(each) for each in self._seen.fleet)

    def _house_rules(self, design: str) -> list[Mention]:
        """Those of a design's entries that are about catalogs of the GM's, laid over some book."""
        entries, catalogs, _ = self._seen.campaign.folder.rules_of(design)
        own = [
            catalog
            for catalog in catalogs
            if catalog.requires and not catalog.location.source.is_shipped
        ]
        switches = [
            entry
            for entry in entries
            if catalog_in(entry).lstrip("+-") in (catalog.id for catalog in own)
        ]
        return [*(entry_for(catalog.path) for catalog in own), *switches]

    def request(self, design: str, name: str, keeps_house_rules: bool) -> Request:
        if name == AS_SAVED:
            return Request(design)
        wanted = RulesWanted.listing(read_entries(workspace().folder, _entries(name)))
        is_kept = keeps_house_rules and wanted.instead is not None
        return Request(
            design, wanted._replace(more=tuple(self._house_rules(design))) if is_kept else wanted
        )

    def heading(self, name: str, keeps_house_rules: bool) -> str:
        is_kept = keeps_house_rules and name != AS_SAVED and name[0] not in "+-"
        return self.title(name) + (" with house rules" if is_kept else "")

    def chosen(self, prefix: str = "") -> list[str]:
        """What is typed may name a catalog by its title."""
        ids = {
            gist(catalog.label): catalog.id
            for catalog in (*self._ruleset.catalogs, *self.offers.catalogs)
        }
        named = (
            ",".join(
                each if each[0] in "+-." else ids.get(gist(each), each) for each in _entries(text)
            )
            for text in request.args.getlist(f"{prefix}r")
        )
        return list(dict.fromkeys(filter(None, named)))


def _entries(text: str) -> list[str]:
    return [each.strip() for each in text.split(",") if each.strip()]


def offers_in(seen: View) -> UnusedCatalogs:
    return (
        design().now().offers
        if field("file")
        else UnusedCatalogs(seen.book.ruleset, workspace().files())
    )
