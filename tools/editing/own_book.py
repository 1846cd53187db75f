"""What a GM's own copy of the book says: a catalog of its own, apart from the house rules."""

import os
from collections.abc import Iterable
from typing import Literal, NamedTuple, TypeAlias

import tomli_w

from wainwright.engine.certainty.grounds import unsure_grounds
from wainwright.engine.certainty.rulings import Doubt, Rulings
from wainwright.rules.browsing.titles import address_title
from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.definitions.catalogs import Catalog
from wainwright.rules.definitions.records import Mention, Origin, formula_text
from wainwright.rules.review.verdicts import checked_rulebook
from wainwright.rules.selection.select import select
from wainwright.rules.sources.locations import is_shipped
from wainwright.rules.sources.names import natural_order
from wainwright.rules.sources.problems import refusal
from wainwright.tools.editing import aims
from wainwright.tools.editing.campaigns import Campaign
from wainwright.tools.editing.catalogs import entry_for, entry_from
from wainwright.tools.editing.documents import TomlFile
from wainwright.tools.editing.folders import Built
from wainwright.tools.editing.saving import Changes, drafted
from wainwright.tools.editing.typed_figures import as_formula, figure_in
from wainwright.tools.formats.handouts import in_words

Verdict: TypeAlias = Literal["as printed", "alternative", "says", "unchecked"]
_AS_PRINTED = "as-printed"
_ABOUT = "# What one copy of the book says, where Wainwright's sources left room for doubt.\n\n"


class Query(NamedTuple):
    """Something to look up in the book."""

    key: str  # the id of a ruling's alternative, or else the address
    address: str
    title: str
    origin: Origin
    says: str  # the figure or formula that is in force; empty for a ruling on more than one
    has_alternative: bool
    headlines: int = 0  # how many of them rest on it, over all the designs
    doubts: tuple[tuple[str, Doubt], ...] = ()  # the designs that its alternative would move

    @property
    def weight(self) -> tuple[object, ...]:
        effect = max((each.weight for _, each in self.doubts), default=(0.0, 0.0))
        return effect, self.origin.confidence == "doubtful", self.headlines


class Answer(NamedTuple):
    key: str
    title: str
    verdict: Verdict
    says: str = ""


def queries_of(name: str, built: Built) -> list[Query]:
    """All that one design leaves to look up in its book. Settled ones are among them."""
    graph = built.model.graph
    book = graph.book
    found: dict[str, Query] = {}
    for title, version, headlines, alternative in unsure_grounds(graph, built.result):
        address = version.address
        says = in_words(book, address.partition(".")[0], version.text)
        key = alternative or address
        found.setdefault(
            key, Query(key, address, title, version.origin, says, bool(alternative), headlines)
        )
    for doubt in Rulings(graph, built.result).of_the_sheet:
        title, address, origin = doubt.ruling
        known = found.get(doubt.id) or Query(doubt.id, address, title, origin, "", True)
        found[doubt.id] = known._replace(title=title, doubts=((name, doubt),))
    base = book.ruleset.catalogs[0].id
    return [each for each in found.values() if each.origin.catalog == base and each.origin.page]


def by_page(of_designs: Iterable[list[Query]], answered: Iterable[str]) -> dict[str, list[Query]]:
    """The open ones. The page that matters most comes first, and so on each page."""
    found: dict[str, Query] = {}
    for query in (each for queries in of_designs for each in queries):
        known = found.get(query.key, query._replace(headlines=0, doubts=()))
        doubts = sorted(known.doubts + query.doubts, key=lambda e: e[1].weight, reverse=True)
        found[query.key] = known._replace(
            headlines=known.headlines + query.headlines, doubts=tuple(doubts)
        )
    in_book_order = sorted(
        (found[key] for key in found.keys() - answered),
        key=lambda each: (natural_order(each.origin.page.removeprefix("c. ")), each.title),
    )
    pages: dict[str, list[Query]] = {}
    for query in sorted(in_book_order, key=lambda each: each.weight, reverse=True):
        pages.setdefault(query.origin.reference, []).append(query)
    return pages


