"""Adding parts to a design, and arranging and removing them."""

from collections.abc import Callable
from typing import Any

from flask import Blueprint

from wainwright.engine.binding.parts import Part
from wainwright.engine.binding.titles import part_titles
from wainwright.rules.assembly.kinds import Kind
from wainwright.rules.browsing.kinds import on_offer
from wainwright.rules.browsing.topics import by_chapter, other_names
from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.sources import limits
from wainwright.rules.sources.problems import refusal
from wainwright.tools.editing import sources
from wainwright.tools.editing.arranging import Arranger, neighbour
from wainwright.tools.editing.copies import copies_of
from wainwright.tools.editing.folders import Built
from wainwright.tools.editing.typed_figures import as_toml
from wainwright.tools.workbench import part_fields
from wainwright.tools.workbench.context import (
    chosen_part,
    design,
    field,
    fields,
    html,
    is_metric,
    is_together,
    sheet_html,
    url,
    workspace,
)
from wainwright.tools.workbench.edits import Edit, Preview, edit

routes = Blueprint("parts", __name__, url_prefix="/design")
_ALL_COPIES = "*"


def controls(built: Built, part: Part, listed: set[str], together: bool) -> dict[str, Any]:
    graph = built.model.graph
    others = on_offer(graph.book, sources.kinds_for(part))
    return {
        "fitting": by_chapter(graph.book, on_offer(graph.book, part.kind.holds)),
        "slots": sources.open_slots(graph.book, part),
        "other_names": lambda kind: other_names(graph.book, kind),
        "adding": field("add"),
        "like": field("like"),
        "is_in_a_slot": bool(others),
        "other_kinds": {each.name: each.label for each in others} if others[1:] else {},
        "places": _places(built, part, listed, together),
        "can_shift": [bool(neighbour(part, is_up)) for is_up in (True, False)],
        "copy_count": sum(each.parent is part.parent for each in copies_of(graph, part)),
        "left_out": [] if part.parent else list(design().file().left_out()),
    }


def _places(built: Built, part: Part, listed: set[str], together: bool) -> dict[str, str]:
    """Where it could be moved to. After each path is a mark: a star, if its copies are meant."""
    graph, inside, found = built.model.graph, set(part.walk()), {}
    inside |= {each for copy in copies_of(graph, part) * together for each in copy.walk()}
    for holder, title in part_titles(graph.parts).items():
        if holder.path in listed and holder not in inside and part.is_a(holder.kind.holds):
            copies = copies_of(graph, holder)
            if copies[1:] and holder is copies[0] and part.parent not in copies:
                found[holder.path + _ALL_COPIES] = f"{title} (all {len(copies)} copies)"
            if part.parent not in (copies if together else [holder]):
                found[holder.path + "."] = title
    return found


def _kind(book: Rulebook) -> Kind:
    if field("kind") not in book.kinds:
        raise refusal("choose a kind of part from the list", None)
    return book.kinds[field("kind")]


def _page_of(path: str) -> str:
    return url("/design", part=path, **({"alone": "1"} if field("alone") == "1" else {}))


@routes.get("/add")
def add_form() -> str:
    built = design().built()
    book = built.model.graph.book
    asked = part_fields.input_fields(book, _kind(book), is_metric())
    asked = part_fields.with_parts(asked, _kind(book), built.model.graph)
    asked = [part_fields.as_described(each, field("like")) for each in asked]
    part, kind = chosen_part(built), _kind(book)
    return html(
        "add_part.html",
        part=part,
        kind=kind,
        fields=asked,
        together=is_together(),
        slot=field("slot"),
    )


def inputs_typed(kind: Kind) -> dict[str, object]:
    """From a form that has a field for each."""
    keys: dict[str, object] = {"name": field("title")} if field("title") else {}
    for key, typed in fields().items():
        member = kind.members.get(key.removeprefix("input-"))
        if member and key.startswith("input-") and typed.strip():
            keys[member.name] = as_toml(member.type, typed.strip(), bool(field("in_metric")))
    return keys


