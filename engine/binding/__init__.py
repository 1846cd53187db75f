"""From a design and a rulebook to generated code: one node for each part and member."""
