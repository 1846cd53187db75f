"""A design's figures, laid out as its catalogs say."""
