"""Files, places in them, and what to say of a fault at such a place."""
