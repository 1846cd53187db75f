"""The JSON Schema by which editors complete and check a catalog."""

import json
import os

import msgspec

from wainwright.rules.reading.shapes import CatalogFile
from wainwright.tools.editing.saving import Rewrite

SCHEMA_FILE = "wainwright.schema.json"


def schema_text() -> str:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return json.dumps(dialect | msgspec.json.schema(CatalogFile), indent=1)


def schema_beside(path: str) -> dict[str, Rewrite]:
    """A copy beside the catalog, so that the catalog names no path on this machine."""
    target = os.path.join(os.path.dirname(path), SCHEMA_FILE)
    return {} if os.path.lexists(target) else {target: Rewrite(None, f"{schema_text()}\n".encode())}
