"""Formulas as sympy expressions. The package is imported only when algebra is wanted."""
