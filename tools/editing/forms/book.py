"""What a campaign leaves to look up in the book, and the answers that a GM can give."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from wainwright.engine.audit import history_of
from wainwright.engine.certainty import Doubt, Rulings, unsure_rules
from wainwright.engine.loading import Built
from wainwright.rules.browsing import WordedRule, address_title, tree_of
from wainwright.rules.checking import Rulebook
from wainwright.rules.definitions import NUMBER, Amendment, Catalog, Formula, Origin, formula_text
from wainwright.rules.formula import nodes
from wainwright.rules.sources import Location, joined, natural_order, refusal
from wainwright.tools.editing.forms import set_or_wrap, typed_figures
from wainwright.tools.editing.forms.book_figures import Blank, blanks_at, blanks_of, filled_in
from wainwright.tools.editing.forms.worded_changes import change_worded
from wainwright.tools.editing.intentions.own_book import BookAnswer, Verdict


class Query(NamedTuple):
    """Something to look up in the book."""

    key: str  # the id of a ruling's alternative, or else the address
    address: str
    title: str
    origin: Origin
    says: str  # the figure or formula that is in force, if there is just one
    blanks: list[Blank]
    has_alternative: bool
    headlines: int = 0  # how many headline figures rest on it, over all the designs
    doubts: tuple[tuple[str, Doubt], ...] = ()  # the designs that its alternative would move

    @property
    def is_one_plain_figure(self) -> bool:
        """Whether the query's title and its figure say all that there is to type."""
        return [(blank.address, blank.now) for blank in self.blanks] == [(self.address, self.says)]

    @property
    def weight(self) -> tuple[object, ...]:
        """A sort key for how much the answer matters."""
        effect = max((doubt.weight for _, doubt in self.doubts), default=(0.0, 0.0))
        return effect, self.origin.confidence == "doubtful", self.headlines


class SavedAnswer(NamedTuple):
    """An answer from the GM's book, as it has been recorded."""

    key: str
    title: str
    verdict: Verdict
    says: str
    summary: str


def queries_of(name: str, built: Built, rulings: Rulings | None = None) -> list[Query]:
    """All that one design leaves to look up in its book. Settled ones are among them.

    `rulings` are the design's, if some of their alternatives have been tried already.
    """
    graph = built.model.graph
    book = graph.book
    queries: dict[str, Query] = {}
    for title, version, headlines, alternative in unsure_rules(graph, built.result):
        if alternative and alternative not in queries:
            query = _of_a_ruling(book, book.ruleset.amendments[alternative])
            queries[alternative] = query._replace(headlines=headlines)
        elif not alternative and version.address not in queries:
            address, blanks = version.address, blanks_at(book, version.address)
            says = _in_force(book, address, blanks)
            queries[address] = Query(
                address, address, title, version.origin, says, blanks, False, headlines
            )
    for doubt in (rulings or Rulings(graph, built.result)).of_the_sheet:
        query = queries.get(doubt.id) or _of_a_ruling(book, book.ruleset.amendments[doubt.id])
        queries[doubt.id] = query._replace(doubts=((name, doubt),))
    base = book.ruleset.catalogs[0].id
    return [
        query for query in queries.values() if query.origin.catalog == base and query.origin.page
    ]


def _of_a_ruling(book: Rulebook, alternative: Amendment) -> Query:
    assert alternative.instead_of
    _, address, origin = alternative.instead_of
    blanks = blanks_of(book, alternative)
    says = _in_force(book, address, blanks)
    return Query(alternative.id, address, _title(book, alternative.id), origin, says, blanks, True)


def _title(book: Rulebook, key: str) -> str:
    """The title of an address or a ruling; or the key itself, if these rules have nothing there."""
    amendment = book.ruleset.amendments.get(key)
    if ruling := amendment and amendment.instead_of:
        title = address_title(book, ruling.address)
        return ruling.title if title == ruling.address else title
    return address_title(book, key)


def _in_force(book: Rulebook, address: str, blanks: list[Blank]) -> str:
    """The figure or formula that is in force at an address, in words."""
    own = [blank for blank in blanks if blank.address == address]
    if own and own[0].formula and (printed := history_of(book, address)[-1].formula):
        return WordedRule(book, printed._replace(text=own[0].formula), address).words
    return own[0].now if own else ""


