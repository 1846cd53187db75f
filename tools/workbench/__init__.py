"""The workbench: a thin layer of pages on the engine, working on the GM's own TOML files."""
