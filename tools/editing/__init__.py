"""Changing a GM's files. An edit changes only what it names; see `edits.py`."""
