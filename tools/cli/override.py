"""wain override"""

from collections.abc import Iterator
from contextlib import contextmanager

import click

from wainwright.rules.browsing import addresses
from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.formula import nodes
from wainwright.rules.formula.errors import FormulaError
from wainwright.rules.formula.parser import parse
from wainwright.rules.review.verdicts import warnings_of
from wainwright.rules.sources.locations import Location
from wainwright.rules.sources.problems import InputError, refusal
from wainwright.rules.sources.readings import EATEN_DOLLAR, is_money
from wainwright.tools.cli import options, proposing
from wainwright.tools.cli.options import Asked
from wainwright.tools.editing import aims, previews
from wainwright.tools.editing.house_rules import About, RuleDraft
from wainwright.tools.editing.proposals import Proposal
from wainwright.tools.editing.saving import save_all
from wainwright.tools.formats import tabular
from wainwright.units.unit import PLAIN


# Unknown options pass, so that VALUE may be negative.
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
    asked: Asked,
    form: str,
) -> None:
    """Write a house rule that makes the figure at ADDRESS be VALUE, or correct yours.

    Without VALUE it starts from the current formula or cell, for you to edit.
    """
    wanted = asked.rules_wanted()
    draft, folder = proposing.draft_for(into, address, wanted)
    entries, before = proposing.rules_in_view(address, draft, wanted, folder)
    address = addresses.address_named(
        before, address, Location.typed("ADDRESS", address), of_one_rule=True
    )
    with _shell_in_mind(before, address, value):
        text = (
            _starting_text(before, address, draft, as_default)
            if value is None
            else aims.as_meant(before, address, value)
        )
        draft.change(before, address, text, About(summary=summary), name or "", as_default)
        draft.require(wanted.entries(()))
        proposal = Proposal(draft, entries, folder)
    cell = previews.cell_effect(address, before, proposal.book, metric=False)
    tables = previews.table_changes(before, proposal.book, metric=False)
    trials = proposing.tried_on_campaign(proposal, folder, is_widened=bool(wanted.entries(())))
    if not (cell or tables or value is None):
        trials = proposing.with_witness(trials, proposal, entries, folder)
    if not preview:
        save_all(proposal.changes)
    options.remark(warnings_of(proposal.book))
    document = proposing.document(proposal, trials, is_saved=not preview) | {
        "address": address,
        "corrected": draft.earlier_text or None,
        "cell": cell and cell._asdict(),
    }
    said = proposing.headline(draft, folder, bool(draft.earlier_text), preview)
    lines = [
        f"{said}: {address} = {text}"
        + f" (it said {draft.earlier_text})" * bool(draft.earlier_text)
    ]
    if draft.earlier_text and draft.summary and not summary:
        lines.append(f'Its summary is still "{draft.summary}"; --summary changes that.')
    lines = list(map(tabular.one_line, lines))
    if value is None:
        lines.append("It changes nothing until you edit it.")
    else:
        lines += (
            tabular.aligned([proposing.row(cell)], right=False)
            if cell
            else proposing.table_lines(tables)
        )
        lines += proposing.trial_lines(trials)
        if not (cell or tables or any(each.shows_something for each in trials)):
            lines.append("It changes no figure of your designs here, nor of any sample.")
        lines += proposing.remarks(proposal, trials, folder)
    options.answer(form, document, "\n".join(lines))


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
