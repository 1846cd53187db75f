"""The disk cache of compiled designs: each under its request, with the files that it read."""

import pickle

from wainwright.engine.results.compiled import Compiled
from wainwright.engine.results.result import Result
from wainwright.rules.cache import disk
from wainwright.rules.sources.files import Files
from wainwright.units import known
from wainwright.units.printing import in_metric


def load(fingerprint: str, files: Files) -> Compiled | None:
    """The cached design, or None if there is none or any file that it came from has changed."""
    entry = disk.get(fingerprint)
    if entry is None:
        return None
    snapshot, units, payload = entry
    if not files.still_match(snapshot):
        return None
    known.remember(units)
    compiled: Compiled = pickle.loads(payload)
    return compiled


def store(fingerprint: str, files: Files, compiled: Compiled) -> None:
    """Cache a compiled design, with its values and the units that its sheet needs."""
    if disk.folder():
        compiled.program.outcome = Result(compiled).all_values()
        for unit in {slot.type.unit for slot in compiled.slots}:
            in_metric(unit)  # measured now, so that the cache has it
        disk.put(fingerprint, (files.snapshot(), known.measured(), pickle.dumps(compiled)))
