"""Units: what they are, and how figures are read and printed. pint loads only when it is needed."""
