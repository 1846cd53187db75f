"""The one way in which every view changes a file.

A view turns the request into an intention. Sent with `preview`, that is tried and shown; without,
it is tried on every design that it reaches, saved, and put in the campaign's history.
"""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeAlias

from flask import Blueprint

from wainwright.tools.editing.edits import Edit
from wainwright.tools.editing.history import UndoStep
from wainwright.tools.editing.intentions.intention import Intention, OutcomeT
from wainwright.tools.workbench.context import design, field, is_metric, opened, workspace
from wainwright.tools.workbench.notices import Detail, notice

Answer: TypeAlias = dict[str, Any]


class PreviewRegions(NamedTuple):
    regions: dict[str, str]  # by their ids
    is_unfinished: bool = False  # so the page is to ask again


@dataclass(frozen=True)
class Action(Generic[OutcomeT]):
    """An intention, with how its view wants it checked, previewed and reported."""

    intention: Intention[OutcomeT]
    detail: Detail = "headlines"
    next_page: Callable[[OutcomeT], str] | None = None  # the page to show next, if not the same one
    preview: Callable[[Edit[OutcomeT]], PreviewRegions] | None = None
    vet: Callable[[Edit[OutcomeT]], None] | None = None  # may refuse, for this view's own reasons
    message: Callable[[Edit[OutcomeT]], str] | None = None  # to say in place of what was done


def idempotent(view: Callable[..., Answer]) -> Callable[..., Answer]:
    """Makes a view answer a repeated request as it did the first, without doing it again."""

    @functools.wraps(view)
    def answering(**arguments: str) -> Answer:
        answer: Answer | None = workspace().recorded_answer(field("edit"))
        if answer is None:
            answer = view(**arguments)
            if field("edit"):
                workspace().record_answer(field("edit"), answer)
        return answer

    return answering


def edit(
    routes: Blueprint, route: str, with_rules: bool = False
) -> Callable[[Callable[..., Action[Any]]], Any]:
    """Makes a view that returns an Action into a POST route, which carries the action out.

    `with_rules` means that it rests on what the page showed of the rules, as well as the design.
    """

    def register(view: Callable[..., Action[Any]]) -> Any:
        @functools.wraps(view)
        def carried_out(**arguments: str) -> Answer:
            opened().refuse_if_stale(field("stamp"), with_rules)
            return carry_out(view(**arguments))

        return routes.post(route)(idempotent(carried_out))

    return register


def carry_out(action: Action[OutcomeT]) -> Answer:
    """Tries an action; then answers with its preview or its question, or saves it."""
    tried = Edit(action.intention, workspace().contents())
    outcome, own = tried.outcome, design() if field("file") else None
    if own:
        own.refuse_if_worse(tried.build(own.path), is_by_its_rules=own.path not in tried.changes)
    if action.vet:
        action.vet(tried)
    if field("preview"):
        regions, is_unfinished = action.preview(tried) if action.preview else PreviewRegions({})
        return {"regions": regions, "again": is_unfinished}
    if outcome.question and not field("agreed"):
        return {"question": outcome.question}
    where = workspace().title(outcome.design) if own and outcome.design else ""
    message = action.message(tried) if action.message else f"{outcome.message}."
    trials = tried.save(is_metric())
    renames = {old: new for new, old in outcome.origins.items() if outcome.is_a_renaming}
    workspace().history.record(
        UndoStep(outcome.message, where, tried.changes, renames, tried.mended)
    )
    workspace().invalidate()
    if own:
        own.remember(tried.build(own.path))
    detail = "no figures" if action.detail == "side effects" and outcome.did_more else action.detail
    return {
        "stamp": opened().stamp,
        "go": action.next_page(outcome) if action.next_page else "",
        "notice": notice(message if tried.changes else "Nothing was changed.", trials, detail),
    }
