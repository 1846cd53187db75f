"""Writing one house rule, for the command line and the workbench alike."""

import os
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from wainwright.rules.browsing.titles import address_title
from wainwright.rules.checking.percentages import percentage_advice
from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.definitions.catalogs import Amendment
from wainwright.rules.definitions.records import Formula, Mention
from wainwright.rules.reading.catalogs import read_catalog
from wainwright.rules.sources.files import identity
from wainwright.rules.sources.locations import Location
from wainwright.rules.sources.names import normalized, titled
from wainwright.rules.sources.problems import refusal
from wainwright.tools.editing import aims
from wainwright.tools.editing.catalogs import (
    CatalogFile,
    catalog_heading,
    entry_for,
    entry_from,
    entry_naming,
    free_name,
    slug,
)
from wainwright.tools.editing.documents import as_toml
from wainwright.tools.editing.folders import Folder, has_heading
from wainwright.tools.editing.lines import Lines, without_blanks
from wainwright.tools.editing.saving import Rewrite, refuse_shipped

_HEADING = ("catalog",)
_LONGEST_ID = 60


class About(NamedTuple):
    """What a GM says of a rule. What is not given stays as it is, or is made up."""

    title: str = ""
    summary: str | None = None  # an empty one takes away any that there is
    part_of: str = ""  # the id of a saved rule, which this is to join


class Writing(NamedTuple):
    lines: Lines  # within braces, a key whose value is "" is one to do without
    title: str
    aims: tuple[str, ...] = ()  # the members whose figures it is about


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
        self.id = ""
        self._taken: set[str] = set()
        if self.home == path and os.path.lexists(path) and not has_heading(path, folder.files):
            raise refusal(f"{folder.name(path)} is not a catalog: it has no [catalog]", None)
        if os.path.lexists(self.home):
            catalog = read_catalog(self.home, folder.files).catalog
            self._heading, self.id = catalog.location.source.path, catalog.id
            self._taken = {each.id.partition("/")[2] for each in catalog.amendments}

    @property
    def entry(self) -> Mention:
        """By which a ruleset names the catalog."""
        return entry_for(self.home)

    def holds(self, amendment: Amendment) -> bool:
        return amendment.origin.catalog == self.id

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
        if not self.id:
            bases = [entry_naming(each) for each in catalogs[:1]]
            heading = catalog_heading(self.path, bases, [each.id for each in catalogs])
            self._file(self.path).append(heading)
            self.id = str(self._file(self.path).at(("catalog", "id")))
        before = catalogs[: next((n for n, c in enumerate(catalogs) if c.id == self.id), None)]
        required = book.ruleset.requires.get(self.id, {catalogs[0].id})
        overruled = [c.id for c in before if c.amendments and c.id not in required]
        self._file(self._heading).list_under(_HEADING, "overrules", overruled)

    def require(self, entries: Iterable[Mention]) -> None:
        names = [entry_from(os.path.dirname(self._heading), entry) for entry in entries]
        self._file(self._heading).list_under(_HEADING, "requires", names)

    def require_only(self, names: list[str]) -> None:
        self._file(self._heading).write_in(_HEADING, {("requires",): names})

    def wait_for(self, amendment: Amendment, names: Iterable[str]) -> None:
        """What it `needs` in so many words is brought in, and so need not be waited for."""
        awaited = [name for name in names if name not in (each.name for each in amendment.needs)]
        self._file(self.path).list_under(amendment.location.as_written(), "only_with", awaited)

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
            ("summary",): about.summary or "",
        }
        lines = {keys: without_blanks(value) for keys, value in {**said, **lines}.items()}
        self._file(self.path).add_amendment(name, without_blanks(lines))
        self.amendment, self.summary = f"{self.id}/{name}", about.summary or ""

    def _take_up(self, amendment: Amendment, about: About) -> CatalogFile:
        """A saved rule, under any new title and summary."""
        self.path, self.amendment = amendment.location.source.path, amendment.id
        self.summary = amendment.summary if about.summary is None else about.summary
        file, within = self._file(self.path), amendment.location.as_written()
        news = {
            ("label",): about.title * (about.title != amendment.label),
            ("summary",): self.summary * (self.summary != amendment.summary),
        }
        file.write_in(within, without_blanks(news))
        if amendment.summary and not self.summary:
            file.take_out((*within, "summary"), within)
        return file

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
        line: Lines = {(action, address): value}
        for amendment, edit in aims.own_rules(book, address):
            if self.holds(amendment) and slug(name) in ("", slug(amendment.id.partition("/")[2])):
                self.earlier_text, file = str(edit.value), self._take_up(amendment, about)
                if not file.revise(amendment, edit, action, value):
                    file.write_in(amendment.location.as_written(), line)
                return
        if about.part_of:
            self.write(book, Writing(line, "", self.aims), about)
            return
        title = about.title or titled(normalized(name)) or address_title(book, address)
        self._add(name or about.title or address, about._replace(title=title), line)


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
