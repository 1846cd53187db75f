"""Formulas as sympy expressions. It is imported only when algebra is wanted."""
