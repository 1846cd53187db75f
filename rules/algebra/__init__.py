"""Formulas as sympy expressions. The package is imported only when algebra is wanted.

No text ever reaches `sympify`. Powers, constants, sizes and multiplying out are all bounded. Past a
bound, two formulas count as different, and a stack of amendments is shown as written.
"""

from typing import TYPE_CHECKING

from wainwright.rules.sources.front_doors import importing_lazily

if TYPE_CHECKING:
    from wainwright.rules.algebra.atoms import OpaqueForm, TextAtom, TooHard
    from wainwright.rules.algebra.written import AsWritten, Measure, VerbatimFigure
else:
    __getattr__ = importing_lazily(__name__)
