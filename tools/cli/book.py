"""wain book"""

import os
import re
from collections.abc import Iterator
from typing import Any

import click

from wainwright.rules.checking import Rulebook
from wainwright.rules.sources import (
    EATEN_DOLLAR,
    Files,
    Location,
    gist,
    is_money,
    joined,
    refusal,
    suggest,
)
from wainwright.tools.cli import options, saving
from wainwright.tools.cli.options import Strings
from wainwright.tools.editing.campaign.campaigns import Campaign
from wainwright.tools.editing.campaign.folders import Folder
from wainwright.tools.editing.edits import Edit
from wainwright.tools.editing.forms import book as queries
from wainwright.tools.editing.forms.book import Query, SavedAnswer
from wainwright.tools.editing.forms.typed_figures import figure_in
from wainwright.tools.editing.intentions.own_book import BookAnswer, ForgetAnswer, RecordAnswers
from wainwright.tools.formats import doubts, tabular
from wainwright.units.unit import PLAIN

_USUAL_PAGES = 3
_NUMBERED = re.compile(r" *(\d{1,3}) *=(?!=)(.*)")


@click.command()
@click.argument("figure", required=False)
@click.option("--as-printed", is_flag=True, help="It is as in your book.")
@click.option("--alternative", is_flag=True, help="Your book bears out the other reading.")
@click.option(
    "--says",
    multiple=True,
    metavar="[N=]FIGURE",
    help="Your book has this; of several figures, for the Nth.",
)
@click.option("--forget", is_flag=True, help="Take back what you said of it.")
@click.option("--all", "show_all", is_flag=True, help="List every page.")
@options.formats()
def book(
    figure: str | None,
    as_printed: bool,
    alternative: bool,
    says: Strings,
    forget: bool,
    show_all: bool,
    format_name: str,
) -> None:
    """Check the figures that this folder's designs use against your copy of the book.

    Without FIGURE, list them page by page. FIGURE is a title or an address from that list.
    """
    if sum(map(bool, (as_printed, alternative, says, forget))) != bool(figure):
        fix = "give a figure, and one of --as-printed, --alternative, --says and --forget"
        raise refusal("say which figure, and what your book has", None, fix)
    campaign = Campaign(folder := Folder(Files(), os.getcwd()))
    designs = {
        folder.name(path): built for path in campaign.members() if (built := folder.built(path))
    }
    if not designs:
        raise refusal("there is no design in this folder", None, "begin one with wain new design")
    by_design = {name: queries.queries_of(name, built) for name, built in designs.items()}
    checked = queries.answers_in(campaign.own_books(), designs.values())
    answered = {saved_answer.key: saved_answer.title for saved_answer in checked}
    if not figure:
        pages = queries.by_page(by_design.values(), answered)
        text = "\n".join(_lines(pages, len(checked), show_all))
        options.answer(format_name, _as_json(pages, checked), text)
    elif forget:
        key = _named(figure, answered)
        saving.carry_out(
            Edit(ForgetAnswer(key, answered[key]), folder), "Taken back.", False, format_name
        )
    else:
        titles = {query.key: query.title for listed in by_design.values() for query in listed}
        key = _named(figure, answered | titles)
        if key not in titles:
            fix = f"take that answer back first: wain book {key} --forget"
            raise refusal(f'you have already said what your book has for "{figure}"', None, fix)
        name, query = next(
            (design_name, candidate)
            for design_name, listed in by_design.items()
            for candidate in listed
            if candidate.key == key
        )
        rules = designs[name].model.graph.book
        answer = (
            _typed_answer(rules, query, says)
            if says
            else queries.answer_to(query, "alternative" if alternative else "as printed")
        )
        base = rules.ruleset.catalogs[0]
        edit = Edit(RecordAnswers({base.id: base}, [answer]), folder)
        message = f"Saved in {folder.name(edit.outcome.file)}."
        saving.carry_out(
            edit, message if edit.changes else "It says so already.", False, format_name
        )
        if holdouts := Campaign(Folder(Files(), folder.top)).holdouts(edit.outcome.file, [base.id]):
            names, own = joined(list(map(folder.name, holdouts))), folder.name(edit.outcome.file)
            options.remark([f"Your book is not used by {names}: wain adopt --rules {own}"])


