"""What `override` and `rule` share: the rules in view, and telling what a proposal would do."""

import functools
import os
from collections.abc import Iterator
from typing import Any

import click

from wainwright.engine.loading import library, own_rules
from wainwright.engine.loading.request import RulesWanted
from wainwright.rules.browsing import addresses
from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.definitions.records import Mention
from wainwright.rules.reading.catalogs import read_catalog
from wainwright.rules.review.verdicts import checked_rulebook
from wainwright.rules.selection.select import catalogs_named, select
from wainwright.tools.cli import options
from wainwright.tools.cli.author import target
from wainwright.tools.editing import previews
from wainwright.tools.editing.campaigns import HOUSE_RULES, Campaign
from wainwright.tools.editing.catalogs import entry_for
from wainwright.tools.editing.folders import Folder
from wainwright.tools.editing.house_rules import RuleDraft
from wainwright.tools.editing.previews import Trial
from wainwright.tools.editing.proposals import Proposal
from wainwright.tools.editing.saving import Changes, save_all
from wainwright.tools.formats import handouts, tabular
from wainwright.tools.formats.effects import Effect
from wainwright.tools.formats.table_changes import TableChange

_MOST_ROWS = 8
_ROWS_IN_A_FLEET = 3

saving_options = options.together(
    options.once("--into", metavar="FILE", help="Your catalog, if not this folder's house rules."),
    options.once("--summary", help="What the rule does, and why."),
    click.option("--preview", is_flag=True, help="Show what it would do, and save nothing."),
    options.ruleset_options,
    options.formats(),
)


def draft_for(into: str | None, address: str, wanted: RulesWanted) -> tuple[RuleDraft, Folder]:
    """With no file named, in the campaign's house rules for the book that has the address."""
    if into is None:
        folder = Folder.around(target(HOUSE_RULES))
        entries = library.rules_having(address, wanted, folder.files).entries(())
        into = Campaign(folder).place_for(catalogs_named(entries, folder.files))
    path = target(os.path.join(into, HOUSE_RULES) if os.path.isdir(into) else into)
    folder = Folder.around(path)
    return RuleDraft(path, folder), folder


def rules_in_view(
    address: str, draft: RuleDraft, wanted: RulesWanted, folder: Folder
) -> tuple[list[Mention], Rulebook]:
    """The rules besides the catalog itself under which the rule is written, and all of them."""
    files = folder.files
    if not os.path.lexists(draft.home):
        entries = list(library.rules_having(address, wanted, files).entries(()))
        return entries, checked_rulebook(select(entries, files))
    entries = [
        *own_rules.written_under(read_catalog(draft.home, files).catalog),
        *wanted.entries(()),
    ]
    book = checked_rulebook(select([*entries, entry_for(draft.home)], files))
    if address and not addresses.meanings(book, address) and wanted.instead is None:
        having = library.rules_having(address, wanted, files)
        if addresses.meanings(library.rulebook(having, files), address):
            entries += having.entries(())
            book = checked_rulebook(select([*entries, draft.entry], files))
    return entries, book


def tried_on_campaign(proposal: Proposal, folder: Folder, is_widened: bool) -> list[Trial]:
    """Refuses what would stop a design building. `is_widened` if the GM asked to require more."""
    built = functools.cache(folder.built)
    for design, after in folder.tried(proposal.changes).items():
        if not is_widened:
            proposal.refuse_to_bring_more(design, built(design), after)
    return [trial for _, trial in proposal.trials(proposal.designs(), built) if trial]


def with_witness(
    trials: list[Trial], proposal: Proposal, entries: list[Mention], folder: Folder
) -> list[Trial]:
    """With a sample too, if no design of the GM's shows all that the rule does."""
    twice = previews.compoundings(proposal.book, proposal.draft.amendment)
    if any(each.compounded if twice else each.shows_something for each in trials):
        return trials
    found = previews.witness(proposal.draft, proposal.book, entries, folder)
    return [*trials, found] if found else trials


def headline(draft: RuleDraft, folder: Folder, is_correction: bool, is_preview: bool) -> str:
    name, file = draft.amendment.partition("/")[2], folder.name(draft.path)
    if is_correction:
        return f"{'Would correct' if is_preview else 'Corrected'} {name} in {file}"
    return f"{'Would add' if is_preview else 'Added'} {name} to {file}"


def table_lines(changes: list[TableChange]) -> Iterator[str]:
    for change in changes:
        yield tabular.bold(change.title)
        yield from tabular.aligned(change.rows, change.headings, right=False)


def row(effect: Effect) -> list[str]:
    return [effect.label, f"{effect.before} → {effect.after}", effect.change]


def trial_lines(trials: list[Trial], most: int = 0) -> Iterator[str]:
    moved = [each for each in trials if each.shows_something]
    most = most or (_ROWS_IN_A_FLEET if moved[3:] else _MOST_ROWS)
    for each in moved:
        yield tabular.bold(f"On {each.design}{', if it adopts these rules' * each.is_supposed}:")
        yield from [tabular.paragraph(f"It {each.verdict}")] * bool(each.verdict)
        for found in (each.aimed, each.others):
            yield from tabular.aligned(list(map(row, found[:most])), right=False)
            yield from [tabular.dim(f"  and {len(found) - most:,} more")] * bool(found[most:])
    if still := [each.design for each in trials if not each.shows_something]:
        yield tabular.paragraph(f"Nothing changes on {', '.join(still)}.", "")


def remarks(proposal: Proposal, trials: list[Trial], folder: Folder) -> Iterator[str]:
    draft, book = proposal.draft, proposal.book
    twice = [f"Note: {each.describe()}." for each in previews.compoundings(book, draft.amendment)]
    yield from (tabular.paragraph(text, "") for text in twice)
    yield from (tabular.paragraph(text, "") for each in trials for text in each.compounded)
    if awaited := handouts.awaited(book, proposal.amendment):
        yield f"It applies only to designs that use {awaited}."
    if count := sum(each.is_supposed for each in trials):
        designs = f"{count} designs here do" if count > 1 else "One design here does"
        yield f"{designs} not use these rules yet: wain adopt --rules {folder.name(draft.home)}"


def document(proposal: Proposal, trials: list[Trial], is_saved: bool) -> dict[str, Any]:
    draft = proposal.draft
    return {
        "file": draft.path,
        "amendment": draft.amendment.partition("/")[2],
        "saved": is_saved,
        "designs": list(map(trial_json, trials)),
        "compounded": [e.describe() for e in previews.compoundings(proposal.book, draft.amendment)],
    }


def trial_json(trial: Trial) -> dict[str, Any]:
    return {
        "name": trial.design,
        "changes": [each._asdict() for each in (*trial.aimed, *trial.others)],
        "compounded": trial.compounded,
        "legal": trial.is_legal,
        "breaks": trial.breaks,
        "uses_it": not trial.is_supposed,
    }


def carry_out(changes: Changes, folder: Folder, said: str, is_preview: bool, form: str) -> None:
    trials = previews.of_changes(changes, folder, folder.built)
    if not is_preview:
        save_all(changes)
    document = {
        "files": [*changes],
        "saved": not is_preview,
        "designs": list(map(trial_json, trials)),
    }
    options.answer(form, document, "\n".join([tabular.one_line(said), *trial_lines(trials)]))
