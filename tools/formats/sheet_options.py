"""What goes on a design's sheet besides its own sections, and what is left off."""

from typing import TYPE_CHECKING, Any, NamedTuple

from wainwright.engine.loading import Evaluator
from wainwright.engine.results import Result
from wainwright.engine.sheets import Sheet, sheet_of
from wainwright.tools.formats import sheets
from wainwright.units.printing import Metric

if TYPE_CHECKING:
    from wainwright.engine.aids import Breakdown
    from wainwright.engine.sheets import States


class SheetOptions(NamedTuple):
    """The options with which a sheet is wanted."""

    metric: Metric
    show_all: bool = False
    with_states: bool = False
    for_players: bool = False
    with_shares: bool = False

    def _states(self, model: Evaluator | None) -> "States | None":
        if not (self.with_states and model):
            return None
        from wainwright.engine.sheets import side_by_side

        return side_by_side(model)

    def _shares(self, model: Evaluator | None) -> "list[Breakdown]":
        if not (self.with_shares and model):
            return []
        from wainwright.engine.aids import breakdowns

        return breakdowns(*model.graph_and_result(), self.metric, hides_pins=self.for_players)

    def sheet(self, result: Result, model: Evaluator | None) -> Sheet:
        sheet = sheet_of(result, self.metric, self.show_all, self.for_players)
        if states := self._states(model):
            sheet.sections.append(states.as_section(self.metric))
        sheet.sections.extend(breakdown.as_section() for breakdown in self._shares(model))
        return sheet

    def as_json(self, result: Result, model: Evaluator | None) -> dict[str, Any]:
        document = sheets.as_json(result, bool(self.metric), self.for_players)
        if states := self._states(model):
            document["states"] = states.as_json(bool(self.metric))
        if self.with_shares:
            document["shares"] = {
                breakdown.title: {label: share for label, _, share in breakdown.slices}
                for breakdown in self._shares(model)
            }
        return document
