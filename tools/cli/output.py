"""--output FILE. A shell's own > may save a result in another encoding, as PowerShell 5.1 does."""

import os
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager

from wainwright.rules.sources import Location, refusal
from wainwright.tools.editing.writer.saving import atomic_write, refuse_shipped
from wainwright.tools.formats.files import endings, file_bytes


def form_by_ending(name: str, forms: Collection[str]) -> str:
    ending = os.path.splitext(name)[1].lower().removeprefix(".")
    form = next((form for form, own in endings().items() if ending in own), "text")
    if form not in forms:
        fix = f"it can write {', '.join(forms)}"
        raise refusal(f"this command cannot write {form}", Location.typed("--output", name), fix)
    return form


@contextmanager
def written_to(name: str, form: str) -> Iterator[Callable[[str], None]]:
    """A way to say lines. A command that is refused leaves the file as it was."""
    path = os.path.abspath(os.path.expanduser(name))
    refuse_shipped(path)
    if path.lower().endswith(".toml") and os.path.lexists(path):
        message = "a result is never written over a design or a catalog"
        raise refusal(message, Location.typed("--output", name), "choose another name")
    status = None
    with atomic_write(path) as file:

        def say(text: str) -> None:
            file.write(file_bytes(f"{text}\n", "text" if file.tell() else form))

        try:
            yield say
        except SystemExit as ended:  # a broken rule, whose sheet is still wanted
            status = ended
    if status:
        raise status
