"""Writing one house rule, for the command line and the workbench alike."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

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
from wainwright.rules.sources import shipped
from wainwright.rules.sources.files import identity
from wainwright.rules.sources.locations import Location
from wainwright.rules.sources.names import listing, normalized, titled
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
from wainwright.tools.editing.lines import Lines, without_blanks
from wainwright.tools.editing.saving import Rewrite, drafted, refuse_shipped

_HEADING = ("catalog",)
_LONGEST_ID = 60


class About(NamedTuple):
    """What a GM says of a rule. What is left empty stays as it is, or is made up."""

    title: str = ""
    summary: str = ""
    part_of: str = ""  # the id of a saved rule, which this is to join


class Writing(NamedTuple):
    lines: Lines  # within braces, a key whose value is "" is one to do without
    title: str
    aims: tuple[str, ...] = ()  # the members whose figures it is about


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
        self.aims: tuple[str, ...] = ()
        self._folder = folder
        self._open: dict[str, CatalogFile] = {}
        self._heading = self.home
        self._id = ""
        self._taken: set[str] = set()
        self._awaited: list[Mention] = []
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

    def begin(self, book: Rulebook) -> None:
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

    def require_only(self, names: list[str]) -> None:
        self._file(self._heading).write_in(_HEADING, {("requires",): names})

    def write(
        self, book: Rulebook, writing: Writing, about: About, replacing: Sequence[Location] = ()
    ) -> None:
        """Under the rules of `book`: a new amendment, or lines in the one that it is `part_of`."""
        self.begin(book)
        self.aims = writing.aims
        if not about.part_of:
            self._add(about.title or writing.title, about, writing.lines)
            return
        amendment = own_amendment(book, about.part_of)
        file, within = self._take_up(amendment, about), amendment.location.as_written()
        for keys in filter(file.has, (each.keys for each in replacing)):
            if keys[len(within) :] not in writing.lines:
                file.take_out(keys, within)
        for keys, value in writing.lines.items():
            is_member = keys[-2:-1] in (("input",), ("value",), ("check",))
            file.write_over(within, keys, value, keeps_other_keys=is_member)

    def _add(self, name: str, about: About, lines: Lines) -> None:
        title, name = about.title or name, free_name(name[:_LONGEST_ID], self._taken)
        said: Lines = {
            ("label",): title * (title != titled(normalized(name))),
            ("summary",): about.summary,
        }
        lines = {keys: without_blanks(value) for keys, value in {**said, **lines}.items()}
        self._file(self.path).add_amendment(name, without_blanks(lines))
        self.amendment, self.summary = f"{self._id}/{name}", about.summary

    def _take_up(self, amendment: Amendment, about: About) -> CatalogFile:
        """A saved rule, under any new title and summary."""
        self.path, self.amendment = amendment.location.source.path, amendment.id
        self.summary = about.summary or amendment.summary
        news = {
            ("label",): about.title * (about.title != amendment.label),
            ("summary",): about.summary * (about.summary != amendment.summary),
        }
        self._file(self.path).write_in(amendment.location.as_written(), without_blanks(news))
        return self._file(self.path)

    def change(
        self,
        book: Rulebook,
        address: str,
        text: str,
        about: About,
        name: str = "",
        as_default: bool = False,
    ) -> None:
        """Correct this catalog's rule for the address, unless `name` is another's; or add one."""
        _refuse_unless_sayable(book, address, text, as_default)
        action, value = aims.action_for(book, address, as_default), as_toml(text)
        self.begin(book)
        self.aims = (address,)
        for amendment, edit in aims.own_rules(book, address):
            if self.holds(amendment) and slug(name) in ("", slug(amendment.id.partition("/")[2])):
                self.earlier_text = str(edit.value)
                if not self._take_up(amendment, about).revise(amendment, edit, action, value):
                    self._file(self.path).write_in(
                        amendment.location.as_written(), {(action, address): value}
                    )
                return
        if about.part_of:
            self.write(book, Writing({(action, address): value}, "", (address,)), about)
        else:
            title = about.title or (
                titled(normalized(name)) if name else address_title(book, address)
            )
            self._add(
                name or about.title or address,
                about._replace(title=title),
                {(action, address): value},
            )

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
        needed = [
            ruleset.amendments[name] for name in ruleset.in_order(ruleset.needs[self.amendment])
        ]
        awaited = [each.name for each in ruleset.amendments[self.amendment].only_with]
        for amendment in needed:
            catalog = catalogs[amendment.origin.catalog]
            if catalog.location.source.is_shipped:
                awaited.append(amendment.id)
            elif catalog.id != self._id:
                self.require([_entry(catalog, amendment.id)])
            else:
                awaited += [each.name for each in amendment.only_with]
        self._await(book, awaited)
        bases = [each for each in ruleset.catalogs if each.definitions and each.id != self._id]
        for more in ([], *([each] for each in bases[1:] or bases), bases):
            if self._works_with(list(map(_entry, more))):
                # Of one book, it requires what it must. What is laid over that, it only waits for.
                is_first = not ruleset.requires.get(self._id)
                laid_over = [c for c in more[is_first:] if c.location.source.is_shipped]
                self.require(_entry(each) for each in more if each not in laid_over)
                self._await(
                    book,
                    [each.id for each in laid_over if each.id not in ruleset.requires[self._id]],
                )
                return
        self._checked([])

    def _await(self, book: Rulebook, names: list[str]) -> None:
        own = book.ruleset.amendments[self.amendment]
        self._awaited += typed_rules(
            [name for name in names if name.partition("/")[0] in shipped.catalogs()]
        )
        said = [each.name for each in own.needs]
        self._file(self.path).list_under(
            own.location.as_written(), "only_with", [name for name in names if name not in said]
        )

    def _checked(self, more: list[Mention]) -> Rulebook:
        files = drafted(self._folder.files, self.changes())
        return checked_rulebook(select([*self._awaited, *more, self.entry], files))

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


def own_amendment(book: Rulebook, name: str) -> Amendment:
    amendment = book.ruleset.amendments.get(name)
    if amendment is None:
        raise refusal("there is no longer such a rule", None)
    refuse_shipped(amendment.location.source.path)
    return amendment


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
