"""From a formula's tree, as written, to terms whose names are resolved and whose units agree."""

from typing import TYPE_CHECKING

from wainwright.rules.sources.front_doors import importing_lazily

if TYPE_CHECKING:
    from wainwright.rules.checking.percentages import factor_in, percentage_advice
    from wainwright.rules.checking.rulebook import Rulebook
    from wainwright.rules.checking.terms import Checked
    from wainwright.rules.checking.wholeness import is_whole
else:
    __getattr__ = importing_lazily(__name__)
