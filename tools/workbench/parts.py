"""Adding parts to a design, and removing them."""

import itertools

from flask import Blueprint

from wainwright.engine.binding.parts import Part
from wainwright.rules.assembly.kinds import Kind
from wainwright.rules.checking import terms
from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.sources.problems import refusal
from wainwright.tools.editing.references import follow_removal, refuse_if_counted_on
from wainwright.tools.editing.typed_figures import as_toml
from wainwright.tools.workbench import part_fields
from wainwright.tools.workbench.context import (
    chosen_part,
    design,
    field,
    fields,
    html,
    is_metric,
    sheet_html,
    url,
    workspace,
)
from wainwright.tools.workbench.edits import Edit, Preview, edit

routes = Blueprint("parts", __name__, url_prefix="/design")


def _kind(book: Rulebook) -> Kind:
    if field("kind") not in book.kinds:
        raise refusal("choose a kind of part from the list", None)
    return book.kinds[field("kind")]


@routes.get("/add")
def add_form() -> str:
    built = design().built()
    book = built.model.graph.book
    asked = part_fields.input_fields(book, _kind(book), is_metric())
    asked = part_fields.with_parts(asked, _kind(book), built.model.graph)
    asked = [part_fields.as_described(each, field("like")) for each in asked]
    return html("add_part.html", part=chosen_part(built), kind=_kind(book), fields=asked)


def _is_ordered(book: Rulebook, kind: Kind) -> bool:
    """Whether its rules ask where some part stands in its list."""
    checks = (each for m in kind.members.values() for each in book.stages_in_use(m).values())
    return any(
        isinstance(term, terms.About) and term.what == "position" and term.part
        for checked in filter(None, checks)
        for term in terms.within(checked.term)
    )


def _free_name(holder: Part, kind: Kind) -> str:
    names = (f"{kind.name}_{number}" if number > 1 else kind.name for number in itertools.count(1))
    return next(each for each in names if each not in holder.children and each not in holder.lists)


@edit(routes, "/add")
def add() -> Edit:
    built, file = design().built(), design().file()
    book = built.model.graph.book
    holder, kind = chosen_part(built), _kind(book)
    keys: dict[str, object] = {}
    for key, typed in fields().items():
        member = kind.members.get(key.removeprefix("input-"))
        if member and key.startswith("input-") and typed.strip():
            keys[member.name] = as_toml(member.type, typed.strip(), bool(field("in_metric")))
    if _is_ordered(book, kind):
        name = f"{kind.name}.{file.add_to_list(holder.path, kind.name, keys, workspace().files())}"
    else:
        name = _free_name(holder, kind)
        file.add_part(holder.path, name, keys if name == kind.name else {"kind": kind.name, **keys})
    go = url("/design", part=holder.key(name))
    return Edit(file.changes(), go, lambda after: Preview({"sheet": sheet_html(after.required())}))


@edit(routes, "/remove")
def remove() -> Edit:
    built, file, folder = design().built(), design().file(), workspace().contents()
    part = chosen_part(built)
    if part.parent is None or part.is_automatic:
        raise refusal("this part is always there", None)
    for variant in filter(None, map(folder.built, folder.users([file.path]))):
        path = variant.model.request.path
        refuse_if_counted_on(part, variant.model.graph, path, folder.files.read(path))
    follow_removal(file, built.model.graph, part)
    file.remove_part(part.path, folder.files)
    return Edit(file.changes(), go=url("/design", part=part.parent.path))
