"""What a change would do, worked out before it is saved. The answers are records, not yet words."""

from typing import TYPE_CHECKING

from wainwright.rules.sources.front_doors import importing_lazily

if TYPE_CHECKING:
    from wainwright.engine.previews.house_rules import ProposedRule, RulePreview, compoundings_of
    from wainwright.engine.previews.impacts import (
        CompoundedFigure,
        Impact,
        impact_between,
        new_ambiguities,
    )
    from wainwright.engine.previews.inputs import AddedPart, inputs_impact
    from wainwright.engine.previews.sheets import SheetChanges, sheet_changes
    from wainwright.engine.previews.switches import switch_previews
    from wainwright.engine.previews.tables import (
        RowDifference,
        TextChange,
        cell_change,
        changed_tables,
        table_difference,
    )
else:
    __getattr__ = importing_lazily(__name__)
