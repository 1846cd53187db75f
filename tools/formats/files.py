"""A result as a file: its ending, and its bytes."""

import click

from wainwright.tools.formats.renderers import renderers

# These are written by the commands that have them, and not from a report.
_OTHER_ENDINGS = {"json": ("json",), "mermaid": ("mmd",), "dot": ("dot", "gv")}


def endings() -> dict[str, tuple[str, ...]]:
    """Each format's file endings, the usual one first."""
    return {name: renderer.endings for name, renderer in renderers().items()} | _OTHER_ENDINGS


def file_bytes(text: str | bytes, format_name: str) -> bytes:
    if isinstance(text, bytes):
        return text
    renderer = renderers().get(format_name)
    return click.unstyle(text).encode(renderer.encoding if renderer else "utf-8", "replace")