def _typed_answer(rules: Rulebook, query: Query, says: Strings) -> BookAnswer:
    """The answer that --says gives: a whole formula, or figures for the query's blanks."""
    is_all_of_it = not says[1:] and not _NUMBERED.fullmatch(says[0])
    if is_all_of_it and (formula := queries.formula_for(rules, query, says[0])):
        return formula
    typed: dict[int, str] = {}
    for text in says if query.blanks else ():
        numbered = _NUMBERED.fullmatch(text)
        index = int(numbered[1]) - 1 if numbered else -1 if query.blanks[1:] else 0
        if index not in range(len(query.blanks)) or index in typed:
            message = f'say which of the figures in "{query.title}" it is, as in --says "1={text}"'
            raise refusal(message, None, *_blank_lines(query))
        typed[index] = numbered[2] if numbered else text
        figure = figure_in(typed[index])
        if figure and figure.unit == PLAIN and is_money(query.blanks[index].type.unit):
            raise refusal("on a command line money needs its unit", None, EATEN_DOLLAR)
    return queries.answer_to(query, "says", typed)


def _blank_lines(query: Query) -> Iterator[str]:
    for number, blank in enumerate(query.blanks, 1):
        now = f" = {blank.now}" if blank.now and blank.now not in blank.label else ""
        yield f"{number}. {blank.label}{now}"


def _named(typed: str, titles: dict[str, str]) -> str:
    """The key of the one figure that `typed` names, by its key or its title."""
    keys = [key for key, title in titles.items() if typed == key or gist(typed) == gist(title)]
    if len(keys) != 1:
        fix = suggest(typed, keys or [*titles, *titles.values()], or_list=bool(keys))
        at = Location.typed("FIGURE", typed)
        raise refusal(
            f'"{typed}" is not one figure of the list', at, fix, "wain book --all lists them"
        )
    return keys[0]


def _lines(pages: dict[str, list[Query]], answered: int, show_all: bool) -> Iterator[str]:
    count = sum(map(len, pages.values()))
    yield f"{count} to look up, on {len(pages)} pages; {answered} checked so far."
    for page, listed in [*pages.items()][: None if show_all else _USUAL_PAGES]:
        yield from ("", tabular.bold(page))
        for query in listed:
            yield tabular.paragraph(
                f"{query.title}{' = ' if query.says else ''}{query.says}", "  ", "      "
            )
            asides = [
                query.origin.ruling,
                query.has_alternative and f"Or: {query.origin.alternative}",
            ]
            asides += [
                f"Then in {design}: {doubts.effects_text(doubt, False)}"
                for design, doubt in query.doubts[:1]
            ]
            yield from (tabular.paragraph(text, "      ") for text in asides if text)
            if not query.is_one_plain_figure:
                yield from (tabular.paragraph(text, "      ") for text in _blank_lines(query))
            yield tabular.dim(f"      {query.key}")
    if not show_all and len(pages) > _USUAL_PAGES:
        yield from ("", "Those pages matter most; --all lists the rest.")


def _as_json(pages: dict[str, list[Query]], answers: list[SavedAnswer]) -> dict[str, Any]:
    listed = [
        {
            "figure": query.key,
            "label": query.title,
            "page": query.origin.page,
            "confidence": query.origin.confidence,
            "now": query.says or None,
            "blanks": [
                {"address": blank.address, "label": blank.label, "now": blank.now or None}
                for blank in query.blanks
            ],
            "has_alternative": query.has_alternative,
        }
        for on_a_page in pages.values()
        for query in on_a_page
    ]
    checked = [
        {"figure": key, "label": title, "verdict": verdict, "says": says or None}
        for key, title, verdict, says, _ in answers
    ]
    return {"open": listed, "checked": checked}