def _added(kind: Kind, keys: dict[str, object]) -> Edit:
    built, file = design().built(), design().file()
    graph, holder = built.model.graph, chosen_part(built)
    slot = field("slot")
    if slot and (holder.kind.members.get(slot), kind) not in sources.open_slots(graph.book, holder):
        raise refusal("that place is not free for it", None)
    path = sources.add(file, graph, holder, kind, keys, workspace().files(), is_together(), slot)
    return Edit(
        file.changes(),
        _page_of(path),
        lambda after: Preview({"sheet": sheet_html(after.required())}),
    )


@edit(routes, "/add")
def add() -> Edit:
    kind = _kind(design().built().model.graph.book)
    return _added(kind, inputs_typed(kind))


def _loans(part: Part) -> list[sources.Loan]:
    kinds = sources.kinds_for(part) if field("instead") else part.kind.holds
    kinds = frozenset([field("kind")]) if field("kind") else kinds
    return list(sources.loans(design().built().model.graph, kinds, workspace().contents()))


@routes.get("/borrow")
def borrow_form() -> str:
    part = chosen_part(design().built())
    instead, together = field("instead"), is_together()
    return html("borrow.html", part=part, loans=_loans(part), instead=instead, together=together)


@edit(routes, "/borrow")
def borrow() -> Edit:
    built, file = design().built(), design().file()
    part = chosen_part(built)
    if not (loan := next((each for each in _loans(part) if each.entry == field("entry")), None)):
        raise refusal("choose what to take from the list", None)
    if not field("instead"):
        return _added(loan.kind, {"from": loan.entry})
    sources.replace(file, built.model.graph, part, loan, workspace().files())
    return Edit(file.changes(), _page_of(part.path))


@edit(routes, "/kind")
def change_kind() -> Edit:
    built, file = design().built(), design().file()
    graph, part = built.model.graph, chosen_part(built)
    kinds = {each.name: each for each in on_offer(graph.book, sources.kinds_for(part))}
    if field("value") not in kinds:
        raise refusal("choose a kind of part from the list", None)
    sources.replace(file, graph, part, kinds[field("value")], workspace().files())
    notice = (
        "It keeps the inputs that the two kinds share. Any figure that it must have is a stand-in."
    )
    return Edit(file.changes(), notice=notice)


def _arranged(act: Callable[[Arranger], str | None]) -> Edit:
    """`act` gives the path of the part to show afterwards, if not the holder."""
    built, file = design().built(), design().file()
    part, together = chosen_part(built), is_together()
    path = act(Arranger(file, built.model.graph, workspace().contents(), part, together))
    path = path or (part.parent.path if part.parent else "")
    return Edit(file.changes(), go="" if path == part.path else _page_of(path))


@edit(routes, "/remove")
def remove() -> Edit:
    return _arranged(Arranger.remove)


@edit(routes, "/duplicate")
def duplicate() -> Edit:
    return _arranged(Arranger.duplicate)


@edit(routes, "/shift")
def shift() -> Edit:
    return _arranged(lambda arranger: arranger.shift(field("way") == "up"))


@edit(routes, "/move")
def move() -> Edit:
    path, is_to_all = field("to")[:-1], field("to").endswith(_ALL_COPIES)
    holders = [each for each in design().built().model.graph.parts if each.path == path]
    if not (field("to") and holders):
        raise refusal("choose where it is to go", None)
    return _arranged(lambda arranger: arranger.move(holders[0], is_to_all))


@edit(routes, "/copies")
def copies() -> Edit:
    typed = field("value") or "1"
    if not (typed.isdecimal() and len(typed) < 9 and 1 <= int(typed) <= limits.PARTS):
        raise refusal(f"the number of copies is a whole number, from 1 to {limits.PARTS:,}", None)
    found = _arranged(lambda arranger: arranger.set_copies(int(typed)))
    return found._replace(shown=lambda after: Preview({"sheet": sheet_html(after.required())}))


@edit(routes, "/bring-back")
def bring_back() -> Edit:
    file = design().file()
    file.bring_back(field("path"))
    return Edit(file.changes())
