"""Topics by some of their words, best first, however those are spelled or ordered."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple, TypeAlias

from wainwright.rules.assembly.assembled import Assembly
from wainwright.rules.browsing.spelling import endings_of, spellings_of
from wainwright.rules.browsing.tables import cell_title, column_heading
from wainwright.rules.browsing.titles import rows_at
from wainwright.rules.browsing.topics import Topic, topics
from wainwright.rules.cache.memory import HUGE, memoized
from wainwright.rules.definitions.catalogs import Table
from wainwright.rules.sources.words import SMALL_WORDS, Gist, words_of

_Spellings: TypeAlias = list[dict[str, float]]  # for each typed word, what it may be meant for

_PAGE = re.compile(r"\b(?:pages?|pp?\.?) *(B?\d+)[a-c]?\b|^\s*(\d+)[a-c]?\s*$", re.IGNORECASE)
_PAGES = re.compile(r"(B?)(\d+)[a-c]?(?:-(\d+))?")
_SIZE = re.compile(r"(?<![\w.])(?:TL ?)?\.?\d[\d.,]*(?:-?[a-z]+| [a-z]{1,2}\b)?", re.IGNORECASE)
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
_WORTH = {
    "part": 1.2,
    "table": 1.0,
    "row": 1.0,
    "rule": 0.95,
    "amendment": 0.9,
    "family": 0.9,
    "design": 0.9,
    "ready-made": 0.8,
}
_WORKING = 0.45
_MOST_SHARING = 2  # a choice that more kinds have, such as "standard", names none of them


class _Entry(NamedTuple):
    """A topic as the search holds it."""

    topic: Topic
    weights: dict[str, float]  # what each of its words is worth
    names: list[Gist]  # its label, and then its aliases
    options: list[Gist]  # for a part, its choices, what can be ticked, and its families
    is_a_house_rule: bool


class _Naming(IntEnum):
    """What the typed words are the whole name of."""

    NONE = 0
    OPTION = 1  # one option of a kind, with or without the kind's name
    READY_MADE = 2  # a design; or a ready-made part, if its name is more than one word
    KIND = 3
    HOUSE_RULE = 4  # a part, a table or a rule that the GM has added, by its very label


class _Rank(NamedTuple):
    """How well a topic answers a search. A greater one comes first."""

    naming: _Naming
    points: float


def search_topics(book: Assembly, typed: str, others: Sequence[Topic] = ()) -> list[Topic]:
    """The topics of the rules, and of `others`, that have every word typed, best first."""
    index = _index(book)
    entries = [*index.entries, *(_entry(book, topic) for topic in others)]
    entries, words = _on_the_page(typed, entries)
    if words is None:
        listed = [entry.topic for entry in entries if entry.topic.sort not in ("row", "working")]
        return sorted(listed, key=lambda topic: (topic.sort != "amendment", topic.sort == "rule"))
    own_words = {word for topic in others for word in words_of(topic.title)}
    for spellings in index.readings(words, own_words):
        if best := _ranked(entries, spellings, index.shared_options):
            return [_narrowed(book, topic, spellings) for topic in best]
    return []


def search_among(book: Assembly, typed: str, listed: Sequence[Topic]) -> list[Topic]:
    """The topics of a list that have every word typed, best first.

    A list is narrowed while its words are typed, so the last may be the start of any word in it.
    """
    entries, words = _on_the_page(typed, [_entry(book, topic) for topic in listed])
    if not (words and _main_words(words)):
        return [entry.topic for entry in entries]
    own_words = {word for entry in entries for word in entry.weights}
    readings = [*_index(book).readings(words, own_words)]
    readings.append([*readings[0][:-1], endings_of(_main_words(words)[-1], own_words)])
    return next(filter(None, (_ranked(entries, spellings, set()) for spellings in readings)), [])


def _on_the_page(typed: str, entries: list[_Entry]) -> tuple[list[_Entry], str | None]:
    """The entries on any page that is typed, and the other words; None if there is only a page."""
    page = _PAGE.search(typed := typed[:400])
    if not (page and any(entry.topic.origin.page for entry in entries)):
        return entries, typed
    words, number = _PAGE.sub(" ", typed, count=1), page[1] or page[2]
    on_page = [entry for entry in entries if is_on_page(entry.topic.origin.page, number)]
    return on_page, words if _main_words(words) else None


def _main_words(text: str) -> list[str]:
    meaningful = (word for word in words_of(text) if word not in _STOP_WORDS)
    return list(dict.fromkeys(meaningful))[:_MOST_WORDS]


def is_on_page(pages: str, page: str) -> bool:
    book, number = page.upper().rstrip("0123456789"), int(page.upper().lstrip("B")[:9])
    return any(
        letter == book and int(first) <= number <= int(last or first)
        for letter, first, last in _PAGES.findall(pages)
    )


class _Index:
    """The topics of some rules, and all their words."""

    def __init__(self, book: Assembly) -> None:
        self.entries = [_entry(book, topic) for topic in topics(book)]
        weights = [pair for entry in self.entries for pair in entry.weights.items()]
        self._known = {word for word, _ in weights}
        self._in_names = {word for word, weight in weights if weight > _TEXT}
        sharing = Counter(option for entry in self.entries for option in set(entry.options))
        self.shared_options = {option for option in sharing if sharing[option] > _MOST_SHARING}

    def readings(self, typed: str, more_words: set[str]) -> Iterator[_Spellings]:
        """The ways to read some words, each to be tried only if those before it find nothing.

        The last word may be unfinished; and a size, as in "30mm", may be for the designer to give.
        """
        known, in_names = self._known | more_words, self._in_names | more_words
        for words in map(_main_words, dict.fromkeys((typed, _SIZE.sub(" ", typed)))):
            spellings = [spellings_of(word, known, in_names) for word in words]
            yield spellings
            if words[1:]:
                yield [*spellings[:-1], endings_of(words[-1], in_names)]


_index = memoized(HUGE)(_Index)


def _entry(book: Assembly, topic: Topic) -> _Entry:
    names = [frozenset(_main_words(text)) for text in (topic.label, *topic.aliases)]
    options = [frozenset(_main_words(text)) for text in topic.near if topic.sort == "part"]
    is_a_house_rule = topic.sort in ("part", "table", "rule") and any(
        catalog.id == topic.origin.catalog
        and not (catalog.is_the_book or catalog.location.source.is_shipped)
        and catalog.requires
        for catalog in book.ruleset.catalogs
    )
    return _Entry(topic, _weights(book, topic), names, options, is_a_house_rule)


def _weights(book: Assembly, topic: Topic) -> dict[str, float]:
    """What each of a topic's words is worth in a search."""
    is_of_a_table = topic.sort in ("table", "row")
    table = book.tables[topic.address.partition(".")[0]] if is_of_a_table else None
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


