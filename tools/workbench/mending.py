"""The page on which a design that does not build is mended."""

from contextlib import suppress
from typing import Any, NamedTuple

from flask import Blueprint

from wainwright.rules.reading import read_toml, text_of
from wainwright.rules.sources import (
    InputError,
    Keys,
    Problem,
    is_shipped,
    refusal,
    shipped_catalog_paths,
)
from wainwright.tools.editing.drafts.toml_file import number_or_text
from wainwright.tools.editing.edits import Edit
from wainwright.tools.editing.intentions.intention import Outcome
from wainwright.tools.editing.intentions.mending import ReplaceText, Retype, TakeOut
from wainwright.tools.editing.intentions.rule_lists import DesignRuleList
from wainwright.tools.workbench.context import design, field, fields, html, workspace
from wainwright.tools.workbench.edits import Action, PreviewRegions, edit
from wainwright.tools.workbench.open_design import CurrentBuild

routes = Blueprint("mending", __name__, url_prefix="/mend")
_MOST_FAULTS = 20


class Fault(NamedTuple):
    """A problem, with where in the GM's files it can be mended."""

    problem: Problem
    file: str = ""  # empty unless it is in one of the GM's own
    keys: Keys = ()  # of what can be taken out
    typed_at: Keys = ()  # of what can be typed afresh
    text: str = ""

    @property
    def can_go(self) -> bool:
        """Whether the faulty key can be taken out.

        One of a list of parts cannot, since others may name the later ones by number.
        """
        return bool(self.keys) and (isinstance(self.keys[-1], str) or bool(self.text))

    @property
    def rule(self) -> str:
        """The id of the house rule that the fault is in; empty if there is none."""
        return (
            str(self.keys[1]) if self.keys[1:] and str(self.keys[0]).lower() == "amendment" else ""
        )


def _fault(problem: Problem) -> Fault:
    at = problem.location
    if not (at and at.source.is_file) or at.source.is_shipped:
        return Fault(problem)
    fault = Fault(problem, workspace().name(at.source.path))
    with suppress(InputError, LookupError, TypeError):
        value: Any = read_toml(at.source.path, workspace().files().read(at.source.path))[0]
        for key in (keys := at.as_written()):
            value = value[key]
        if problem.missing_key:  # at the top, the problem points at the line that gives the kind
            table = keys if isinstance(value, dict) else keys[:-1]
            return fault._replace(keys=table, typed_at=(*table, problem.missing_key))
        is_typed = not (problem.on_key or isinstance(value, dict | list))
        return fault._replace(
            keys=keys, typed_at=keys if is_typed else (), text=str(value) if is_typed else ""
        )
    return fault


def _faults(current: CurrentBuild) -> list[Fault]:
    return list(map(_fault, current.problems[:_MOST_FAULTS]))


def page() -> str:
    opened, files = design(), workspace().files()
    current = opened.current()
    faults, texts = _faults(current), {}
    for name in dict.fromkeys([opened.name, *(fault.file for fault in faults if fault.file)]):
        with suppress(InputError):  # what is not UTF-8 is left alone, so that nothing is lost
            texts[name] = text_of(name, files.read(workspace().path(name)))
    listed, entries = DesignRuleList(opened.path, workspace().contents()), None
    with suppress(InputError):
        entries = listed.entries()
    offers = [
        entry
        for entry in (*shipped_catalog_paths(), *listed.own_catalogs())
        if entry not in (entries or ())
    ]
    return html("mend.html", faults=faults, texts=texts, entries=entries, offers=offers)


def _chosen() -> tuple[Fault, str]:
    """The fault that the request names, and the path of its file."""
    faults = {
        str(number): candidate for number, candidate in enumerate(_faults(design().current()))
    }
    fault = faults.get(field("fault"))
    if not (fault and (fault.keys or fault.typed_at)):
        raise refusal("that has been mended already", None)
    return fault, workspace().path(fault.file)


def _verdict(tried: Edit[Outcome]) -> PreviewRegions:
    return PreviewRegions(
        {"verdict": html("verdict.html", problems=tried.build(design().path).problems)}
    )


@edit(routes, "/set", with_rules=True)
def set_value() -> Action[Outcome]:
    fault, path = _chosen()
    if not (fault.typed_at and field("value")):
        raise refusal("type what it should be", None)

    def vet(tried: Edit[Outcome]) -> None:
        for problem in tried.build(design().path).problems:
            at = problem.location
            if at and at.source.path == path and at.as_written() == fault.typed_at:
                raise InputError(problem)

    return Action(
        Retype(path, fault.typed_at, number_or_text(field("value"))), preview=_verdict, vet=vet
    )


@edit(routes, "/remove", with_rules=True)
def remove() -> Action[Outcome]:
    fault, path = _chosen()
    if not fault.can_go:
        raise refusal("this cannot be taken out here", None, "change it in the text below")
    return Action(TakeOut(path, fault.keys[:2] if fault.rule else fault.keys))


@edit(routes, "/text", with_rules=True)
def rewrite() -> Action[Outcome]:
    path = workspace().path(field("name"))
    if path not in design().current().snapshot.digests or is_shipped(path):
        raise refusal("the design does not use that file", None)
    return Action(ReplaceText(path, fields().get("text", "")), preview=_verdict)
