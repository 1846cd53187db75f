"""--output FILE. A shell's own > may save a result in another encoding, as PowerShell 5.1 does."""

import os
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager

from wainwright.rules.sources import Location, refusal
from wainwright.tools.editing.writer.saving import atomic_write, refuse_shipped
from wainwright.tools.formats.files import endings, file_bytes


def format_by_ending(name: str, format_names: Collection[str]) -> str:
    ending = os.path.splitext(name)[1].lower().removeprefix(".")
    format_name = next(
        (format_name for format_name, own in endings().items() if ending in own), "text"
    )
    if format_name not in format_names:
        fix = f"it can write {', '.join(format_names)}"
        raise refusal(
            f"this command cannot write {format_name}", Location.typed("--output", name), fix
        )
    return format_name


@contextmanager
def written_to(name: str, format_name: str) -> Iterator[Callable[[str | bytes], None]]:
    """A function that writes lines to the file. A refused command leaves the file as it was."""
    path = os.path.abspath(os.path.expanduser(name))
    refuse_shipped(path)
    if path.lower().endswith(".toml") and os.path.lexists(path):
        message = "a result is never written over a design or a catalog"
        raise refusal(message, Location.typed("--output", name), "choose another name")
    status = None
    with atomic_write(path) as file:

        def say(text: str | bytes) -> None:
            whole = text if isinstance(text, bytes) else f"{text}\n"
            file.write(file_bytes(whole, "text" if file.tell() else format_name))

        try:
            yield say
        except SystemExit as ended:  # a broken rule, whose sheet is still wanted
            status = ended
    if status:
        raise status
