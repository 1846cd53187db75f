"""Topics by some of their words, best first, however those are spelled or ordered."""

import difflib
import re
from collections.abc import Iterable, Mapping

from wainwright.rules.assembly.assembled import Assembly
from wainwright.rules.browsing.tables import cell_title, column_heading
from wainwright.rules.browsing.titles import rows_at
from wainwright.rules.browsing.topics import Topic, topics
from wainwright.rules.cache.memory import HUGE, memoized
from wainwright.rules.definitions.catalogs import Table
from wainwright.rules.sources.words import SMALL_WORDS, words_of

_PAGE = re.compile(r"\b(?:pages?|pp?\.?) *(B?\d+)[a-c]?\b|^\s*(\d+)[a-c]?\s*$", re.IGNORECASE)
_PAGES = re.compile(r"(B?)(\d+)[a-c]?(?:-(\d+))?")
_MOST_WORDS = 12
_STOP_WORDS = SMALL_WORDS | {
    "what",
    "where",
    "which",
    "how",
    "why",
    "is",
    "are",
    "do",
    "does",
    "did",
    "my",
}
# What a word is worth, by where it is found; and a topic, by its sort.
_LABEL, _ALIAS, _OWNER, _NEAR, _TEXT = 3.0, 2.6, 2.0, 1.6, 0.8
_WORTH = {"part": 1.2, "table": 1.0, "row": 1.0, "rule": 0.95, "amendment": 0.9, "family": 0.9}
_WORKING = 0.45


def search_topics(book: Assembly, typed: str) -> list[Topic]:
    page = _PAGE.search(typed)
    rest = _PAGE.sub(" ", typed, count=1)
    meaningful = (word for word in words_of(rest[:400]) if word not in _STOP_WORDS)
    words = list(dict.fromkeys(meaningful))[:_MOST_WORDS]
    index = _index(book)
    wanted = [
        (topic, weights)
        for topic, weights in index.weights
        if not page or is_on_page(topic.origin.page, page[1] or page[2])
    ]
    if not words:
        on_page = [topic for topic, _ in wanted if page and topic.sort not in ("row", "working")]
        return sorted(on_page, key=lambda topic: (topic.sort != "amendment", topic.sort == "rule"))
    spellings = [index.spellings_of(word) for word in words]
    scored = [(_score(topic, weights, spellings), topic) for topic, weights in wanted]
    most = max((count for (count, _), _ in scored), default=0)
    best = [match for match in scored if match[0][0] == most and most * 2 >= len(words)]
    best.sort(key=lambda match: -match[0][1])
    return [_narrowed(book, topic, spellings) for _, topic in best]


def is_on_page(pages: str, page: str) -> bool:
    book, number = page.upper().rstrip("0123456789"), int(page.upper().lstrip("B")[:9])
    return any(
        letter == book and int(first) <= number <= int(last or first)
        for letter, first, last in _PAGES.findall(pages)
    )


class _Index:
    def __init__(self, book: Assembly) -> None:
        self.weights = [(topic, _weights(book, topic)) for topic in topics(book)]
        self._vocabulary = sorted({word for _, weights in self.weights for word in weights})

    def spellings_of(self, word: str) -> dict[str, float]:
        """The indexed words that `word` may be meant for, each with how likely that is."""
        if not word.isalpha():
            return {word: 1.0}
        likelihoods = {
            candidate: 0.6
            for candidate in self._vocabulary
            if len(word) > 2 and candidate.startswith(word)
        }
        if word not in self._vocabulary:
            near = difflib.get_close_matches(word[:40], self._vocabulary, n=3, cutoff=0.75)
            likelihoods |= {candidate: 0.9 - 0.15 * number for number, candidate in enumerate(near)}
        stem = word.removesuffix("s") if len(word) > 3 else word
        return likelihoods | dict.fromkeys((stem, f"{stem}s", f"{stem}es"), 0.95) | {word: 1.0}


_index = memoized(HUGE)(_Index)


def _weights(book: Assembly, topic: Topic) -> dict[str, float]:
    """What each of a topic's words is worth in a search."""
    table = book.tables.get(topic.address.partition(".")[0])
    fields: list[tuple[Iterable[str], float]] = [
        ([topic.text], _TEXT),
        (_headings(table) if table else (), _TEXT),
        (topic.near, _NEAR),
        ([topic.owner], _OWNER),
        (topic.aliases, _ALIAS),
        ([topic.label], _LABEL),
    ]
    return {word: weight for texts, weight in fields for text in texts for word in words_of(text)}


def _headings(table: Table) -> list[str]:
    bands = [
        f"{key.label} {value:g}"
        for row in table.rows.values()
        for key, value in zip(table.keys, row.keys, strict=True)
        if isinstance(value, float) and not key.unit.text
    ]
    return [*(column_heading(table, name) for name in table.columns), *bands]


def _score(
    topic: Topic, weights: Mapping[str, float], spellings: list[dict[str, float]]
) -> tuple[int, float]:
    """How many of the words a topic has, and how well it answers to them."""
    points = [
        max(weights.get(word, 0.0) * share for word, share in spelling.items())
        for spelling in spellings
    ]
    searched = {word for spelling in spellings for word in spelling}
    label, *aliases = (set(words_of(text)) - SMALL_WORDS for text in (topic.label, *topic.aliases))
    shares = [len(name & searched) / (len(name) or 1) for name in (label, *aliases)]
    covered = max(shares[0], 0.8 * max(shares))
    is_its_own = any(weights.get(word) in (_LABEL, _ALIAS, _TEXT) for word in searched)
    if (topic.sort == "row" and not covered) or (
        topic.sort in ("rule", "working") and not is_its_own
    ):
        return 0, 0.0  # its owner says it all
    covered += topic.sort == "row" and not searched.isdisjoint(words_of(topic.owner))
    return sum(map(bool, points)), (sum(points) + 3 * covered) * _WORTH.get(topic.sort, _WORKING)


def _narrowed(book: Assembly, topic: Topic, spellings: list[dict[str, float]]) -> Topic:
    """`topic`; or for a table or row, the one cell that the rest of the words pick out."""
    name, _, start = topic.address.partition(".")
    if topic.sort not in ("table", "row"):
        return topic
    table, title_words = (
        book.tables[name],
        set(words_of(" ".join((topic.title, *topic.aliases, *topic.near)))),
    )
    rest = [spelling for spelling in spellings if title_words.isdisjoint(spelling)]
    rows = rows_at(table, start) if start else table.rows
    cells = [
        (row, column)
        for row in (rows if rest else ())
        for column in table.columns
        if not any(
            set(words_of(cell_title(table, row, column))).isdisjoint(spelling) for spelling in rest
        )
    ]
    if len(cells) != 1:
        return topic
    [(row, column)] = cells
    origin = table.rows[row].cells[column][-1].origin
    return Topic(f"{name}.{row}.{column}", "cell", cell_title(table, row, column), origin)
