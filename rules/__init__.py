"""From TOML files to a checked rulebook: located definitions, with a history for each address."""
