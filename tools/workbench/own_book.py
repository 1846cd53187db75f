"""The view in which a GM checks the campaign's unsure figures against the book."""

import time
from typing import Any

from flask import Blueprint

from wainwright.engine.loading import Built
from wainwright.rules.sources import refusal
from wainwright.tools.editing.campaign.campaigns import Campaign
from wainwright.tools.editing.forms import book
from wainwright.tools.editing.forms.book import Query
from wainwright.tools.editing.intentions.own_book import (
    BookAnswer,
    ForgetAnswer,
    RecordAnswers,
    Verdict,
)
from wainwright.tools.workbench.context import field, html, workspace
from wainwright.tools.workbench.edits import Action, edit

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
        f"queries {name}", (rules, figures), lambda: book.queries_of(name, built)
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
    answers = book.answers_in(campaign.own_books(), designs.values())
    context: dict[str, Any] = {
        "pages": book.by_page(found, (saved_answer.key for saved_answer in answers)),
        "answers": answers,
        "asked_page": field("page"),
        "holdouts": {
            workspace().name(path): list(map(workspace().name, campaign.holdouts(path, books)))
            for path in (catalog.path for catalog in campaign.own_books())
            for books in [campaign.books_of(path)]
        },
    }
    return html("book_queries.html", done=len(found), designs=len(designs), **context)


def _answer(query: Query, is_one_of_many: bool) -> BookAnswer:
    """Among many, what is typed for one is its answer, and the rest are as in the book."""
    typed = {n: text for n in range(len(query.blanks)) if (text := field(f"says-{n}-{query.key}"))}
    verdict = "says" if typed and is_one_of_many else _VERDICTS.get(field("verdict"), "says")
    if typed and verdict != "says":
        fix = "press \u201cUse that\u201d to record it, or empty the box"
        text = next(iter(typed.values()))
        raise refusal(f'you have typed "{text}" as what your book says', None, fix)
    return book.answer_to(query, verdict, typed)


@edit(routes, "/answer", with_rules=True)
def answer() -> Action[Any]:
    campaign = Campaign(workspace().contents())
    designs = _designs(campaign)
    if key := field("forget"):
        checked = book.answers_in(campaign.own_books(), designs.values())
        title = next(
            (saved_answer.title for saved_answer in checked if saved_answer.key == key), key
        )
        return Action(ForgetAnswer(key, title), "figures")
    wanted = field("keys").split()
    found = {
        query.key: (built, query)
        for name, built in designs.items()
        for query in _queries(name, built)
        if query.key in wanted
    }
    if not found:
        raise refusal("no design uses that figure any longer", None)
    answers = [_answer(query, bool(wanted[1:])) for _, query in found.values()]
    bases = (built.model.graph.book.ruleset.catalogs[0] for built, _ in found.values())
    is_a_tick = all(each.verdict == "as printed" for each in answers)
    intention = RecordAnswers({base.id: base for base in bases}, answers)
    return Action(intention, "headlines" if is_a_tick else "figures")
