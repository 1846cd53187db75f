"""The law of editing: the new text is read back, and must mean just what the intention said."""
