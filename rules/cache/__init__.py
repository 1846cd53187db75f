"""What is remembered in a process, and between runs. It is only ever a speed-up."""

from typing import TYPE_CHECKING

from wainwright.rules.sources.front_doors import importing_lazily

if TYPE_CHECKING:
    from wainwright.rules.cache.disk import suppliers
    from wainwright.rules.cache.memory import SMALL, Memory, memoized
else:
    __getattr__ = importing_lazily(__name__)
