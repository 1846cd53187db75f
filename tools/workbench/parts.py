"""Adding parts to a design, and removing them."""

import itertools
import re
from typing import Any

from flask import Blueprint

from wainwright.engine.binding.parts import Part
from wainwright.rules.inheritance import Kind
from wainwright.rules.names import listing
from wainwright.rules.problems import refusal
from wainwright.tools.workbench import forms
from wainwright.tools.workbench.context import (
    chosen_part,
    design,
    field,
    fields,
    go_to,
    html,
    is_metric,
    url,
)
from wainwright.tools.workbench.workspace import Built

routes = Blueprint("parts", __name__, url_prefix="/design")


def _kind(built: Built) -> Kind:
    if field("kind") not in built.model.graph.book.kinds:
        raise refusal("choose a kind of part from the list", None)
    return built.model.graph.book.kinds[field("kind")]


@routes.get("/add")
def add_form() -> str:
    built = design().last_built()
    kind = _kind(built)
    asked = forms.input_fields(built.model.graph.book, kind, is_metric())
    return html("add_part.html", part=chosen_part(built), kind=kind, fields=asked)


def _is_ordered(kind: Kind) -> bool:
    """Whether its rules ask where it stands in its list."""
    formulas = (stage.formula for member in kind.members.values() for stage in member.stages)
    return any(formula and re.search(r"\.position\b", formula.text) for formula in formulas)


def _free_name(holder: Part, kind: Kind) -> str:
    names = (f"{kind.name}_{number}" if number > 1 else kind.name for number in itertools.count(1))
    return next(each for each in names if each not in holder.children and each not in holder.lists)


@routes.post("/add")
def add() -> dict[str, Any]:
    file = design().for_editing(field("stamp"))
    built = design().last_built()
    holder, kind = chosen_part(built), _kind(built)
    keys: dict[str, object] = {}
    for key, typed in fields().items():
        member = kind.members.get(key.removeprefix("input-"))
        if member and key.startswith("input-") and typed.strip():
            keys[member.name] = forms.as_toml(member.type, typed.strip(), is_metric())
    if _is_ordered(kind):
        number = file.add_to_list(holder.path, kind.name, keys, design().workspace.files())
        name = f"{kind.name}.{number}"
    else:
        name = _free_name(holder, kind)
        file.add_part(holder.path, name, keys if name == kind.name else {"kind": kind.name, **keys})
    design().commit(file)
    return go_to(url("/design", part=holder.key(name)))


@routes.post("/remove")
def remove() -> dict[str, Any]:
    file = design().for_editing(field("stamp"))
    built = design().last_built()
    part = chosen_part(built)
    if part.parent is None or part.is_automatic:
        raise refusal("this part is always there", None)
    going = set(part.walk())
    if users := [
        each.label
        for each in built.model.graph.parts
        if not (each in going or each.is_automatic)
        and any(linked in going for name, linked in each.links.items() if name in each.given)
    ]:
        raise refusal(f"other parts name this one: {listing(users)}", None, "change those first")
    file.remove_part(part.path, design().workspace.files())
    design().commit(file)
    return go_to(url("/design", part=part.parent.path))
