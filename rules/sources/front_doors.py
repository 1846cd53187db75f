"""A package's front door: the names that the command line and the workbench may take from it.

A door lists its names once, as imports under `if TYPE_CHECKING`. Each is really imported only when
it is first asked for, so a command loads no more of a package than it uses.
"""

import ast
import functools
import importlib
import sys
from collections.abc import Callable


def importing_lazily(package: str) -> Callable[[str], object]:
    """A `__getattr__` for the package."""

    def get(name: str) -> object:
        if name not in (homes := _homes(package)):
            raise AttributeError(f"{package} has no {name} at its front door")
        value = getattr(importlib.import_module(homes[name]), name)
        setattr(sys.modules[package], name, value)
        return value

    return get


@functools.cache
def _homes(package: str) -> dict[str, str]:
    """The module that defines each name."""
    with open(sys.modules[package].__file__ or "", "rb") as file:
        blocks = (node for node in ast.parse(file.read()).body if isinstance(node, ast.If))
    imports = (node for block in blocks for node in block.body if isinstance(node, ast.ImportFrom))
    return {alias.name: node.module or "" for node in imports for alias in node.names}
