"""The view in which a GM checks the campaign's unsure figures against the book."""

import functools
import time
from typing import Any

from flask import Blueprint

from wainwright.engine.certainty import Rulings
from wainwright.engine.loading import Built
from wainwright.rules.sources import natural_order, refusal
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
_LONGEST_WAIT = 0.3  # seconds; then the page is told how far it has come, and asks again
_VERDICTS: dict[str, Verdict] = {"same": "as printed", "other": "alternative", "says": "says"}


def _designs(campaign: Campaign) -> dict[str, Built]:
    designs = {workspace().name(path): workspace().built(path) for path in campaign.members()}
    return {name: built for name, built in designs.items() if built}


class _Review:
    """One design's queries, which are worked out a little at a time."""

    def __init__(self, name: str, built: Built) -> None:
        self._name, self._built = name, built
        self._rulings = Rulings(built.model.graph, built.result)

    def is_finished_by(self, until: float) -> bool:
        """Carries on until that time. It always takes a step, if there is one to take."""
        while self._rulings.try_next():
            if time.monotonic() > until:
                return False
        return True

    @functools.cached_property
    def queries(self) -> list[Query]:
        return book.queries_of(self._name, self._built, self._rulings)


def _review(name: str, built: Built) -> _Review:
    """A design's review. It is kept while its figures stand, so that a tick is quick."""
    graph, result = built.model.graph, built.result
    ruleset = graph.book.ruleset
    rules = {
        amendment_id
        for amendment_id in ruleset.on
        if ruleset.amendments[amendment_id].edits or ruleset.amendments[amendment_id].adds
    }
    figures = workspace().cached(
        f"figures {name}", graph, lambda: {path: str(result.raw(path)) for path in result}
    )
    review: _Review = workspace().cached(
        f"review {name}", (rules, figures), lambda: _Review(name, built)
    )
    return review


def _page_order(query: Query) -> list[str]:
    return natural_order(query.origin.page.removeprefix("c. "))


@routes.get("")
def page() -> str:
    folder = workspace().contents()
    used = [catalog for design in folder.designs for catalog in folder.rules_of(design).catalogs]
    is_shipped = not used or any(catalog.location.source.is_shipped for catalog in used)
    return html("book.html", asked_page=field("page"), is_shipped=is_shipped)


@routes.get("/queries")
def queries() -> str:
    campaign = Campaign(workspace().contents())
    paths, by_design, until = list(campaign.members()), [], time.monotonic() + _LONGEST_WAIT
    for done, path in enumerate(paths):
        if built := workspace().built(path):
            review = _review(workspace().name(path), built)
            if not review.is_finished_by(until):
                return html("book_queries.html", done=done, designs=len(paths))
            by_design.append(review.queries)
    designs = _designs(campaign)
    answers = book.answers_in(campaign.own_books(), designs.values())
    by_weight = book.by_page(by_design, (saved_answer.key for saved_answer in answers))
    context: dict[str, Any] = {
        "pages": dict(sorted(by_weight.items(), key=lambda item: _page_order(item[1][0]))),
        "answers": answers,
        "asked_page": field("page") if field("page") in by_weight else next(iter(by_weight), ""),
        "holdouts": {
            workspace().name(path): list(map(workspace().name, campaign.holdouts(path, books)))
            for path in (catalog.path for catalog in campaign.own_books())
            for books in [campaign.books_of(path)]
        },
    }
    return html("book_queries.html", done=len(by_design), designs=len(designs), **context)


def _answer(query: Query, is_one_of_many: bool) -> BookAnswer:
    """The GM's answer to one query.

    Among many, what is typed for one is its answer, and the rest are as in the book.
    """
    typed = {
        index: text
        for index in range(len(query.blanks))
        if (text := field(f"says-{index}-{query.key}"))
    }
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
    chosen = {
        query.key: (built, query)
        for name, built in designs.items()
        for query in _review(name, built).queries
        if query.key in wanted
    }
    if not chosen:
        raise refusal("no design uses that figure any longer", None)
    answers = [_answer(query, bool(wanted[1:])) for _, query in chosen.values()]
    bases = (built.model.graph.book.ruleset.catalogs[0] for built, _ in chosen.values())
    is_a_tick = all(book_answer.verdict == "as printed" for book_answer in answers)
    intention = RecordAnswers({base.id: base for base in bases}, answers)
    return Action(intention, "headlines" if is_a_tick else "figures")
