"""Files that are being edited: their data, and the operations that an intention asks for."""
