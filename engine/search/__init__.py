"""Working backwards from a target, and over many designs at once."""

from typing import TYPE_CHECKING

from wainwright.rules.sources.front_doors import importing_lazily

if TYPE_CHECKING:
    from wainwright.engine.search.batch import FINE, NOT_APPLICABLE, UNKNOWN, BatchColumn, Points
    from wainwright.engine.search.grid import (
        RULESET,
        Aim,
        Grid,
        gathered,
        has_doubtful_commas,
        read_axis,
        where_question,
    )
    from wainwright.engine.search.targets import Target, solve_target
    from wainwright.engine.search.thinning import thinned
    from wainwright.engine.search.varying import any_value
else:
    __getattr__ = importing_lazily(__name__)
