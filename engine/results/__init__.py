"""A compiled design and its figures. It needs no rulebook, so it can come from the cache."""
