"""Formulas, from text to a tree. No text here is ever run as code."""

from typing import TYPE_CHECKING

from wainwright.rules.sources.front_doors import importing_lazily

if TYPE_CHECKING:
    from wainwright.rules.formula.earlier import dotted, mentions, paths_named
    from wainwright.rules.formula.errors import FormulaError
    from wainwright.rules.formula.labels import phrases_in
    from wainwright.rules.formula.parser import for_brackets, parse, parse_template
    from wainwright.rules.formula.vague_figures import vague_figure
else:
    __getattr__ = importing_lazily(__name__)
