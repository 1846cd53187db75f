"""Where a figure comes from, and which amendment changed it."""
