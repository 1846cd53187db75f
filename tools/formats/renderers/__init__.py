"""The output formats, a module each."""

import functools
import importlib
import os

from wainwright.tools.formats.report import Renderer, Report


@functools.cache
def renderers() -> dict[str, Renderer]:
    """By name. pkgutil would add a tenth to the time that a sheet takes."""
    files = (os.path.splitext(name) for folder in __path__ for name in os.listdir(folder))
    names = (stem for stem, ending in files if ending == ".py" and stem != "__init__")
    found = (importlib.import_module(f"{__name__}.{name}").RENDERER for name in names)
    return {each.name: each for each in sorted(found, key=lambda each: (each.rank, each.name))}


def rendered(report: Report, form: str) -> str:
    return renderers()[form].render(report)
