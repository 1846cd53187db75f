"""The search box: this design's figures, and the parts, tables, rules and amendments."""

from collections.abc import Iterable
from typing import NamedTuple

from flask import Blueprint

from wainwright.engine.binding import Part
from wainwright.engine.loading import Built
from wainwright.rules.browsing import Topic, search_topics
from wainwright.rules.checking import Rulebook
from wainwright.rules.selection import with_every_amendment
from wainwright.tools.formats.topics import SORTS
from wainwright.tools.workbench.context import design, field, html, is_metric, url
from wainwright.tools.workbench.rules_in_view import rules_in_view
from wainwright.tools.workbench.rulesets import unused_catalogs_in

routes = Blueprint("finding", __name__, url_prefix="/search")
_AT_A_GLANCE, _ON_A_PAGE = 9, 60


class SearchHit(NamedTuple):
    """One line of a search's results."""

    title: str
    about: str
    link: str
    adding: tuple[str, str] | None = None  # the words and link to add it to the design


def _figures(built: Built, most: int) -> list[SearchHit]:
    compiled = built.result.compiled
    return [
        SearchHit(
            str(compiled.title(path)),
            f"{built.result.printed(path, is_metric())} in this design",
            url("/audit", path=path),
        )
        for path in built.model.names.guesses(field("q"))[:most]
    ]


def _topic(topic: Topic, book: Rulebook, parts: Iterable[Part]) -> SearchHit:
    about = ", ".join(filter(None, (SORTS[topic.sort], topic.origin.reference)))
    switch = f"{url('/variants')}#amendment-{topic.origin.amendment}"
    if topic.sort == "amendment":
        return SearchHit(
            topic.title, f"amendment, {'on' if topic.address in book.ruleset.on else 'off'}", switch
        )
    if topic.origin.amendment and topic.origin.amendment not in book.ruleset.on:
        return SearchHit(topic.title, f"{about}; comes with an amendment that is off", switch)
    result = SearchHit(topic.title, about, url("/rules", address=topic.address))
    kind = book.kinds.get(topic.address) if topic.sort == "part" else None
    if holder := next((part for part in parts if kind and part.kind.holds & kind.lineage), None):
        link = url("/design", part=holder.path, add=topic.address, like=field("q"))
        return result._replace(adding=(f"Add to {holder.label}", link))
    return result


def _results(most: int) -> list[SearchHit]:
    in_view, built = rules_in_view(), design().built() if field("file") else None
    book = built.model.graph.book if built else in_view.book
    figures = _figures(built, most // 3) if built else []
    whole_book = with_every_amendment(unused_catalogs_in(in_view).ruleset.catalogs)
    topics = search_topics(whole_book, field("q"))[: most - len(figures)]
    return [
        *figures,
        *(_topic(topic, book, built.model.graph.parts if built else ()) for topic in topics),
    ]


@routes.get("")
def page() -> str:
    return html("search.html", found=_results(_ON_A_PAGE), typed=field("q"))


@routes.get("/glance")
def glance() -> str:
    return html("found.html", found=_results(_AT_A_GLANCE)) if field("q") else ""
