"""The `wain` command. Each command imports what it needs as it runs, to start quickly."""
