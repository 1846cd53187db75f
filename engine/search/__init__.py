"""Working backwards from a target, and over many designs at once."""
