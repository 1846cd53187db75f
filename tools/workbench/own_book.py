"""The view in which a GM checks the campaign's unsure figures against the book."""

import time
from typing import Any

from flask import Blueprint

from wainwright.rules.sources.problems import refusal
from wainwright.tools.editing import own_book
from wainwright.tools.editing.campaigns import Campaign
from wainwright.tools.editing.folders import Built
from wainwright.tools.editing.own_book import Query, Verdict
from wainwright.tools.workbench.context import field, fields, html, is_metric, workspace
from wainwright.tools.workbench.edits import Edit, edit

routes = Blueprint("own_book", __name__, url_prefix="/book")
_LONGEST_WAIT = 1.5  # seconds; then the page is told how far it has come, and asks again
_VERDICTS: dict[str, Verdict] = {"same": "as printed", "other": "alternative", "says": "says"}


def _designs(campaign: Campaign) -> dict[str, Built]:
    built = {workspace().name(path): workspace().built(path) for path in campaign.members()}
    return {name: each for name, each in built.items() if each}


def _queries(name: str, built: Built) -> list[Query]:
    """Kept while its figures stand, so that a tick does not have every design gone over again."""
    graph, result = built.model.graph, built.result
    ruleset = graph.book.ruleset
    rules = {n for n in ruleset.on if ruleset.amendments[n].edits or ruleset.amendments[n].adds}
    figures = {path: str(result.raw(path)) for path in result}
    found: list[Query] = workspace().kept(
        f"queries {name}", (rules, figures), lambda: own_book.queries_of(name, built)
    )
    return found


@routes.get("")
def page() -> str:
    return html("book.html", asked_page=field("page"))


@routes.get("/queries")
def queries() -> str:
    campaign = Campaign(workspace().contents())
    designs, found, until = _designs(campaign), [], time.monotonic() + _LONGEST_WAIT
    for name, built in designs.items():
        started = time.monotonic()
        found.append(_queries(name, built))
        if started < until < time.monotonic() and len(found) < len(designs):
            return html("book_queries.html", done=len(found), designs=len(designs))
    answers = own_book.answers_in(campaign.own_books(), designs.values())
    context: dict[str, Any] = {
        "pages": own_book.by_page(found, (each.key for each in answers)),
        "answers": answers,
        "asked_page": field("page"),
        "files": [workspace().name(each.path) for each in campaign.own_books()],
    }
    return html("book_queries.html", done=len(found), designs=len(designs), **context)


@edit(routes, "/answer", with_rules=True)
def answer() -> Edit:
    campaign = Campaign(workspace().contents())
    if "forget" in fields():
        return Edit(own_book.forgotten(campaign, field("forget")), tells_effects=True)
    wanted, verdict = field("keys").split(), _VERDICTS.get(field("verdict"), "says")
    if field("says") and verdict != "says":
        fix = "press \u201cUse that\u201d to record it, or empty the box"
        raise refusal(f'you have typed "{field("says")}" as what your book says', None, fix)
    found = {
        query.key: (built, query)
        for name, built in _designs(campaign).items()
        for query in _queries(name, built)
        if query.key in wanted
    }
    if not found:
        raise refusal("no design uses that figure any longer", None)
    book = next(iter(found.values()))[0].model.graph.book
    asked = [query for _, query in found.values()]
    changes = own_book.recorded(campaign, book, asked, verdict, field("says"), is_metric())
    is_a_tick = verdict == "as printed"
    return Edit(changes, tells_effects=not is_a_tick, notice="Saved as in your book." * is_a_tick)
