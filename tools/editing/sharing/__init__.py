"""Passing designs and rules between campaigns: export, import, and comparing without importing."""
