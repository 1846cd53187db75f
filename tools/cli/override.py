"""wain override"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from wainwright.engine.loading import library
from wainwright.engine.loading.request import RulesWanted, typed_rules
from wainwright.rules.browsing import addresses
from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.definitions.records import Mention
from wainwright.rules.formula import nodes
from wainwright.rules.formula.errors import FormulaError
from wainwright.rules.formula.parser import parse
from wainwright.rules.reading.catalogs import read_catalog
from wainwright.rules.review.verdicts import checked_rulebook, warnings_of
from wainwright.rules.selection.select import select
from wainwright.rules.sources import shipped
from wainwright.rules.sources.locations import Location
from wainwright.rules.sources.problems import InputError, refusal
from wainwright.rules.sources.readings import EATEN_DOLLAR, is_money
from wainwright.tools.cli import options
from wainwright.tools.cli.author import target
from wainwright.tools.cli.options import Asked
from wainwright.tools.editing import aims, previews
from wainwright.tools.editing.folders import Folder
from wainwright.tools.editing.house_rules import RuleDraft, usual_summary
from wainwright.tools.editing.previews import Trial
from wainwright.tools.editing.saving import drafted, save_all
from wainwright.tools.formats import tabular
from wainwright.tools.formats.effects import Effect
from wainwright.units.unit import PLAIN

_FILE_IN_A_FOLDER = "house-rules.toml"
_MOST_ROWS = 8


# Unknown options pass, so that VALUE may be negative.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("address", shell_complete=options.completer("addresses"))
@click.argument("value", required=False)
@options.once("--into", required=True, metavar="FILE", help="Your catalog, begun if need be.")
@options.once("--summary", help="What the rule does, and why.")
@options.once("--id", "name", help="Its id. A new id adds a second rule for the same address.")
@click.option("--default", "as_default", is_flag=True, help="Change only an input's default.")
@click.option("--preview", is_flag=True, help="Show what it would do, and save nothing.")
@options.ruleset_options
@options.formats()
def override(
    address: str,
    value: str | None,
    into: str,
    summary: str | None,
    name: str | None,
    as_default: bool,
    preview: bool,
    asked: Asked,
    form: str,
) -> None:
    """Write a house rule that makes the figure at ADDRESS be VALUE, or correct yours.

    Without VALUE it starts from the current formula or cell, for you to edit.
    """
    path = target(os.path.join(into, _FILE_IN_A_FOLDER) if os.path.isdir(into) else into)
    folder, named = Folder.around(path), asked.rules_wanted().entries(())
    draft = RuleDraft(path, folder)
    entries, before = _rules_in_view(address, draft, asked.rules_wanted(), folder)
    address = addresses.address_named(
        before, address, Location.typed("ADDRESS", address), of_one_rule=True
    )
    with _shell_in_mind(before, address, value):
        text = (
            _starting_text(before, address, draft, as_default)
            if value is None
            else aims.as_meant(before, address, value)
        )
        draft.change(before, address, text, summary or "", name or "", as_default)
        draft.require(named)
        after = checked_rulebook(
            select([*entries, draft.entry], drafted(folder.files, draft.changes()))
        )
    draft.refuse_if_idle(after)
    draft.make_whole(after)
    cell = previews.cell_effect(address, before, after, metric=False)
    trials = list(_tried_on_users(draft, address, folder, is_widened=bool(named)))
    twice = [each.describe() for each in previews.compoundings(after, draft.amendment)]
    if not (
        cell or value is None or any(t.compounded if twice else t.shows_something for t in trials)
    ):
        found = previews.witness(draft, address, after, entries, folder)
        trials += [found] if found and found not in trials else []
    if not preview:
        save_all(draft.changes())
    options.remark(warnings_of(after))
    document = {
        "file": draft.path,
        "amendment": draft.amendment.partition("/")[2],
        "address": address,
        "saved": not preview,
        "corrected": draft.earlier_text or None,
        "cell": cell and cell._asdict(),
        "designs": list(map(_trial_json, trials)),
        "compounded": twice,
    }
    lines = [_headline(draft, folder, f"{address} = {text}", preview)]
    if (
        draft.earlier_text
        and not summary
        and draft.summary not in ("", usual_summary(before, address))
    ):
        lines.append(f'Its summary is still "{draft.summary}"; --summary changes that.')
    lines = [*map(tabular.one_line, lines), *_figures(cell, trials, twice, value is None)]
    options.answer(form, document, "\n".join(lines))


def _rules_in_view(
    address: str, draft: RuleDraft, wanted: RulesWanted, folder: Folder
) -> tuple[list[Mention], Rulebook]:
    """The rules besides the catalog itself under which the rule is written, and all of them."""
    files = folder.files
    if not os.path.lexists(draft.home):
        entries = list(library.rules_having(address, wanted, files).entries(()))
        return entries, checked_rulebook(select(entries, files))
    overruled = read_catalog(draft.home, files).catalog.overrules
    entries = [*typed_rules(sorted(overruled & shipped.catalogs().keys())), *wanted.entries(())]
    book = checked_rulebook(select([*entries, draft.entry], files))
    if not addresses.meanings(book, address) and wanted.instead is None:
        having = library.rules_having(address, wanted, files)
        if addresses.meanings(library.rulebook(having, files), address):
            entries += having.entries(())
            book = checked_rulebook(select([*entries, draft.entry], files))
    return entries, book


def _starting_text(book: Rulebook, address: str, draft: RuleDraft, as_default: bool) -> str:
    """The catalog's own rule, if it has one, so that it stays as it is."""
    own = (edit for each, edit in aims.own_rules(book, address) if draft.holds(each))
    if edit := next(own, None):
        raise refusal(
            f'you already have a rule for "{address}"', edit.location, "give a VALUE to correct it"
        )
    return aims.current_text(book, address, as_default)


