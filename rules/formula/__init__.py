"""Formulas, from text to an unevaluated sympy tree. No text here is ever run as code."""
