"""How sure a design's figures are, and what would move them."""
