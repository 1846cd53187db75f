"""Where a GM overrules the book for one design: waivers and pins."""

from typing import Any, NamedTuple

from flask import Blueprint

from wainwright.engine.binding.parts import Part
from wainwright.engine.running.gaps import ABSENT
from wainwright.rules.definitions.designs import EVERY_PART
from wainwright.rules.reading.leaves import path_words
from wainwright.rules.sources.files import identity
from wainwright.rules.sources.problems import refusal
from wainwright.tools.editing.copies import give
from wainwright.tools.editing.folders import Built
from wainwright.tools.editing.typed_figures import as_toml, unit_shown
from wainwright.tools.workbench.context import (
    chosen_part,
    design,
    field,
    is_metric,
    is_together,
    sheet_html,
)
from wainwright.tools.workbench.edits import Edit, Preview, edit

routes = Blueprint("rulings", __name__, url_prefix="/design")
_PINS, _WAIVERS = ("pin",), ("waive",)


class Pin(NamedTuple):
    name: str
    label: str
    pinned: str
    computed: str


def controls(built: Built, part: Part) -> dict[str, Any]:
    result, members, top = built.result, part.kind.members, built.model.graph.top
    values = [
        each
        for each in members.values()
        if each.sort == "value" and (each.type.sort != "text" or each.type.is_choice)
        if result.comparable(part.key(each.name)) is not ABSENT or each.name == field("pin")
        if not each.naming.is_working or each.name == field("pin")
        if not result.compiled.slot(part.key(each.name)).stands_for
    ]
    values.sort(key=lambda each: (not each.keys.get("headline"), each.label.casefold()))
    units = {m.name: unit_shown(m.type, is_metric()) for m in values if m.type.sort == "number"}

    def printed(key: str) -> str:
        return result.printed(part.key(key), is_metric())

    checks = {c.name: result.compiled.title(c.key).label for c in result.compiled.checks}
    return {
        "pins": [Pin(n, members[n].label, printed(n), printed(f"{n}:computed")) for n in part.pins],
        "pinnable": {
            m.name: m.label + (f" ({u})" if (u := units.get(m.name)) else "") for m in values
        },
        "pinning": field("pin"),
        "waived_everywhere": {
            name: checks.get(name, name)
            for name, setting in top.waivers_within.items()
            if setting.value is not False
        },
    }


@edit(routes, "/pin")
def pin() -> Edit:
    part, file, name = chosen_part(design().built()), design().file(), field("name")
    if name not in part.kind.members:
        raise refusal("choose the figure to pin", None)
    if field("unpin"):
        give(file, part, name, None, is_together(), _PINS)
        if name in part.pins and not file.changes():
            own = identity(part.pins[name].location.source.path) == identity(file.path)
            where = "for all of its copies" if own else "in the design that this one starts from"
            raise refusal(f"it is pinned {where}", None, "take the pin out there")
    elif (value := as_toml(part.kind.members[name].type, field("value"), is_metric())) is None:
        raise refusal("say what it is to be pinned at", None)
    else:
        give(file, part, name, value, is_together(), _PINS)
    return Edit(
        file.changes(), shown=lambda after: Preview({"sheet": sheet_html(after.required())})
    )


@edit(routes, "/waive")
def waive() -> Edit:
    def is_waived(built: Built) -> bool | None:
        checks = built.model.compiled.checks
        return next((each.waiver is not None for each in checks if each.key == path), None)

    built, file, check = design().built(), design().file(), field("check")
    path = ".".join(filter(None, (field("owner"), check)))
    if is_waived(built) is None:
        raise refusal("the design no longer has that rule", None)
    owner = next(each for each in built.model.graph.parts if each.path == field("owner"))
    reason = field("reason") or True
    if field("on") == "everywhere":
        name = path_words(check)
        file.drop_all(lambda e: e.under == _WAIVERS and e.path[-1:] == name and e.value is False)
        file.set_under(_WAIVERS, f"{EVERY_PART}.{check}", reason)
    else:
        give(file, owner, check, reason if field("on") else None, is_together(), _WAIVERS)
    if not field("on") and is_waived(design().tried(file.changes()).required()):
        # It is waived in another file, for every copy, or for the whole design.
        give(file, owner, check, False, is_together(), _WAIVERS)
    return Edit(file.changes())


@edit(routes, "/enforce")
def enforce_everywhere() -> Edit:
    file, check = design().file(), field("check")
    setting = design().built().model.graph.top.waivers_within.get(check)
    if setting is None:
        raise refusal("that rule is no longer waived", None)
    if identity(setting.location.source.path) == identity(file.path):
        keys = setting.location.keys
        file.drop_all(lambda leaf: leaf.keys == keys)
    else:
        file.set_under(_WAIVERS, f"{EVERY_PART}.{check}", False)
    return Edit(file.changes())