def by_page(of_designs: Iterable[list[Query]], answered: Iterable[str]) -> dict[str, list[Query]]:
    """The open queries by page. The page that matters most comes first, and so on each page."""
    merged: dict[str, Query] = {}
    for query in (query for queries in of_designs for query in queries):
        earlier = merged.get(query.key, query._replace(headlines=0, doubts=()))
        doubts = sorted(
            earlier.doubts + query.doubts, key=lambda pair: pair[1].weight, reverse=True
        )
        merged[query.key] = earlier._replace(
            headlines=earlier.headlines + query.headlines, doubts=tuple(doubts)
        )
    in_book_order = sorted(
        (merged[key] for key in merged.keys() - answered),
        key=lambda query: (natural_order(query.origin.page.removeprefix("c. ")), query.title),
    )
    pages: dict[str, list[Query]] = {}
    for query in sorted(in_book_order, key=lambda query: query.weight, reverse=True):
        pages.setdefault(query.origin.reference, []).append(query)
    return pages


def answers_in(catalogs: Iterable[Catalog], designs: Iterable[Built]) -> list[SavedAnswer]:
    books = [design.model.graph.book for design in designs]
    saved_answers = []
    for amendment in (amendment for catalog in catalogs for amendment in catalog.amendments):
        verdict: Verdict = (
            "says" if amendment.edits else "alternative" if amendment.needs else "as printed"
        )
        says = formula_text(amendment.edits[0].value) if amendment.edits else ""
        for key, _, _ in amendment.settles:
            title = next((label for book in books if (label := _title(book, key)) != key), key)
            saved_answers.append(SavedAnswer(key, title, verdict, says, amendment.summary))
    return saved_answers


def answer_to(query: Query, verdict: Verdict, typed: Mapping[int, str] = {}) -> BookAnswer:
    """The answer to a query. `typed` has what the book says for some of its blanks, by index."""
    answer = BookAnswer(query.key, query.title, query.origin, verdict)
    if verdict == "alternative" and not query.has_alternative:
        raise refusal(f'"{query.title}" has no other reading to choose', None)
    if verdict != "says":
        return answer
    if not query.blanks:
        fix = "choose one of its readings, or write a house rule"
        raise refusal(f'"{query.title}" has no figure to type', None, fix)
    blanks = query.blanks
    values = {
        index: blanks[index].read(text.strip()) for index, text in typed.items() if text.strip()
    }
    if not values:
        raise refusal("type what your book says", None)
    values = {
        index: value for index, value in values.items() if not blanks[index].is_unchanged(value)
    }
    if not values:
        return answer._replace(verdict="as printed")
    phrases = (_value_in_words(query, blanks[index], value) for index, value in values.items())
    return answer._replace(sets=filled_in(values, blanks), says=joined([*phrases]))


def _value_in_words(query: Query, blank: Blank, value: object) -> str:
    if blank.address != query.address:
        return f'{blank.shown(value)} for "{blank.label}"'
    is_all_of_it = blank.span in ((0, 0), (0, len(blank.formula)))
    return blank.shown(value) if is_all_of_it else f"{value} in place of {blank.now}"


def formula_for(book: Rulebook, query: Query, typed: str) -> BookAnswer | None:
    """The answer, if what is typed is a whole formula for the rule in doubt, not just a figure."""
    is_a_figure = typed_figures.figure_in(typed, book.ruleset.units) or change_worded(typed, NUMBER)
    if is_a_figure or not set_or_wrap.member_at(book, query.address):
        return None
    text = set_or_wrap.as_meant(book, query.address, typed)
    is_a_choice = any(blank.choices for blank in query.blanks)
    if is_a_choice or isinstance(tree_of(text), nodes.Number | None):
        return None
    formula = Formula(text, Location.typed("", text), query.address.partition(".")[0])
    words = WordedRule(book, formula, query.address).words
    return BookAnswer(query.key, query.title, query.origin, "says", {query.address: text}, words)
