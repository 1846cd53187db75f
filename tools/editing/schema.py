"""The JSON Schema by which editors complete and check a catalog."""

import json
import os

import msgspec

from wainwright.rules.reading.shapes import CatalogFile
from wainwright.tools.editing.saving import save

SCHEMA_FILE = "wainwright.schema.json"


def schema_text() -> str:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return json.dumps(dialect | msgspec.json.schema(CatalogFile), indent=1)


def write_schema_beside(path: str) -> None:
    """A copy beside the catalog, so that the catalog names no path on this machine."""
    target = os.path.join(os.path.dirname(path), SCHEMA_FILE)
    if not os.path.lexists(target):
        save(target, f"{schema_text()}\n".encode(), None)
