"""From a design and a rulebook to generated code: one node for each part and member."""

from typing import TYPE_CHECKING

from wainwright.rules.sources.front_doors import importing_lazily

if TYPE_CHECKING:
    from wainwright.engine.binding.graph import Graph
    from wainwright.engine.binding.hints import unloaded_extensions
    from wainwright.engine.binding.inputs import input_spec
    from wainwright.engine.binding.part_lookup import part_by_path
    from wainwright.engine.binding.parts import FormulaInput, LiteralInput, Part
    from wainwright.engine.binding.path_resolver import Scope
    from wainwright.engine.binding.titles import part_titles
else:
    __getattr__ = importing_lazily(__name__)
