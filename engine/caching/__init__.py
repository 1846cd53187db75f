"""What is kept between runs. It is only ever a speed-up."""

from typing import TYPE_CHECKING

from wainwright.rules.sources.front_doors import importing_lazily

if TYPE_CHECKING:
    from wainwright.engine.caching.rulebooks import rulebooks_of
else:
    __getattr__ = importing_lazily(__name__)