def _ranked(entries: list[_Entry], spellings: _Spellings, shared_options: set[Gist]) -> list[Topic]:
    """The topics that have all the words, best first; and of equals, the first written."""
    for spelling in spellings:
        entries = [entry for entry in entries if not entry.weights.keys().isdisjoint(spelling)]
    ranks = [
        (_Rank(_naming(entry, spellings, shared_options), points), entry.topic)
        for entry in (entries if spellings else ())
        if (points := _points(entry, spellings))
    ]
    return [topic for _, topic in sorted(ranks, key=lambda ranked: ranked[0], reverse=True)]


def _naming(entry: _Entry, spellings: _Spellings, shared_options: set[Gist]) -> _Naming:
    if entry.is_a_house_rule and _says(entry.names[0], spellings):
        return _Naming.HOUSE_RULE
    is_a_name = any(_says(name, spellings) for name in entry.names)
    is_ready_made = entry.topic.sort == "ready-made"
    if is_a_name and (entry.topic.sort == "design" or (is_ready_made and spellings[1:])):
        return _Naming.READY_MADE
    if entry.topic.sort != "part":
        return _Naming.NONE
    if is_a_name:
        return _Naming.KIND
    described = [option | name for option in entry.options for name in entry.names]
    described += (option for option in entry.options if option not in shared_options)
    is_described = any(_says(words, spellings) for words in described)
    return _Naming.OPTION if is_described else _Naming.NONE


def _says(name: Gist, spellings: _Spellings) -> bool:
    """Whether the typed words are those of a name, with none over and none lacking."""
    return len(name) == len(spellings) and not any(map(name.isdisjoint, spellings))


def _points(entry: _Entry, spellings: _Spellings) -> float:
    """How well a topic answers to words that it has; 0 if it is not worth listing for them."""
    topic, weights = entry.topic, entry.weights
    points = [
        max(weights.get(word, 0.0) * share for word, share in spelling.items())
        for spelling in spellings
    ]
    if points[1:] and max(points) <= _TEXT and topic.sort != "amendment":
        return 0.0  # the words are only scattered through a note
    searched = {word: share for spelling in spellings for word, share in spelling.items()}
    shares = [
        sum(searched.get(word, 0.0) for word in name) / (len(name) or 1) for name in entry.names
    ]
    covered = max(shares[0], 0.8 * max(shares))
    is_its_own = any(weights.get(word) in (_LABEL, _ALIAS, _TEXT) for word in searched)
    if (topic.sort == "row" and not covered) or (
        topic.sort in ("rule", "working") and not is_its_own
    ):
        return 0.0  # its owner says it all
    covered += topic.sort == "row" and not searched.keys().isdisjoint(words_of(topic.owner))
    return (sum(points) + 3 * covered) * _WORTH.get(topic.sort, _WORKING)


def _narrowed(book: Assembly, topic: Topic, spellings: _Spellings) -> Topic:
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
