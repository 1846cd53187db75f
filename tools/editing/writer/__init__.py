"""The one writer: from an operation on a file's data to its new text, and on to the disk."""
