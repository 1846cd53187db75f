"""Where a figure comes from, and which amendment changed it."""

from typing import TYPE_CHECKING

from wainwright.rules.sources.front_doors import importing_lazily

if TYPE_CHECKING:
    from wainwright.engine.audit.amended_figures import amended_paths
    from wainwright.engine.audit.amendments import (
        Listing,
        RuleChange,
        RuleDifference,
        differences,
        listings,
    )
    from wainwright.engine.audit.blame import Blame, BlameStep
    from wainwright.engine.audit.compare import ComparedFigure, Comparison, compare_rulesets
    from wainwright.engine.audit.first_printing import SinceFirstPrinting
    from wainwright.engine.audit.history import (
        Version,
        expanded_text,
        folded_text,
        history_of,
        member_history,
    )
    from wainwright.engine.audit.leaders import LargestMove, Leader, Ranking, rank_amendments
    from wainwright.engine.audit.ledgers import Account, Attribution, Ledger, step_title
    from wainwright.engine.audit.stories.story import USUAL_DEPTH, Story, StoryBuilder
    from wainwright.engine.audit.table_layout import TableLayout, TableRow, laid_out
    from wainwright.engine.audit.trace import Tracer, TraceText
    from wainwright.engine.audit.why import DEEPEST, Explanation, Why
else:
    __getattr__ = importing_lazily(__name__)
