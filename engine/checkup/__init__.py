"""Finding every problem in a catalog or a design, and running a catalog's examples."""
