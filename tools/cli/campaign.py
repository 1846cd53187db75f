"""wain adopt and wain rule"""

import csv
import os
from collections.abc import Iterator
from typing import TextIO

import click

from wainwright.rules.checking import Rulebook
from wainwright.rules.definitions import Amendment
from wainwright.rules.reading import read_design
from wainwright.rules.sources import Files, Location, find, refusal, suggest
from wainwright.tools.cli import options, proposing, saving
from wainwright.tools.cli.author import toml_path
from wainwright.tools.cli.options import SharedOptions, Strings
from wainwright.tools.editing.campaign.campaigns import Campaign
from wainwright.tools.editing.campaign.folders import Folder
from wainwright.tools.editing.campaign.own_catalogs import OwnCatalog
from wainwright.tools.editing.edits import Edit
from wainwright.tools.editing.forms import sorts
from wainwright.tools.editing.forms.form import Form, Typed
from wainwright.tools.editing.forms.new_choices import ChoiceForm
from wainwright.tools.editing.forms.new_tables import TableForm, answers_for_block
from wainwright.tools.editing.intentions.adoption import Adopt
from wainwright.tools.editing.intentions.house_rules import RuleDescription
from wainwright.tools.editing.intentions.saved_rules import RemoveRule, SwitchRule
from wainwright.tools.formats import tabular
from wainwright.tools.formats.table_changes import table_changes

_ACTIONS = {"off": "Switched off", "on": "Switched on", "remove": "Removed"}


@click.command()
@click.argument("designs", nargs=-1, shell_complete=options.completer("designs"))
@options.once(
    "--rules", "catalog", metavar="FILE", help="Your catalog, if not this folder's house rules."
)
@click.option("--preview", is_flag=True, help="Show what it would do, and save nothing.")
@options.formats()
def adopt(designs: Strings, catalog: str | None, preview: bool, format_name: str) -> None:
    """Put this folder's house rules into some of its designs, or all of them."""
    chosen = list(map(toml_path, designs))
    folder = Folder(Files(), os.getcwd(), chosen)
    campaign = Campaign(folder)
    named = catalog and (os.path.abspath(catalog) if os.path.isdir(catalog) else toml_path(catalog))
    if not (catalogs := [named] if named else campaign.house_rules()):
        raise refusal("this folder has no house rules yet", None, "begin them with wain override")
    adopters: dict[str, list[str]] = {}
    for catalog_path in catalogs:
        campaign.read(catalog_path)
        books = campaign.books_of(catalog_path)
        fitting = [design for design in chosen if campaign.is_made_under(design, books)]
        adopters[catalog_path] = fitting if chosen else campaign.fleet(books)
    for design in chosen:
        read_design(design, folder.files.fork())
    edit = Edit(Adopt(adopters), folder)
    names = ", ".join(map(folder.name, edit.changes))
    message = f"{'Would add' if preview else 'Added'} the house rules to {names}."
    said = f"{message if names else ''} {edit.outcome.left_out}".strip()
    saving.carry_out(edit, said or "No design is left to adopt them.", preview, format_name)


