"""Compiled designs. Each is kept under its request, with all that it took from the disk."""

import pickle

from wainwright.engine.results.compiled import Compiled
from wainwright.engine.results.result import Result
from wainwright.rules.cache import disk
from wainwright.rules.sources.files import Files
from wainwright.units import known
from wainwright.units.printing import in_metric


def load(fingerprint: str, files: Files) -> Compiled | None:
    """If every file that it came from is unchanged."""
    found = disk.get(fingerprint)
    if found is None or not files.still_match(found[0]):
        return None
    _, units, payload = found
    known.remember(units)
    compiled: Compiled = pickle.loads(payload)
    return compiled


def store(fingerprint: str, files: Files, compiled: Compiled) -> None:
    if disk.folder():
        compiled.program.outcome = Result(compiled).all_values()
        for unit in {slot.type.unit for slot in compiled.slots}:
            in_metric(unit)  # measured now, so that the cache has it
        disk.put(fingerprint, (files.snapshot(), known.measured(), pickle.dumps(compiled)))
