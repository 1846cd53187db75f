"""The JSON Schema by which editors complete and check a catalog."""

import json

import msgspec

from wainwright.rules.reading import CatalogFile

SCHEMA_FILE = "wainwright.schema.json"


def schema_text() -> str:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return json.dumps(dialect | msgspec.json.schema(CatalogFile), indent=1)