@click.command()
@click.argument("sort", type=click.Choice([*sorts.FORMS, *_ACTIONS]), metavar="SORT")
@click.argument("words", nargs=-1, metavar="[SUBJECT] [FIELD=ANSWER]...")
@options.once("--title", help="What to call the rule.")
@options.once("--in", "rule_id", metavar="ID", help="Add to this rule, or correct what it says.")
@click.option("--piece", type=click.IntRange(1), help="Which, if that rule has several there.")
@click.option(
    "--block",
    type=click.File(encoding="utf-8-sig", errors="replace"),
    help="A new table's headings and rows, as a spreadsheet saves or copies them.",
)
@proposing.saving_options
def rule(
    sort: str,
    words: Strings,
    title: str | None,
    rule_id: str | None,
    piece: int | None,
    block: TextIO | None,
    into: str | None,
    summary: str | None,
    preview: bool,
    shared: SharedOptions,
    format_name: str,
) -> None:
    """Fill in one of the workbench's forms for a house rule. With no answers, list its fields.

    SORT is change, grid, choice, limit, ease, option, line, column, kind or table. It may also be
    off, on or remove, with the id of a saved rule as the SUBJECT.
    """
    subject = words[0] if words and "=" not in words[0] else ""
    answers = {
        setting.path: setting.value
        for setting in options.settings("--answer", words[bool(subject) :])
    }
    answers = _block_answers(sort, block) | answers if block else answers
    known_as = "" if sort in (*_ACTIONS, "column") else subject
    known_as = known_as.partition(".")[0] if sort == ChoiceForm.sort else known_as
    meant = subject if sort in _ACTIONS else rule_id or ""
    catalog, folder = proposing.catalog_for(into, known_as, shared.rules_wanted(), meant)
    scope = proposing.scope_for(known_as, catalog, shared.rules_wanted(), folder)
    book = scope.book
    if sort in _ACTIONS:
        saved = _own_rule(book, catalog, subject)
        action = (
            RemoveRule(book, saved.id)
            if sort == "remove"
            else SwitchRule(book, saved.id, sort == "on")
        )
        message = f"{'To be done' if preview else _ACTIONS[sort]}: {saved.label}."
        saving.carry_out(Edit(action, folder), message, preview, format_name)
        return
    joined = _own_rule(book, catalog, rule_id).id if rule_id else ""
    scope = scope.with_rule_on(joined, folder.files)
    typed = Typed(answers, is_from_shell=not block)
    filled = sorts.form_in(scope.book, sort, subject, typed, joined, piece or 0)
    if not (answers or (filled.piece and (title or summary is not None))):
        options.answer(format_name, _fields_json(filled), "\n".join(_field_lines(filled)))
        return
    _refuse_unknown_fields(filled, answers)
    if isinstance(filled, ChoiceForm) and not (filled.piece or "." in subject):
        fix = f"give one of: {', '.join(filled.likes)}"
        raise refusal("say which choice the new one is like", None, fix)
    edit = Edit(
        filled.intention(scope, catalog.path, RuleDescription(title or "", summary)), folder
    )
    tables = table_changes(scope.book, edit.outcome.book, metric=False)
    trials = proposing.tried_on_campaign(edit)
    proposing.save_or_preview(edit, scope, preview)
    lines = [tabular.one_line(proposing.headline(edit, bool(filled.piece), preview))]
    lines += proposing.rule_lines(edit.outcome)
    lines += [*proposing.table_lines(tables), *saving.trial_lines(trials)]
    lines += [*proposing.remarks(edit, trials), *([] if joined else _overlapping_rules(filled))]
    options.answer(
        format_name, proposing.as_json(edit.outcome, trials, not preview), "\n".join(lines)
    )


def _block_answers(sort: str, block: TextIO) -> dict[str, str]:
    if sort != TableForm.sort:
        raise refusal("--block is only for a new table", None)
    lines = block.read().strip("\r\n").splitlines(keepends=True) or [""]
    separator = "\t" if "\t" in lines[0] else max(",;", key=lines[0].count)
    try:
        return answers_for_block(list(csv.reader(lines, delimiter=separator)))
    except csv.Error:
        raise refusal("that file is not a table", None, "save the spreadsheet as CSV") from None


def _overlapping_rules(form: Form) -> Iterator[str]:
    """A line for each saved rule that already changes what the form is about."""
    for amendment, _ in sorts.pieces_about(form.book, form.address):
        name = amendment.id.partition("/")[2]
        yield tabular.one_line(
            f'Your rule "{amendment.label}" changes this too; --in {name} corrects it.'
        )


def _own_rule(book: Rulebook, catalog: OwnCatalog, name: str) -> Amendment:
    own = {
        amendment.id.partition("/")[2]: amendment
        for amendment in book.ruleset.amendments.values()
        if catalog.holds(amendment)
    }
    if own_name := find(name.rpartition("/")[2], own):
        return own[own_name]
    raise refusal(
        f'there is no house rule "{name}"', Location.typed("ID", name), suggest(name, own)
    )


def _refuse_unknown_fields(form: Form, answers: dict[str, str]) -> None:
    field_names = [field.name for group in form.groups() for field in group.fields()]
    for name in answers:
        if name not in field_names:
            raise refusal(f'this form has no field "{name}"', None, suggest(name, field_names))


def _fields_json(form: Form) -> dict[str, object]:
    fields = (field for group in form.groups() for field in group.fields())
    described = {
        field.name: {
            "label": field.label,
            "choices": [*field.options],
            "answer": form.start().get(field.name, ""),
        }
        for field in fields
    }
    return {"heading": form.heading, "fields": described}


def _field_lines(form: Form) -> Iterator[str]:
    yield tabular.bold(form.heading)
    rows: list[list[str]] = []
    for group in form.groups():
        asked = (cell for row in group.rows if not row.is_spare for cell in row.cells)
        rows += map(list, group.in_short)
        rows += [
            [
                field.name,
                field.label,
                form.start().get(field.name)
                or ", ".join(filter(None, [*field.options][:8]))
                or field.hint,
            ]
            for field in asked
            if not isinstance(field, str) and (not group.in_short or form.start().get(field.name))
        ]
    yield from tabular.aligned(rows, right=False)
