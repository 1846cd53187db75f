"""The one way in which every view changes a file.

An edit is a function from the request to the changes that it would make. Sent with `preview`, it is
tried and shown; without, it is tried on this design and on all that share its files, and saved.
"""

import functools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

from flask import Blueprint

from wainwright.rules.sources.names import listing
from wainwright.tools.editing import previews
from wainwright.tools.editing.folders import Built
from wainwright.tools.editing.previews import Trial
from wainwright.tools.editing.saving import Changes
from wainwright.tools.workbench.context import design, field, is_metric, opened, workspace

Answer: TypeAlias = dict[str, Any]
_EFFECTS_TOLD, _DESIGNS_TOLD = 4, 3


class Preview(NamedTuple):
    regions: dict[str, str]  # by their ids
    is_unfinished: bool = False  # so the page is to ask again


class Edit(NamedTuple):
    changes: Changes
    go: str = ""  # the page to show once it is saved, if not the same one
    shown: Callable[[Any], Preview] | None = (
        None  # given the open design's Reading, if there is one
    )
    vet: Callable[[str, Built], None] | None = None  # may refuse, for another design's sake
    tells_effects: bool = False  # once it is saved, since it has no preview
    notice: str = ""  # to say once it is saved, if not the usual
    is_of_whole_designs: bool = False  # so it is undone only from the library


def only_once(view: Callable[..., Answer]) -> Callable[..., Answer]:
    @functools.wraps(view)
    def answering(**arguments: str) -> Answer:
        answer: Answer | None = workspace().answer_to(field("edit"))
        if answer is None:
            answer = view(**arguments)
            if field("edit"):
                workspace().remember(field("edit"), answer)
        return answer

    return answering


def edit(
    routes: Blueprint, route: str, with_rules: bool = False
) -> Callable[[Callable[..., Edit]], Any]:
    """`with_rules` if it rests on what the page showed of the rules, and not just of the design."""

    def register(view: Callable[..., Edit]) -> Any:
        @functools.wraps(view)
        def carried_out(**arguments: str) -> Answer:
            opened().refuse_if_stale(field("stamp"), with_rules)
            return _carry_out(view(**arguments))

        return routes.post(route)(only_once(carried_out))

    return register


def _carry_out(wanted: Edit) -> Answer:
    after = design().tried(wanted.changes) if field("file") else None
    if field("preview"):
        regions, is_unfinished = wanted.shown(after) if wanted.shown else Preview({})
        return {"regions": regions, "again": is_unfinished}
    users = opened().users_tried(wanted.changes)
    for path, built in users.items() if wanted.vet else ():
        wanted.vet(path, built)  # type: ignore[misc]
    names = listing([workspace().name(path) for path in users])
    still = f"which still build{'s' * (len(users) == 1)}"
    notice = f"Saved. This {'also ' * bool(after)}applies to {names}, {still}." * bool(users)
    if wanted.tells_effects:
        folder = workspace().contents()
        notice = _told(previews.of_changes(wanted.changes, folder, workspace().built, is_metric()))
    opened().save(wanted.changes, wanted.is_of_whole_designs)
    if after:
        design().remember(after)
    return {"stamp": opened().stamp, "go": wanted.go, "notice": wanted.notice or notice}


def _told(trials: Sequence[Trial]) -> str:
    """The open design first, and then any that become illegal."""
    moved = [each for each in trials if each.shows_something]
    moved.sort(key=lambda each: (each.design != field("file"), not each.breaks))
    most, said = _EFFECTS_TOLD if len(moved) == 1 else 2, []
    for each in moved[:_DESIGNS_TOLD]:
        figures = [f"{e.label} {e.before} \N{RIGHTWARDS ARROW} {e.after}" for e in each.others]
        figures[most:] = [f"and {len(figures) - most} more"] * bool(figures[most:])
        verdict = f" It {each.verdict}".rstrip(".") + "." if each.verdict else ""
        said.append(f"{each.design}: {'; '.join(figures)}.{verdict}")
    said += [f"{len(moved) - _DESIGNS_TOLD} more changed."] * bool(moved[_DESIGNS_TOLD:])
    return " ".join(["Saved.", *(said or ["No figure on any sheet changed."])])
