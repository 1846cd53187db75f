"""Stamps, by which a page can tell that the files have changed since it was shown."""

import hashlib

from wainwright.rules.sources import Files, FileSnapshot, Problem, is_shipped
from wainwright.tools.editing.campaign.folders import Folder
from wainwright.tools.editing.writer.saving import ChangedOnDisk


class OpenFiles:
    """What a page is about, be it a design or the whole campaign."""

    def __init__(self, folder: str) -> None:
        self.is_current = False  # whether the disk has been looked at for this request
        self._folder = folder

    @property
    def stamp(self) -> str:
        """A digest that changes whenever the files do."""
        raise NotImplementedError

    def refuse_if_stale(self, stamp: str, with_rules: bool = True) -> None:
        """Refuses an edit if the files have changed since the page with this `stamp` was shown."""
        now = self.stamp
        if stamp != now and (with_rules or stamp.partition("-")[0] != now.partition("-")[0]):
            raise ChangedOnDisk(Problem("the file had changed on disk, and has been loaded again"))


class OpenCampaign(OpenFiles):
    def __init__(self, folder: str) -> None:
        super().__init__(folder)
        self._stamp = ""

    @property
    def stamp(self) -> str:
        if not self.is_current:
            files = Files(self._folder)
            Folder(files, self._folder).read_all()
            self._stamp, self.is_current = digest_of(files.snapshot()), True
        return self._stamp


def digest_of(snapshot: FileSnapshot) -> str:
    own = [
        sorted(item for item in record.items() if not is_shipped(item[0])) for record in snapshot
    ]
    return hashlib.sha256(ascii(own).encode()).hexdigest()[:24]
