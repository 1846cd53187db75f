"""From what someone calls a rule, such as "top speed", to its address."""

import re
from collections.abc import Iterator

from wainwright.rules.assembly.assembled import Assembly
from wainwright.rules.browsing.searching import search_topics
from wainwright.rules.browsing.tables import cell_title
from wainwright.rules.browsing.titles import address_title, rows_at, table_cells_at
from wainwright.rules.browsing.topics import Topic, member_topic, topics
from wainwright.rules.reading.tables import EVERY
from wainwright.rules.sources.locations import Location
from wainwright.rules.sources.names import find, is_path, nearest
from wainwright.rules.sources.problems import FileNote, refusal
from wainwright.rules.sources.words import Gist, gist, joined, several_meanings

_MOST_GUESSES = 4


def addresses_in(book: Assembly, owner: str) -> list[str]:
    if owner in book.kinds:
        return [f"{owner}.{name}" for name in book.kinds[owner].members]
    table = book.tables[owner]
    return [f"{owner}.{row}.{column}" for row in table.rows for column in table.columns]


def find_address(book: Assembly, typed: str) -> str | None:
    """The address of a kind, table, member, cell or row, however it was quoted or spelled."""
    text = re.sub(r"[\"'\u2018\u2019\u201c\u201d]", "", typed).strip()
    first, _, rest = text.partition(".")
    owner = find(first, [*book.kinds, *book.tables])
    if owner is None or "." not in text:
        return owner
    if owner in book.tables and _is_of_many_cells(book, f"{owner}.{rest}"):
        return f"{owner}.{rest.lower()}"
    addresses = addresses_in(book, owner)
    if address := find(text, addresses) or find(
        re.sub(r"(?<=\.)[A-Za-z]+(?=\d+(\.|$))", "", text), addresses
    ):
        return address
    return f"{owner}.{rest}" if owner in book.tables and rows_at(book.tables[owner], rest) else None


def _is_of_many_cells(book: Assembly, address: str) -> bool:
    owner, _, rest = address.partition(".")
    return EVERY in rest and owner in book.tables and bool(table_cells_at(book.tables[owner], rest))


def is_one_rule(book: Assembly, address: str) -> bool:
    """Whether `address` is of a member, a cell, or the cells that a * stands for."""
    return _is_of_many_cells(book, address) or address in addresses_in(
        book, address.partition(".")[0]
    )


def meanings(book: Assembly, typed: str, of_one_rule: bool = False) -> list[str]:
    """The addresses that `typed` could mean, as an address or as a label."""
    exact = find_address(book, typed)
    if exact and (not of_one_rule or is_one_rule(book, exact)):
        return [exact]
    words = gist(typed)
    candidates = [] if is_path(typed) else list(_labelled(book, words))
    candidates = [
        topic
        for topic in candidates
        if not of_one_rule or topic.sort in ("rule", "working", "cell")
    ]
    for is_likelier in (
        lambda topic: topic.sort != "working",
        lambda topic: gist(topic.label) <= words,
        lambda topic: topic.sort in ("part", "family", "table"),
        lambda topic: gist(topic.address.rpartition(".")[2]) == gist(topic.label),
    ):
        candidates = list(filter(is_likelier, candidates)) or candidates
    return list(dict.fromkeys(topic.address for topic in candidates)) or ([exact] if exact else [])


def _labelled(book: Assembly, words: Gist) -> Iterator[Topic]:
    """The topics whose label, alone or with its owner's, has just these words."""
    candidates = [topic for topic in topics(book) if topic.sort != "amendment"]
    for kind in (kind for kind in book.kinds.values() if gist(kind.label) < words):
        candidates += (member_topic(kind, member) for member in kind.members.values())
    for topic in candidates:
        names = [gist(text) for text in (topic.label, *topic.aliases)]
        is_enough = words in names and topic.sort != "row"
        if is_enough or any(name | gist(topic.owner) == words for name in names if topic.owner):
            yield topic
    for table in (table for table in book.tables.values() if gist(table.label) < words):
        for row, column in ((row, column) for row in table.rows for column in table.columns):
            if gist(title := cell_title(table, row, column)) == words:
                yield Topic(f"{table.name}.{row}.{column}", "cell", title, table.origin)


def address_named(book: Assembly, typed: str, location: Location, of_one_rule: bool = False) -> str:
    """The one address that `typed` means, of a member or cell if `of_one_rule`; or InputError."""
    addresses = meanings(book, typed, of_one_rule)
    if addresses[1:]:
        raise several_meanings(
            typed, {address: address_title(book, address) for address in addresses}, location
        )
    if not addresses:
        hint = FileNote(
            "wain search WORDS finds a rule; wain why DESIGN FIGURE ends with its address"
        )
        raise refusal(
            f'there is nothing at "{typed}" in these rules', location, _guess(book, typed), hint
        )
    if of_one_rule and not is_one_rule(book, addresses[0]):
        whole = "row" if "." in addresses[0] else "kind or table"
        fix = FileNote(f"wain show {addresses[0]} lists what is in it")
        raise refusal(f'"{typed}" is a whole {whole}', location, fix)
    return addresses[0]


def _guess(book: Assembly, typed: str) -> str:
    first = typed.partition(".")[0]
    owner = find_address(book, first)
    names = addresses_in(book, owner) if owner else [*book.kinds, *book.tables]
    if " " not in typed.strip() and (near := nearest(typed if owner else first, names)):
        return f'did you mean "{near}"?'
    titles = [
        f'"{topic.title}"' for topic in search_topics(book, typed) if topic.sort != "amendment"
    ]
    return f"did you mean {joined(titles[:_MOST_GUESSES], 'or')}?" if titles else ""
