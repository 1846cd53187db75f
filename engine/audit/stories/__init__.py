"""How a figure came about, in the book's words and with all that made no difference left out."""
