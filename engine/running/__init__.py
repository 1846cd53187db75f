"""What generated code runs on. Nothing here imports sympy, pint or networkx."""
