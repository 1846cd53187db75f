"""Formulas, from text to a tree. No text here is ever run as code."""
