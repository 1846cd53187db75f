"""What catalogs and designs say, as typed records. Nothing here is checked against the rest."""
