"""What each switch of the Variants view would do to a design, if it were thrown."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from wainwright.engine.audit.switches import switched
from wainwright.engine.audit.walks import may_show
from wainwright.engine.caching.rulebooks import rulebooks_of
from wainwright.engine.loading.builds import Built
from wainwright.engine.previews.sheets import SheetChanges, sheet_changes
from wainwright.rules.definitions.ruleset import Ruleset
from wainwright.rules.selection.switching import Switchboard
from wainwright.rules.sources.problems import InputError


class SwitchPreview(NamedTuple):
    notices: tuple[str, ...]  # of the other amendments that would be switched with it
    sheet: SheetChanges = SheetChanges()
    refusal: str = ""  # why it cannot be switched


def switch_previews(
    built: Built, ruleset: Ruleset, amendments: Iterable[str], metric: bool
) -> dict[str, SwitchPreview]:
    """A preview of switching each amendment by itself, by its id.

    `ruleset` is the design's own, but may know further amendments that are off.
    """
    previews = {
        name: _preview(built, ruleset, name, metric) for name in ruleset.in_order(amendments)
    }
    rulebooks_of(ruleset.catalogs).save()
    return previews


def _preview(built: Built, ruleset: Ruleset, name: str, metric: bool) -> SwitchPreview:
    graph, board = built.model.graph, Switchboard(ruleset)
    if name in ruleset.on:
        board.switch_off([name])
    else:
        board.switch_on(name)
    preview = SwitchPreview(tuple(map(ruleset.in_labels, board.notices())))
    if (ruleset.on - board.on) & graph.needed_amendments:
        return preview._replace(refusal="the design uses what it adds")
    if not any(may_show(ruleset.amendments[thrown], graph) for thrown in board.on ^ ruleset.on):
        return preview
    try:
        if after := switched(graph, replace(ruleset, on=frozenset(board.on))):
            return preview._replace(sheet=sheet_changes(built.result, after, metric))
    except InputError as error:
        return preview._replace(refusal=error.problems[0].message)
    return preview
