"""From a formula's tree, as written, to terms whose names are resolved and whose units agree."""
