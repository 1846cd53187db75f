"""The one way in which every view changes a file.

An edit is a function from the request to the changes that it would make. Sent with `preview`, it is
tried and shown; without, it is tried on this design and on all that share its files, and saved.
"""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

from flask import Blueprint

from wainwright.rules.sources.names import listing
from wainwright.tools.editing.folders import Built
from wainwright.tools.editing.saving import Changes
from wainwright.tools.workbench.context import design, field, workspace
from wainwright.tools.workbench.open_design import Reading

Answer: TypeAlias = dict[str, Any]


class Edit(NamedTuple):
    changes: Changes
    go: str = ""  # the page to show once it is saved, if not the same one
    shown: Callable[[Reading], dict[str, str]] | None = None  # a preview's regions, by their ids
    vet: Callable[[str, Built], None] | None = None  # may refuse, for another design's sake


def is_preview() -> bool:
    return bool(field("preview"))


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
) -> Callable[[Callable[[], Edit]], Any]:
    """`with_rules` if it rests on what the page showed of the rules, and not just of the design."""

    def register(view: Callable[[], Edit]) -> Any:
        @functools.wraps(view)
        def carried_out() -> Answer:
            design().refuse_if_stale(field("stamp"), with_rules)
            return _carry_out(view())

        return routes.post(route)(only_once(carried_out))

    return register


def _carry_out(wanted: Edit) -> Answer:
    opened = design()
    after = opened.tried(wanted.changes)
    if is_preview():
        return {"regions": wanted.shown(after) if wanted.shown else {}}
    users = opened.users_tried(wanted.changes)
    for path, built in users.items() if wanted.vet else ():
        wanted.vet(path, built)  # type: ignore[misc]
    opened.save(wanted.changes, after)
    names = listing([workspace().name(path) for path in users])
    notice = f"Saved. This also applies to {names}, which still build{'s' * (len(users) == 1)}."
    return {"stamp": opened.now().stamp, "go": wanted.go, "notice": notice if users else ""}
