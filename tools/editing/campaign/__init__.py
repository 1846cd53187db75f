"""A GM's folder as it is saved: its designs and catalogs, and which of them use which."""