def answers_in(catalogs: Iterable[Catalog], designs: Iterable[Built]) -> list[Answer]:
    books = [each.model.graph.book for each in designs]

    def title(key: str) -> str:
        rulings = (
            b.ruleset.amendments[key].instead_of for b in books if key in b.ruleset.amendments
        )
        titles = [each.title for each in rulings if each] or [address_title(b, key) for b in books]
        return next((each for each in titles if each != key), key)

    found = []
    for each in (amendment for catalog in catalogs for amendment in catalog.amendments):
        verdict: Verdict = "says" if each.edits else "alternative" if each.needs else "as printed"
        says = formula_text(each.edits[0].value) if each.edits else ""
        found += [Answer(name, title(name), verdict, says) for name, _, _ in each.settles]
    return found


def recorded(
    campaign: Campaign,
    book: Rulebook,
    queries: Iterable[Query],
    verdict: Verdict,
    typed: str = "",
    metric: bool = False,
) -> Changes:
    """The file with these answers in it, and each of the campaign's designs made to use it."""
    base = book.ruleset.catalogs[0]
    file = _opened(campaign, base)
    for query in queries:
        _forget(file, query.key)
        if verdict == "as printed":
            _tick(file, query.key)
        else:
            file.append(tomli_w.dumps({"amendment": _word(book, query, verdict, typed, metric)}))
    changes = file.changes()
    checked_rulebook(select([entry_for(file.path)], drafted(campaign.folder.files, changes)))
    return campaign.adoption(file.path, campaign.fleet([base.id]), changes)


def forgotten(campaign: Campaign, key: str) -> Changes:
    for catalog in campaign.own_books():
        if any(m.name == key for each in catalog.amendments for m in each.settles):
            _forget(file := TomlFile.opened(catalog.path, campaign.folder.files), key)
            return file.changes()
    raise refusal(f'you have not checked "{key}" against your book', None)


def _opened(campaign: Campaign, book: Catalog) -> TomlFile:
    if path := campaign.own_book_for([book.id]):
        return TomlFile.opened(path, campaign.folder.files)
    names = ("my-book", f"my-book-{book.id}")
    paths = {each: os.path.join(campaign.folder.top, f"{each}.toml") for each in names}
    name = next((each for each in names if not os.path.lexists(paths[each])), names[-1])
    heading = {"id": name, "title": "My copy of the book", "label": "Your book"}
    entry = Mention(book.id, book.location) if is_shipped(book.path) else entry_for(book.path)
    required = entry_from(campaign.folder.top, entry)
    text = tomli_w.dumps({"catalog": heading | {"requires": required, "is_the_book": True}})
    return TomlFile(paths[name], (_ABOUT + text).encode(), is_saved=False)


def _tick(file: TomlFile, key: str) -> None:
    if not file.has(("amendment", _AS_PRINTED)):
        ticks = {"label": "As in my book", "settles": [key]}
        file.append(tomli_w.dumps({"amendment": {_AS_PRINTED: ticks}}))
    else:
        file.at(("amendment", _AS_PRINTED, "settles")).multiline(True).append(key)


def _forget(file: TomlFile, key: str) -> None:
    for name, said in [*file.document.get("amendment", {}).items()]:
        if key in (settled := said.get("settles", ())):
            if name == _AS_PRINTED and settled[1:]:
                settled.remove(key)
            else:
                file.drop(("amendment", name))
    file.reread()


def _word(
    book: Rulebook, query: Query, verdict: Verdict, typed: str, metric: bool
) -> dict[str, object]:
    said: dict[str, object] = {"label": query.title, "page": query.origin.page}
    said |= {"confidence": "confirmed", "settles": [query.key]}
    said |= {"only_with": query.origin.amendment} if query.origin.amendment else {}
    if verdict == "alternative":
        if not query.has_alternative:
            raise refusal(f'"{query.title}" has no other reading to choose', None)
        said |= {"summary": query.origin.alternative, "needs": query.key}
    elif not query.says:
        raise refusal(
            f'"{query.title}" is more than one figure', None, "choose one of its readings"
        )
    elif not typed.strip():
        raise refusal("type what your book says", None)
    else:
        declared = aims.type_at(book, query.address)
        text = typed if figure_in(typed) else aims.as_meant(book, query.address, typed)
        text = as_formula(declared, text.strip(), metric)
        said |= {"summary": f"The book has {text}.", "set": {query.address: text}}
    name = query.key.rpartition("/")[2].replace(".", "-").replace("_", "-")
    return {name: said}
