"""The web edition: static files, from which the workbench runs wholly in a browser."""
