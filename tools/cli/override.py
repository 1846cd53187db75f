"""wain override"""

from collections.abc import Iterator
from contextlib import contextmanager

import click

from wainwright.engine.audit import history_of
from wainwright.engine.previews import cell_change
from wainwright.rules.browsing import WordedRule, address_named, address_title, change_in
from wainwright.rules.checking import Rulebook
from wainwright.rules.formula import FormulaError, nodes, parse
from wainwright.rules.sources import (
    EATEN_DOLLAR,
    InputError,
    Location,
    is_money,
    may_have_lost_a_dollar,
    refusal,
)
from wainwright.tools.cli import options, proposing, saving
from wainwright.tools.cli.options import SharedOptions
from wainwright.tools.editing.edits import Edit
from wainwright.tools.editing.forms import figures, overrides, set_or_wrap
from wainwright.tools.formats import tabular
from wainwright.tools.formats.effects import effect_of
from wainwright.tools.formats.table_changes import table_changes
from wainwright.units.unit import PLAIN


# Unknown options pass, so that VALUE may be -10%.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("address", shell_complete=options.completer("addresses"))
@click.argument("value", required=False)
@options.once("--id", "name", help="Its id. A new id adds a second rule for the same address.")
@click.option("--default", "as_default", is_flag=True, help="Change only an input's default.")
@proposing.saving_options
def override(
    address: str,
    value: str | None,
    into: str | None,
    summary: str | None,
    name: str | None,
    as_default: bool,
    preview: bool,
    shared: SharedOptions,
    format_name: str,
) -> None:
    """Write a house rule that makes the figure at ADDRESS be VALUE, or correct yours.

    VALUE is a figure, a formula, or a change such as "10% more" or "x 2".
    Without VALUE it starts from the current formula or cell, for you to edit.
    """
    wanted = shared.rules_wanted()
    catalog, folder = proposing.catalog_for(into, address, wanted)
    scope = proposing.scope_for(address, catalog, wanted, folder)
    before, at = scope.book, Location.typed("ADDRESS", address)
    address = address_named(before, address, at, of_one_rule=True)
    saved = overrides.saved_for(before, catalog, address, name or "")
    with _requiring_money_unit(before, address, value):
        if value is None and saved:
            message = f'you already have a rule for "{address}"'
            raise refusal(message, saved.edit.location, "give a VALUE to correct it")
        text = (
            set_or_wrap.current_text(before, address, as_default)
            if value is None
            else figures.formula_from_shell(before, address, value)
        )
        intention = overrides.override(
            scope, catalog, address, text, summary, name or "", as_default
        )
        edit = Edit(intention, folder)
    rule, earlier = edit.outcome, saved and str(saved.edit.value)
    change = cell_change(address, before, rule.book)
    cell = effect_of(change, metric=False) if change else None
    tables = table_changes(before, rule.book, metric=False)
    trials = proposing.tried_on_campaign(edit)
    if not (cell or tables or value is None):
        trials = proposing.with_a_sample(trials, edit, scope)
    proposing.save_or_preview(edit, scope, preview)
    document = proposing.as_json(rule, trials, is_saved=not preview) | {
        "address": address,
        "corrected": earlier,
        "cell": cell and cell._asdict(),
    }
    says = _in_words(rule.book, rule.rule, address, text)
    if saved:
        says += f" (it said {_in_words(before, rule.rule, address, str(earlier))})"
    title = address_title(rule.book, address)
    says = says if title == rule.amendment.label else f"{title}: {says}"
    lines = [f"{proposing.headline(edit, bool(saved), preview)}: {says}"]
    if saved and rule.amendment.summary and not summary:
        lines.append(f'Its summary is still "{rule.amendment.summary}"; --summary changes that.')
    lines = list(map(tabular.one_line, lines))
    if value is None:
        lines.append("It changes nothing until you edit it.")
    else:
        lines += (
            tabular.aligned([saving.effect_row(cell)], right=False)
            if cell
            else proposing.table_lines(tables)
        )
        lines += saving.trial_lines(trials)
        if not (cell or tables or any(trial.shows_something for trial in trials)):
            lines.append("It changes no figure of your designs here, nor of any sample.")
        lines += proposing.remarks(edit, trials)
    options.answer(format_name, document, "\n".join(lines))


def _in_words(book: Rulebook, rule_id: str, address: str, text: str) -> str:
    """What a rule, whose formula is `text`, does to the figure at `address`."""
    for version in reversed(history_of(book, address)):
        if version.origin.amendment == rule_id and version.formula:
            return WordedRule(book, version.formula, version.address).as_a_change
    return change_in(text).in_words()


@contextmanager
def _requiring_money_unit(book: Rulebook, address: str, value: str | None) -> Iterator[None]:
    """Insists that a price shows its unit, since a shell passes "$250" as 50, or as nothing."""
    unit = set_or_wrap.type_at(book, address).unit
    if not is_money(unit):
        yield
        return
    if value is None or not value.strip() or _has_bare_price(value):
        message = f'"{address}" is in {unit.text}, and on a command line money needs its unit'
        start = 'to start from what it is now, give "previous"' if value is None else ""
        raise refusal(message, Location.typed("VALUE", value or ""), EATEN_DOLLAR, start)
    try:
        yield
    except InputError as error:
        is_told = any(EATEN_DOLLAR in problem.notes for problem in error.problems)
        advice = (EATEN_DOLLAR,) if may_have_lost_a_dollar(value) and not is_told else ()
        raise InputError(
            *(problem._replace(notes=problem.notes + advice) for problem in error.problems)
        ) from None


def _has_bare_price(text: str) -> bool:
    """Whether `text` is a bare number, or has a 0, which fits any unit and may have been $10."""
    try:
        waiting = [tree := parse(text)]
    except FormulaError:
        return False
    for node in waiting:
        is_bare = isinstance(node, nodes.Number) and node.value.unit == PLAIN
        if is_bare and (node is tree or not node.value.number):
            return True
        waiting += () if isinstance(node, nodes.Relation) else node.args
    return False
