"""Whole designs: copying, varying, renaming, deleting and restoring them."""

import os
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from wainwright.rules.sources import shipped
from wainwright.rules.sources.files import identity
from wainwright.rules.sources.names import normalized
from wainwright.rules.sources.positions import Keys
from wainwright.rules.sources.problems import InputError, refusal
from wainwright.rules.sources.words import joined
from wainwright.tools.editing.catalogs import entry_for, entry_from, free_name, slug
from wainwright.tools.editing.designs import DesignFile
from wainwright.tools.editing.documents import TomlFile
from wainwright.tools.editing.folders import Folder
from wainwright.tools.editing.lines import as_text
from wainwright.tools.editing.saving import Changes, Rewrite, refuse_shipped

DELETED = ".deleted"
_LONGEST_STEM = 80


class Done(NamedTuple):
    changes: Changes
    path: str  # where the design then is
    said: str


def file_for(title: str, folder: str) -> str:
    if not (stem := slug(title.removesuffix(".toml"))[:_LONGEST_STEM]):
        raise refusal("give it a name", None)
    return os.path.join(folder, f"{stem}.toml")


def _new_file(title: str, design: str, folder: Folder) -> str:
    """Beside the design, so that every path in it still leads where it did."""
    path = file_for(title, os.path.dirname(design))
    if os.path.lexists(path):
        raise refusal(f"there is already a {folder.name(path)}", None, "choose another name")
    return path


def _named(design: str, title: str, folder: Folder) -> bytes:
    file = DesignFile.opened(design, folder.files)
    file.set_input("name", title)
    return file.data()


def copy(design: str, title: str, folder: Folder) -> Done:
    path = _new_file(title, design, folder)
    said = f"Copied {folder.name(design)} to {folder.name(path)}."
    return Done({path: Rewrite(None, _named(design, title, folder))}, path, said)


def variant(design: str, title: str, folder: Folder) -> Done:
    """It follows every later change to the original, but for what it says itself."""
    refuse_shipped(design)
    folder.files.read(design)
    path = _new_file(title, design, folder)
    text = as_text(
        {("name",): title, ("from",): entry_from(os.path.dirname(path), entry_for(design))}
    )
    said = f"Made {folder.name(path)}, a variant of {folder.name(design)}."
    return Done({path: Rewrite(None, text.encode("utf-8", "replace"))}, path, said)


def rename(design: str, title: str, folder: Folder) -> Done:
    before, after = folder.files.read(design), _named(design, title, folder)
    if file_for(title, os.path.dirname(design)).casefold() == design.casefold():
        return Done({design: Rewrite(before, after)}, design, f"Renamed it {title}.")
    path = _new_file(title, design, folder)
    mended: dict[str, Rewrite] = {}
    for file, keys, part in _references(design, folder):
        file.put(keys, entry_from(os.path.dirname(file.path), entry_for(path)) + part)
        mended |= file.changes()
    said = f"Renamed {folder.name(design)} to {folder.name(path)}"
    said += f", and mended {joined(list(map(folder.name, mended)))}." if mended else "."
    return Done({path: Rewrite(None, after), **mended, design: Rewrite(before, None)}, path, said)


def delete(design: str, _title: str, folder: Folder) -> Done:
    """It stays in the folder under another ending, from which it can be restored."""
    refuse_shipped(design)
    data = folder.files.read(design)
    if users := dict.fromkeys(folder.name(file.path) for file, *_ in _references(design, folder)):
        message = f"{joined([*users])} {'are' if len(users) > 1 else 'is'} made from it"
        raise refusal(message, None, "delete or change that first")
    path = _free(design, DELETED)
    said = f"Deleted {folder.name(design)}. It can be restored."
    return Done({path: Rewrite(None, data or b"\n"), design: Rewrite(data, None)}, path, said)


def restore(design: str, _title: str, folder: Folder) -> Done:
    """`design` is where it was."""
    kept, path = design + DELETED, _free(design, "")
    if not os.path.isfile(kept):
        raise refusal(f"there is no deleted {folder.name(design)}", None)
    data = folder.files.read(kept)
    changes = {path: Rewrite(None, data), kept: Rewrite(data, None)}
    return Done(changes, path, f"Restored {folder.name(path)}.")


ACTIONS: Mapping[str, Callable[[str, str, Folder], Done]] = {
    each.__name__: each for each in (copy, variant, rename, delete, restore)
}


def deleted_in(folder: Folder) -> list[str]:
    """Where each was."""
    places = {folder.top, *map(os.path.dirname, folder.designs)}
    names = (os.path.join(place, name) for place in places for name in os.listdir(place))
    return sorted(each.removesuffix(DELETED) for each in names if each.endswith(f".toml{DELETED}"))


def _free(design: str, ending: str) -> str:
    if not os.path.lexists(design + ending):
        return design + ending
    place, name = os.path.split(design)
    taken = {slug(each.partition(".toml")[0]) for each in os.listdir(place)}
    return os.path.join(place, f"{free_name(os.path.splitext(name)[0], taken)}.toml{ending}")


def _references(design: str, folder: Folder) -> Iterator[tuple[TomlFile, Keys, str]]:
    """Each `from`, or example's `design`, that names it; with any #part that follows."""
    for path in (each for each in (*folder.designs, *folder.catalogs) if each != design):
        try:
            file = TomlFile.opened(path, folder.files)
        except InputError:
            continue  # it builds nothing as it is
        for keys, text in _sources(file.document.unwrap(), ()):
            name, mark, part = text.partition("#")
            if identity(shipped.absolute(name, os.path.dirname(path))) == identity(design):
                yield file, keys, mark + part


def _sources(written: object, keys: Keys) -> Iterator[tuple[Keys, str]]:
    words = [normalized(str(key)) for key in keys]
    if isinstance(written, dict | list):
        inner = written.items() if isinstance(written, dict) else enumerate(written)
        yield from (found for key, each in inner for found in _sources(each, (*keys, key)))
    elif isinstance(written, str) and "\0" not in written:
        is_source = words[-1] == "from" or (words[-1] == "design" and words[-3:-2] == ["example"])
        yield from [(keys, written)] * is_source
