"""From a list of names to a ruleset, with what each amendment needs and excludes."""

from typing import TYPE_CHECKING

from wainwright.rules.sources.front_doors import importing_lazily

if TYPE_CHECKING:
    from wainwright.rules.selection.needs import with_every_amendment
    from wainwright.rules.selection.selecting import catalogs_named, select
else:
    __getattr__ = importing_lazily(__name__)
