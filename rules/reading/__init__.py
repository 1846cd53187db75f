"""From the bytes of catalogs and designs to definitions that know where they were written."""
