"""All that amendments have done to one design's sheet, since the first printing."""

from collections.abc import Mapping

from wainwright.engine.audit.blame import Blame, Trail
from wainwright.engine.audit.ledgers import Ledger, ledger, step_title
from wainwright.engine.audit.stories.piece_builder import PieceBuilder
from wainwright.engine.audit.trace import Tracer
from wainwright.engine.audit.variants import Variants
from wainwright.engine.audit.walks import walk_from_nothing
from wainwright.engine.binding.compiling import evaluate_graph
from wainwright.engine.binding.graph import Graph
from wainwright.engine.results.on_sheet import sheet_figures
from wainwright.engine.results.result import Result
from wainwright.engine.results.slots import Title


class SinceFirstPrinting:
    """The trail from every amendment off to a design's own rules, and ledgers of it."""

    def __init__(self, graph: Graph, result: Result) -> None:
        ruleset, variants = graph.book.ruleset, Variants(graph)
        walk = walk_from_nothing(variants)
        self._graph, self._result, self._first = graph, result, walk.furthest
        self.trail = Trail(variants, walk, ruleset)
        # The amendments whose additions the design cannot do without.
        self.needed = ruleset.in_order(variants.needed(ruleset))
        self.start = f"{ruleset.catalogs[0].label}, unamended"

    @property
    def needed_titles(self) -> list[str]:
        return [step_title(self._graph.book, name, None) for name in self.needed]

    def of(self, path: str) -> Ledger:
        """The ledger of one figure."""
        compiled = self._result.compiled
        blames = [self.trail.blame(compiled.slot(path))]
        return self._ledger(blames, {path: compiled.title(path)})

    def of_the_sheet(self) -> Ledger:
        """The ledger of the headlines, the sheet's figures that moved, and checks that flipped."""
        result = self._result
        sheets = [result, evaluate_graph(self._first, with_sheet=True)]
        titles = sheet_figures(sheets)
        now, first = (sheet.compiled for sheet in sheets)
        slots = [(now if path in now.positions else first).slot(path) for path in titles]
        checks = self.trail.changed_checks()
        titles |= {slot.key: result.compiled.title_of(slot) for slot in checks}
        blames = map(self.trail.blame, (*slots, *checks))
        headlines = set(result.headlines())
        wanted = [blame for blame in blames if blame.changes or blame.slot.key in headlines]
        return self._ledger(wanted, titles)

    def _ledger(self, blames: list[Blame], titles: Mapping[str, Title]) -> Ledger:
        return ledger(self.trail, blames, titles, PieceBuilder(Tracer(self._graph, self._result)))
