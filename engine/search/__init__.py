"""Working backwards from a target, and over many designs at once."""

from typing import TYPE_CHECKING

from wainwright.rules.sources.front_doors import importing_lazily

if TYPE_CHECKING:
    from wainwright.engine.search.batch import FINE, NOT_APPLICABLE, UNKNOWN, BatchColumn, Points
    from wainwright.engine.search.grid import (
        RULESET,
        Grid,
        Objective,
        has_doubtful_commas,
        read_axis,
        selected,
        where_question,
    )
    from wainwright.engine.search.parameters import any_value
    from wainwright.engine.search.targets import Target, solve_target
    from wainwright.engine.search.thinning import thinned
else:
    __getattr__ = importing_lazily(__name__)
