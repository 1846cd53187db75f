"""wain book"""

import os
from collections.abc import Iterator
from typing import Any

import click

from wainwright.rules.sources.files import Files
from wainwright.rules.sources.locations import Location
from wainwright.rules.sources.names import suggest
from wainwright.rules.sources.problems import refusal
from wainwright.rules.sources.words import gist
from wainwright.tools.cli import options, proposing
from wainwright.tools.editing import own_book
from wainwright.tools.editing.campaigns import Campaign
from wainwright.tools.editing.folders import Folder
from wainwright.tools.editing.own_book import Query, Verdict
from wainwright.tools.formats import doubts, tabular

_USUAL_PAGES = 3


@click.command()
@click.argument("figure", required=False)
@click.option("--as-printed", is_flag=True, help="It is as in your book.")
@click.option("--alternative", is_flag=True, help="Your book bears out the other reading.")
@options.once("--says", metavar="FIGURE", help="Your book has this.")
@click.option("--forget", is_flag=True, help="Take back what you said of it.")
@click.option("--all", "show_all", is_flag=True, help="List every page.")
@options.formats()
def book(
    figure: str | None,
    as_printed: bool,
    alternative: bool,
    says: str | None,
    forget: bool,
    show_all: bool,
    form: str,
) -> None:
    """Check the figures that this folder's designs use against your copy of the book.

    Without FIGURE, list them page by page. FIGURE is a title or an address from that list.
    """
    chosen: dict[Verdict, bool] = {"as printed": as_printed, "alternative": alternative}
    chosen |= {"says": says is not None, "unchecked": forget}
    verdicts = [verdict for verdict, is_chosen in chosen.items() if is_chosen]
    if len(verdicts) != bool(figure):
        fix = "give a figure, and one of --as-printed, --alternative, --says and --forget"
        raise refusal("say which figure, and what your book has", None, fix)
    campaign = Campaign(folder := Folder(Files(), os.getcwd()))
    designs = {folder.name(p): each for p in campaign.members() if (each := folder.built(p))}
    if not designs:
        raise refusal("there is no design in this folder", None, "begin one with wain new design")
    found = {name: own_book.queries_of(name, each) for name, each in designs.items()}
    titles = {each.key: each.title for queries in found.values() for each in queries}
    answers = own_book.answers_in(campaign.own_books(), designs.values())
    if not figure:
        pages = own_book.by_page(found.values(), (each.key for each in answers))
        text = "\n".join(_lines(pages, len(answers), show_all))
        options.answer(form, _as_json(pages, answers), text)
    elif forget:
        key = _named(figure, {each.key: each.title for each in answers})
        proposing.carry_out(own_book.forgotten(campaign, key), folder, "Taken back.", False, form)
    else:
        key = _named(figure, titles)
        name, query = next((n, q) for n, queries in found.items() for q in queries if q.key == key)
        rules = designs[name].model.graph.book
        changes = own_book.recorded(campaign, rules, [query], verdicts[0], says or "")
        said = f"Saved in {folder.name(next(iter(changes)))}." if changes else "It says so already."
        proposing.carry_out(changes, folder, said, False, form)


def _named(typed: str, titles: dict[str, str]) -> str:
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
    for page, queries in [*pages.items()][: None if show_all else _USUAL_PAGES]:
        yield from ("", tabular.bold(page))
        for each in queries:
            yield tabular.paragraph(
                f"{each.title}{' = ' * bool(each.says)}{each.says}", "  ", "      "
            )
            said = [each.origin.ruling, each.has_alternative and f"Or: {each.origin.alternative}"]
            said += [f"Then in {n}: {doubts.effects_text(d, False)}" for n, d in each.doubts[:1]]
            yield from (tabular.paragraph(text, "      ") for text in said if text)
            yield tabular.dim(f"      {each.key}")
    if not show_all and len(pages) > _USUAL_PAGES:
        yield from ("", "Those pages matter most; --all lists the rest.")


def _as_json(pages: dict[str, list[Query]], answers: list[own_book.Answer]) -> dict[str, Any]:
    listed = [
        {
            "figure": each.key,
            "label": each.title,
            "page": each.origin.page,
            "confidence": each.origin.confidence,
            "now": each.says or None,
            "has_alternative": each.has_alternative,
        }
        for queries in pages.values()
        for each in queries
    ]
    checked = [
        {"figure": key, "label": title, "verdict": verdict, "says": says or None}
        for key, title, verdict, says in answers
    ]
    return {"open": listed, "checked": checked}
