"""Catalogs and designs: from TOML text to checked rules. Each folder is a stage."""