@contextmanager
def _shell_in_mind(book: Rulebook, address: str, value: str | None) -> Iterator[None]:
    """A shell passes "$250" as 50, or as nothing, so here a price must show its unit."""
    unit = aims.type_at(book, address).unit
    if not is_money(unit):
        yield
        return
    if value is None or not value.strip() or _has_bare_price(value):
        message = f'"{address}" is in {unit.text}, and on a command line money needs its unit'
        start = 'to start from what it is now, give "previous"' * (value is None)
        raise refusal(message, Location.typed("VALUE", value or ""), EATEN_DOLLAR, start)
    try:
        yield
    except InputError as error:
        advice = () if "$" in value else (EATEN_DOLLAR,)
        raise InputError(*(p._replace(notes=p.notes + advice) for p in error.problems)) from None


def _has_bare_price(text: str) -> bool:
    """A number by itself; or a 0 in a formula, which fits any unit, and may once have been $10."""
    try:
        waiting = [tree := parse(text)]
    except FormulaError:
        return False
    for node in waiting:
        is_bare = isinstance(node, nodes.Number) and node.said.unit == PLAIN
        if is_bare and (node is tree or not node.said.number):
            return True
        waiting += () if isinstance(node, nodes.Comparison) else node.args
    return False


def _tried_on_users(
    draft: RuleDraft, address: str, folder: Folder, is_widened: bool
) -> Iterator[Trial]:
    """`is_widened` if the GM has asked for the catalog to require more."""
    for design, after in folder.tried(draft.changes()).items():
        if before := folder.built(design):
            if not is_widened:
                draft.refuse_to_bring_more(design, before, after)
            yield previews.trial(folder.name(design), address, draft.amendment, before, after)


def _headline(draft: RuleDraft, folder: Folder, rule: str, is_preview: bool) -> str:
    name, file = draft.amendment.partition("/")[2], folder.name(draft.path)
    if draft.earlier_text:
        verb = "Would correct" if is_preview else "Corrected"
        return f"{verb} {name} in {file}: {rule} (it said {draft.earlier_text})"
    return f"{'Would add' if is_preview else 'Added'} {name} to {file}: {rule}"


def _figures(
    cell: Effect | None, trials: list[Trial], twice: list[str], is_start: bool
) -> Iterator[str]:
    if is_start:
        yield "It changes nothing until you edit it."
        return
    if cell:
        yield from tabular.aligned([_row(cell)], right=False)
    for each in trials:
        yield tabular.bold(f"On {each.design}:")
        for found in (each.aimed, each.others):
            yield from tabular.aligned(list(map(_row, found[:_MOST_ROWS])), right=False)
            yield from [tabular.dim(f"  and {len(found) - _MOST_ROWS:,} more")] * bool(
                found[_MOST_ROWS:]
            )
        yield from ["  Nothing changes."] * (not each.shows_something)
    if not (cell or any(each.shows_something for each in trials)):
        yield "It changes no figure of your designs here, nor of any sample."
    for text in (
        *(f"Note: {each}." for each in twice),
        *(t for each in trials for t in each.compounded),
    ):
        yield tabular.paragraph(text, "")


def _row(effect: Effect) -> list[str]:
    return [effect.label, f"{effect.before} → {effect.after}", effect.change]


def _trial_json(trial: Trial) -> dict[str, Any]:
    changes = [each._asdict() for each in (*trial.aimed, *trial.others)]
    return {"name": trial.design, "changes": changes, "compounded": trial.compounded}
