"""Writing one house rule, for the command line and the workbench alike."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from wainwright.engine.loading.request import typed_rules
from wainwright.rules.browsing.titles import address_title
from wainwright.rules.checking.percentages import percentage_advice
from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.definitions.catalogs import Amendment, Catalog
from wainwright.rules.definitions.records import Formula, Mention
from wainwright.rules.reading.catalogs import read_catalog
from wainwright.rules.review import advice
from wainwright.rules.review.verdicts import checked_rulebook
from wainwright.rules.selection.select import select
from wainwright.rules.sources.files import identity
from wainwright.rules.sources.locations import Location
from wainwright.rules.sources.names import listing
from wainwright.rules.sources.problems import InputError, refusal, refuse_any
from wainwright.tools.editing import aims
from wainwright.tools.editing.catalogs import (
    CatalogFile,
    catalog_heading,
    entry_from,
    free_name,
    slug,
)
from wainwright.tools.editing.documents import as_toml
from wainwright.tools.editing.folders import Built, Folder, has_heading
from wainwright.tools.editing.saving import Rewrite, drafted, refuse_shipped

_HEADING = ("catalog",)


def usual_summary(book: Rulebook, address: str) -> str:
    return f"Changes {address_title(book, address)}."


def _entry(catalog: Catalog, amendment: str = "") -> Mention:
    is_shipped = catalog.location.source.is_shipped
    can_pick = amendment and catalog.path.lower().endswith(".toml")
    path = f"{catalog.path}/{amendment.partition('/')[2]}" if can_pick else catalog.path
    return typed_rules([catalog.id if is_shipped else path])[0]


class RuleDraft:
    """A GM's catalog, which is a file or a folder of them, as it would be with one rule more."""

    def __init__(self, path: str, folder: Folder) -> None:
        refuse_shipped(path)
        folder.files.permit(path)
        self.path = path  # of the file that the rule is in
        self.home = folder.catalog_of(path)
        self.amendment = ""
        self.earlier_text = ""  # of the rule that this one corrects
        self.summary = ""
        self._folder = folder
        self._open: dict[str, CatalogFile] = {}
        self._heading = self.home
        self._id = ""
        self._taken: set[str] = set()
        if self.home == path and os.path.lexists(path) and not has_heading(path, folder.files):
            raise refusal(f"{folder.name(path)} is not a catalog: it has no [catalog]", None)
        if os.path.lexists(self.home):
            catalog = read_catalog(self.home, folder.files).catalog
            self._heading, self._id = catalog.location.source.path, catalog.id
            self._taken = {each.id.partition("/")[2] for each in catalog.amendments}

    @property
    def entry(self) -> Mention:
        """By which a ruleset names the catalog."""
        return typed_rules([Path(self.home)])[0]

    def is_in(self, book: Rulebook) -> bool:
        return any(identity(each.path) == identity(self.home) for each in book.ruleset.catalogs)

    def holds(self, amendment: Amendment) -> bool:
        return amendment.origin.catalog == self._id

    def changes(self) -> dict[str, Rewrite]:
        return {path: each for file in self._open.values() for path, each in file.changes().items()}

    def _file(self, path: str) -> CatalogFile:
        if identity(path) not in self._open:
            self._open[identity(path)] = (
                CatalogFile.opened(path, self._folder.files)
                if os.path.lexists(path)
                else CatalogFile(path, b"", is_saved=False)
            )
        return self._open[identity(path)]

    def _begin(self, book: Rulebook) -> None:
        """A new catalog requires only the base of `book`; the rest it merely comes after."""
        catalogs = book.ruleset.catalogs
        if not self._id:
            bases = [_entry(each) for each in catalogs[:1]]
            heading = catalog_heading(self.path, bases, [each.id for each in catalogs])
            self._file(self.path).append(heading)
            self._id = str(self._file(self.path).at(("catalog", "id")))
        before = catalogs[: next((n for n, c in enumerate(catalogs) if c.id == self._id), None)]
        required = book.ruleset.requires.get(self._id, {catalogs[0].id})
        overruled = [c.id for c in before if c.amendments and c.id not in required]
        self._file(self._heading).list_under(_HEADING, "overrules", overruled)

    def require(self, entries: Iterable[Mention]) -> None:
        names = [entry_from(os.path.dirname(self._heading), entry) for entry in entries]
        self._file(self._heading).list_under(_HEADING, "requires", names)

    def add(self, book: Rulebook, name: str, keys: Mapping[str, Any]) -> None:
        """A new amendment, written under the rules of `book`."""
        self._begin(book)
        name = free_name(name, self._taken)
        self._file(self.path).add_amendment(name, keys)
        self.amendment, self.summary = f"{self._id}/{name}", keys["summary"]

    def change(
        self,
        book: Rulebook,
        address: str,
        text: str,
        summary: str = "",
        name: str = "",
        as_default: bool = False,
    ) -> None:
        """Correct this catalog's rule for the address, unless `name` is another's; or add one."""
        _refuse_unless_sayable(book, address, text, as_default)
        action, value = aims.action_for(book, address, as_default), as_toml(text)
        for amendment, edit in aims.own_rules(book, address):
            if self.holds(amendment) and slug(name) in ("", slug(amendment.id.partition("/")[2])):
                self._begin(book)
                self.path, self.earlier_text = edit.location.source.path, str(edit.value)
                file = self._file(self.path)
                if file.revise(amendment, edit, action, value):
                    self.amendment, self.summary = amendment.id, summary or amendment.summary
                    if self.summary != amendment.summary:
                        file.put((*amendment.location.as_written(), "summary"), summary)
                    return
                break
        keys = {"summary": summary or usual_summary(book, address), action: {address: value}}
        self.add(book, name or address, keys)

    def refuse_if_idle(self, book: Rulebook) -> None:
        """`book` has the draft among its rules."""
        own = book.ruleset.amendments[self.amendment].location
        refuse_any(
            problem._replace(level="error")
            for problem in advice.without_effect(book, self._id)
            if problem.location and problem.location.is_in(own)
        )

    def make_whole(self, book: Rulebook) -> None:
        """Name the least of `book` that the rule needs, so that the catalog works by itself."""
        ruleset, catalogs = book.ruleset, {each.id: each for each in book.ruleset.catalogs}
        own = ruleset.amendments[self.amendment].location
        for name in ruleset.in_order(ruleset.needs[self.amendment]):
            catalog = catalogs[name.partition("/")[0]]
            if catalog.location.source.is_shipped:
                self._file(self.path).list_under(own.as_written(), "needs", [name])
            elif catalog.id != self._id:
                self.require([_entry(catalog, name)])
        bases = [
            _entry(each) for each in ruleset.catalogs if each.definitions and each.id != self._id
        ]
        for more in ([], *([each] for each in bases[1:] or bases), bases):
            if self._works_with(more):
                self.require(more)
                return
        self._checked([])

    def _checked(self, more: list[Mention]) -> Rulebook:
        files = drafted(self._folder.files, self.changes())
        return checked_rulebook(select([*more, self.entry], files))

    def _works_with(self, more: list[Mention]) -> bool:
        try:
            return bool(self._checked(more))
        except InputError:
            return False

    def refuse_to_bring_more(self, design: str, before: Built | None, after: Built) -> None:
        """A design that already uses the catalog must gain the rule, and nothing else."""
        if before is None:
            return
        old, new = (each.model.graph.book.ruleset for each in (before, after))
        gained = [
            c.id for c in new.catalogs if c.definitions and c.id not in {o.id for o in old.catalogs}
        ]
        gained += [
            name for name in new.in_order(new.on - old.on) if not name.startswith(f"{self._id}/")
        ]
        if gained:
            message = f"this rule would bring {listing(gained)} into {self._folder.name(design)}"
            raise refusal(message, None, "save in another file")


def _refuse_unless_sayable(book: Rulebook, address: str, text: str, as_default: bool) -> None:
    at, member = Location.typed("VALUE", text), aims.member_at(book, address)
    if not text.strip():
        raise refusal(f'give the new formula or figure for "{address_title(book, address)}"', at)
    if advice := percentage_advice(text, aims.type_at(book, address)):
        raise refusal("a change cannot be written like that", at, advice)
    if as_default and not (member and member.sort == "input"):
        raise refusal(f'"{address}" is not an input, so it has no default', None)
    has_default = member and any(stage.is_input and stage.formula for stage in member.stages)
    if as_default and not has_default and Formula(text, at).mentions("previous"):
        raise refusal(f'"{address}" has no default for "previous" to mean', at)
