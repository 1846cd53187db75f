"""Where to find what a design names and its rules lack."""

from contextlib import suppress

from wainwright.rules import shipped
from wainwright.rules.additions import adds_name
from wainwright.rules.definitions import Catalog
from wainwright.rules.files import Files
from wainwright.rules.problems import InputError
from wainwright.rules.reading.catalogs import read_catalog
from wainwright.rules.ruleset import Ruleset

_NAMED_AT_MOST = 3


def supplier(name: str, ruleset: Ruleset) -> str:
    """A note that names the amendments which would supply `name`, or nothing."""
    for catalogs in (lambda: ruleset.catalogs, lambda: _built_on(ruleset)):
        ids = [
            amendment.id
            for catalog in catalogs()
            for amendment in catalog.amendments
            if amendment.id not in ruleset.on and adds_name(amendment, name)
        ]
        if ids:
            return (
                f'"{name}" comes with {" or ".join(ids[:_NAMED_AT_MOST])}, which is not switched on'
            )
    return ""


def _built_on(ruleset: Ruleset) -> list[Catalog]:
    """The shipped catalogs that are not loaded, but require one that is."""
    loaded = {catalog.id for catalog in ruleset.catalogs}
    others = []
    for name, path in shipped.catalogs().items() if loaded & shipped.catalogs().keys() else ():
        with suppress(InputError):
            others += [] if name in loaded else [read_catalog(path, Files()).catalog]
    return [catalog for catalog in others if any(each.name in loaded for each in catalog.requires)]
