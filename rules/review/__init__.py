"""Rules that check, but may not do what is meant."""

from typing import TYPE_CHECKING

from wainwright.rules.sources.front_doors import importing_lazily

if TYPE_CHECKING:
    from wainwright.rules.review.advice import (
        bands_crossed,
        without_effect,
    )
    from wainwright.rules.review.conflicts import stacking_rules
    from wainwright.rules.review.validation import checked_rulebook, warnings_of
else:
    __getattr__ = importing_lazily(__name__)
