"""Every name that a package's front door lists can be had from it."""

import importlib
import pkgutil

import pytest

from wainwright import engine, rules
from wainwright.rules.sources.front_doors import _homes

PACKAGES = [
    module.name
    for top in (engine, rules)
    for module in pkgutil.iter_modules(top.__path__, f"{top.__name__}.")
    if module.ispkg
]


@pytest.mark.parametrize("name", PACKAGES)
def test_a_door_gives_what_it_lists_whatever_was_imported_first(name):
    package = importlib.import_module(name)
    # Importing a module sets its name on the package, which would hide a function of that name.
    modules = {module.name for module in pkgutil.iter_modules(package.__path__)}
    for listed, home in _homes(name).items():
        assert listed not in modules
        assert getattr(package, listed) is getattr(importlib.import_module(home), listed)
