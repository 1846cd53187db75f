"""The output formats, a module each."""

import functools
import importlib
import os

from wainwright.tools.formats.report import Renderer, Report


@functools.cache
def renderers() -> dict[str, Renderer]:
    """Every renderer, by name. Finding them with pkgutil would slow a sheet by a tenth."""
    files = (os.path.splitext(name) for folder in __path__ for name in os.listdir(folder))
    names = (stem for stem, ending in files if ending in (".py", ".pyc") and stem != "__init__")
    loaded = (importlib.import_module(f"{__name__}.{name}").RENDERER for name in names)
    return {
        renderer.name: renderer
        for renderer in sorted(loaded, key=lambda renderer: (renderer.rank, renderer.name))
    }


def for_people() -> list[Renderer]:
    return [renderer for renderer in renderers().values() if not renderer.is_for_programs]


def rendered(report: Report, format_name: str) -> str | bytes:
    return renderers()[format_name].render(report)
