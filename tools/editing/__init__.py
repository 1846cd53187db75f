"""Changing a GM's files: atomically, with comments and layout kept, and never unasked."""
