"""From a ruleset to the kinds and tables that it leaves standing, each with its history."""

from typing import TYPE_CHECKING

from wainwright.rules.sources.front_doors import importing_lazily

if TYPE_CHECKING:
    from wainwright.rules.assembly.assembled import Assembly
    from wainwright.rules.assembly.kinds import Kind
    from wainwright.rules.assembly.members import Member
    from wainwright.rules.assembly.shadowed_sets import members_under
    from wainwright.rules.assembly.table_edits import LIMIT, cells_set, columns_for, is_of_a_limit
else:
    __getattr__ = importing_lazily(__name__)
