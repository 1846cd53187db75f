"""From a request to something that can be worked out."""

from typing import TYPE_CHECKING

from wainwright.rules.sources.front_doors import importing_lazily

if TYPE_CHECKING:
    from wainwright.engine.loading.builds import Build, Built, Unbuilt
    from wainwright.engine.loading.evaluator import Evaluator
    from wainwright.engine.loading.library import (
        open_rulebook,
        rules_having,
        shipped_catalogs,
        usual_catalog,
    )
    from wainwright.engine.loading.own_rules import (
        catalog_in,
        shipped_among_entries,
        with_all_of,
        written_under,
    )
    from wainwright.engine.loading.request import Request, RulesWanted, typed_rules
    from wainwright.engine.loading.unused_catalogs import UnusedCatalogs
else:
    __getattr__ = importing_lazily(__name__)
