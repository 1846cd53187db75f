"""Starting a design, or a catalog of house rules."""

import os
from dataclasses import dataclass

from wainwright.engine.audit import history_of
from wainwright.engine.loading import RulesWanted, open_rulebook, rules_with_address
from wainwright.rules.browsing import addresses_in, top_kinds
from wainwright.rules.checking import Rulebook
from wainwright.rules.definitions import RuleAction
from wainwright.rules.sources import design_path
from wainwright.tools.editing.campaign.campaigns import Campaign
from wainwright.tools.editing.campaign.folders import read_design_rules
from wainwright.tools.editing.drafts import starters
from wainwright.tools.editing.drafts.catalog_heading import create_catalog
from wainwright.tools.editing.drafts.draft import Draft
from wainwright.tools.editing.intentions.adoption import adopt
from wainwright.tools.editing.intentions.intention import Outcome
from wainwright.tools.editing.intentions.library import require_free_path
from wainwright.tools.editing.writer.new_text import file_text


@dataclass(frozen=True, kw_only=True)
class StartOutcome(Outcome):
    """The outcome of `StartDesign`."""

    house_rules: str | None = None  # the path of those that the design was given


@dataclass(frozen=True)
class StartDesign:
    """Start a design: a copy of `original`, a sample or a file; or else a blank of some kind."""

    path: str
    title: str
    original: str = ""
    kind: str = ""
    rules: RulesWanted = RulesWanted()  # noqa: RUF009 - it is a tuple
    campaign: Campaign | None = None  # whose own book and house rules it is to use

    def write(self, draft: Draft) -> StartOutcome:
        path, files = require_free_path(self.path, draft.folder), draft.folder.files
        if self.original:
            file = starters.copied_design(path, self.title, self.original, self.rules, files)
        else:
            file = starters.fresh_design(path, self.title, self.kind, self.rules, files)
        draft.create(path, file.contents())
        draft.pairs(path)
        message = f"Started {self.title}"
        if not self.campaign:
            return StartOutcome(message, path)
        catalogs = read_design_rules(path, draft.files()).catalogs
        rules = self.campaign.rules_for(catalogs)
        for catalog in self.campaign.all_rules_for(catalogs):
            adopt(draft, catalog, [path])
        is_changed = self.original and rules
        origins = {path: design_path(self.original, os.getcwd())} if is_changed else {}
        return StartOutcome(message, path, origins=origins, house_rules=rules)


@dataclass(frozen=True)
class StartRules:
    """Start a file of house rules. One in a catalog's folder joins it, and so has no heading."""

    path: str
    rules: RulesWanted

    def write(self, draft: Draft) -> Outcome:
        folder, name = draft.folder, os.path.basename(require_free_path(self.path, draft.folder))
        wanted = rules_with_address("", self.rules, folder.files)
        edits = _sample_edits(open_rulebook(wanted, folder.files))
        rule = {"summary": "What it does, and why.", RuleAction.SET.key: edits}
        sample = starters.commented(file_text({"amendment": {"my-first-rule": rule}}))
        advice = starters.commented(
            f"Use these rules with:  wain build DESIGN --with ./{name}\n"
            "Each amendment is one house rule. To start one from any rule or cell:\n"
            f"  wain override ADDRESS --into {name}\n"
            "wain why DESIGN PATH prints the address behind a figure. "
            "Or take the # off these lines;\n"
            '"previous" is whatever the rule gave before.'
        )
        if folder.catalog_of(self.path) != self.path:
            draft.create(self.path, sample.encode())
            draft.pairs(self.path)
        else:
            create_catalog(draft, self.path, wanted.entries(()), rest=f"\n{advice}\n{sample}")
        return Outcome(f"Started {folder.title(self.path)}")


def _sample_edits(book: Rulebook) -> dict[str, str]:
    """One formula and one cell of these very rules, to show how each is set."""
    members = [(kind, member) for kind in top_kinds(book) for member in kind.members.values()]
    members.sort(key=lambda pair: not pair[1].keys.get("headline"))
    figures = [
        f"{kind.name}.{member.name}"
        for kind, member in members
        if (member.sort, member.type.sort) == ("value", "number")
    ]
    cells = (address for table in book.tables for address in addresses_in(book, table))
    cell = next((address for address in cells if _text_at(book, address)[:1].isdigit()), None)
    edits = dict.fromkeys(figures[:1], "previous * 1.1")
    if cell:
        edits[cell] = _text_at(book, cell)
    return edits


def _text_at(book: Rulebook, address: str) -> str:
    return next((version.text for version in reversed(history_of(book, address))), "")
