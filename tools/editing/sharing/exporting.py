"""Gathering designs and rules into a parcel, with all that they rest on."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from wainwright.rules.sources import (
    Files,
    InputError,
    files_under,
    identity,
    is_shipped,
    limits,
    refusal,
)
from wainwright.tools.editing.campaign.campaigns import Campaign
from wainwright.tools.editing.campaign.file_names import free_name
from wainwright.tools.editing.sharing import archive, parcels
from wainwright.tools.editing.sharing.parcels import Parcel
from wainwright.tools.editing.sharing.references import Reference, data_of, path_text, references
from wainwright.tools.editing.sharing.revising import renamings, revised


def export(paths: Sequence[str], files: Files, top: str = "") -> Parcel:
    """Some designs and catalogs, and everything in any folders among `paths`.

    Files keep their places under `top`. One from outside is moved in, and what names it is mended.
    """
    homes = [] if top else [_home_of(path, files) for path in paths if not is_shipped(path)]
    gathering = _Gathering(top or os.path.commonpath(homes or [os.getcwd()]), files)
    for path in paths:
        if os.path.isdir(path):
            gathering.add_folder(path)
        else:
            parcels.refuse_unless_design_or_rules(path, files.read(path))
            gathering.add(path, must_be_whole=True)
    return gathering.parcel(os.path.basename(paths[0]))


def _home_of(path: str, files: Files) -> str:
    """The campaign's folder, for a file, for a folder that is one catalog, or for that folder."""
    if os.path.isdir(path):
        pieces = {file: files.read(file) for file in files.catalog_files(path)}
        if not parcels.is_one_catalog(pieces):
            return path
    return Campaign.of(path).folder.top if os.path.isfile(path) else os.path.dirname(path)


def parcel_at(path: str) -> Parcel:
    """The parcel that a command names: a zip, or else a file or a folder with what it rests on."""
    name, files = os.path.basename(path), Files()
    if os.path.isdir(path):
        return export([path], files)
    try:
        with open(path, "rb") as file:
            parcel = parcels.received({name: file.read(archive.USUAL_LIMITS.size + 1)})
    except OSError as error:
        raise refusal(f"cannot read {path}: {error.strerror}", None) from None
    parcel = parcel._replace(place=parcels.mark_of(path))
    if not parcel.is_loose:
        return parcel
    gathering = _Gathering(os.path.dirname(path), files)
    gathering.add(path, must_be_whole=False)
    whole = gathering.parcel(name)
    # It takes no origin from its folder, since everybody's files are downloaded to the same one.
    if len(whole.files) > 1:
        return parcel._replace(files=whole.files, sources=whole.sources)
    return parcel._replace(sources=dict.fromkeys(parcel.files, identity(path)))


class _Gathering:
    """The files that have been asked for so far, and those that they lead to."""

    def __init__(self, top: str, files: Files) -> None:
        self._top, self._files = top, files
        self._paths: dict[str, str] = {}  # by identity
        self._catalog_folders: list[str] = []
        self._left_out: list[str] = []

    def add_folder(self, folder: str) -> None:
        inside = files_under(folder, limits.LEVELS, lambda name: True)
        for path in sorted(inside):
            name = os.path.relpath(path, folder).replace(os.sep, "/")
            if parcels.is_campaign_file(name) and self._is_readable(path):
                self._paths.setdefault(identity(path), path)
            elif not os.path.basename(path).startswith("."):
                self._left_out.append(name)
        for path in [*self._paths.values()]:
            self._follow(path, must_be_whole=False)

    def _is_readable(self, path: str) -> bool:
        with suppress(InputError):
            self._files.permit(path)
            return os.path.exists(path)
        return False

    def _is_design_or_rules(self, path: str) -> bool:
        """Whatever else a stranger's file may name is private, and must not be passed on."""
        with suppress(InputError):
            pieces = {file: self._files.read(file) for file in self._files.catalog_files(path)}
            if os.path.isdir(path):
                return any(parcels.has_a_heading(*piece) for piece in pieces.items())
            parcels.refuse_unless_design_or_rules(path, pieces[path])
            return True
        return False

    def add(self, path: str, must_be_whole: bool) -> None:
        if identity(path) not in self._paths:
            self._paths[identity(path)] = path
            self._follow(path, must_be_whole)

    def _references(self, path: str) -> Iterator[Reference]:
        contents = self._files.read(path)
        is_a_catalog = parcels.is_a_catalog_file(path, contents)
        named = references(data_of(path, contents), is_a_catalog)
        return (reference for reference in named if reference.is_a_path)

    def _follow(self, path: str, must_be_whole: bool) -> None:
        for reference in self._references(path):
            target = reference.target(path)
            if reference.is_of_an_example or (is_shipped(path) and is_shipped(target)):
                continue
            if self._is_readable(target) and self._is_design_or_rules(target):
                self._catalog_folders += [target] if os.path.isdir(target) else []
                for file in self._files.catalog_files(target):
                    self.add(file, must_be_whole)
            elif must_be_whole:
                message = (
                    f"{os.path.basename(path)} rests on {reference.name}, which cannot be read"
                )
                raise refusal(message, None, "mend that first")

    def _places(self) -> dict[str, str]:
        """The place under the top for each file and each catalog's folder, by its identity."""
        paths = [*sorted(self._catalog_folders, key=len), *self._paths.values()]
        inside = os.path.join(self._top, "")
        places = {
            identity(path): path
            for path in paths
            if f"{path}{os.sep}".startswith(inside) and not is_shipped(path)
        }
        moved: dict[str, str] = {}  # the folders
        for path in (path for path in paths if identity(path) not in places):
            holder = next((old for old in moved if path.startswith(old + os.sep)), None)
            if holder:
                places[identity(path)] = moved[holder] + path.removeprefix(holder)
                continue
            names = (place.removeprefix(inside).split(os.sep)[0] for place in places.values())
            taken = [name.removesuffix(".toml") for name in names]
            stem = free_name(os.path.basename(path).removesuffix(".toml"), taken)
            ending = "" if os.path.isdir(path) else ".toml"
            places[identity(path)] = inside + stem + ending
            moved |= {} if ending else {path: inside + stem}
        return places

    def parcel(self, name: str) -> Parcel:
        places, contents = self._places(), {}
        for key, path in self._paths.items():
            contents[self._name(places[key])] = self._mended(path, places)
        if not contents:
            raise refusal(f"there are no designs or rules in {name}", None)
        origin, sources = (
            parcels.mark_of(self._top),
            {self._name(at): key for key, at in places.items()},
        )
        return Parcel(name, contents, origin, tuple(self._left_out), sources=sources)

    def _name(self, place: str) -> str:
        return os.path.relpath(place, self._top).replace(os.sep, "/")

    def _mended(self, path: str, places: dict[str, str]) -> bytes:
        """A file's contents, with paths that will hold wherever the parcel is unpacked."""
        place, contents = places[identity(path)], self._files.read(path)

        def name_for(reference: Reference) -> str:
            target = places.get(identity(reference.target(path)))
            is_relative = not re.match(r"[/\\~]|[A-Za-z]:", reference.name)
            # A path that goes up and comes down again names the top folder itself.
            depth = os.path.relpath(place, self._top).count(os.sep)
            stays_inside = is_relative and reference.name.count("..") <= depth
            if not target or (stays_inside and reference.target(place) == target):
                return reference.name
            return path_text(place, target)

        values = renamings(data_of(path, contents), self._references(path), name_for)
        return revised(path, contents, values)
