"""Where to find what a design names and its rules lack."""

from collections.abc import Collection
from contextlib import suppress

from wainwright.rules import shipped
from wainwright.rules.additions import names_supplied
from wainwright.rules.definitions import Catalog
from wainwright.rules.files import Files
from wainwright.rules.names import fold
from wainwright.rules.problems import InputError
from wainwright.rules.reading.catalogs import read_catalog
from wainwright.rules.ruleset import Ruleset

_NAMED_AT_MOST = 3


def supplier(name: str, owners: Collection[str], ruleset: Ruleset) -> str:
    """A note on what would give `name` to these kinds or tables, or make it a kind; or nothing."""
    word = fold(name)

    def among(catalogs: Collection[Catalog]) -> list[str]:
        return [
            amendment.id
            for catalog in catalogs
            for amendment in catalog.amendments
            if amendment.id not in ruleset.on
            and word in names_supplied(amendment.adds, amendment.edits, owners)
        ]

    if not (ids := among(ruleset.catalogs)):
        others = _built_on(ruleset)
        ids = among(others) or [
            c.id for c in others if word in names_supplied(c.definitions, (), owners)
        ]
    found = " or ".join(ids[:_NAMED_AT_MOST])
    return found and f'"{name}" comes with {found}, which is not switched on'


def _built_on(ruleset: Ruleset) -> list[Catalog]:
    """The shipped catalogs that are not loaded, but require one that is, or one that it could."""
    loaded = {catalog.id for catalog in ruleset.catalogs}
    others = []
    for name, path in shipped.catalogs().items() if loaded & shipped.catalogs().keys() else ():
        with suppress(InputError):
            others += [] if name in loaded else [read_catalog(path, Files()).catalog]
    near = loaded | {c.id for c in others if any(each.name in loaded for each in c.requires)}
    return [catalog for catalog in others if any(each.name in near for each in catalog.requires)]
