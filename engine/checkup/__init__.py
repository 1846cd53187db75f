"""Finding every problem in a catalog or a design, and running a catalog's examples."""

from typing import TYPE_CHECKING

from wainwright.rules.sources.front_doors import importing_lazily

if TYPE_CHECKING:
    from wainwright.engine.checkup.checkup import Checkup, designs_in, is_catalog
else:
    __getattr__ = importing_lazily(__name__)
