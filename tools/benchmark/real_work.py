"""Work of the size that a campaign has: folders of unlike designs, and one design of many parts."""

import itertools
import random
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from wainwright.tools.benchmark.timing import Cost, Installation, Measures, command
from wainwright.tools.editing.writer.new_text import file_text

MANY_PARTS = 1500
_BUILT, _COMPARED = 60, 100
_SAMPLES_COMPARED = 4
_MOST_ADDED = 6


class Designs:
    """Writes designs that are each a sample with parts added."""

    def __init__(self, folder: Path, samples: Sequence[str], parts: Sequence[str]) -> None:
        """Each of `parts` is a line of TOML such as `holder.kind = { input = 1 }`."""
        self._folder = folder
        self._samples = samples
        self._parts = [tomllib.loads(line) for line in parts]

    def large(self, count: int) -> Path:
        """The first sample, with this many parts of all the sorts in turn."""
        parts = list(itertools.islice(itertools.cycle(self._parts), count))
        return _write(self._folder / f"large-{count}.toml", self._samples[0], parts)

    def fleet(self, size: int, sample_count: int | None = None) -> Path:
        """A folder of designs, from the samples in turn. No two have a part of the same name."""
        folder, chance = self._folder / f"fleet-{size}", random.Random(1)
        samples = itertools.cycle(self._samples[:sample_count])
        for number in range(size):
            parts = chance.choices(self._parts, k=chance.randint(1, _MOST_ADDED))
            _write(folder / f"d{number}.toml", next(samples), parts)
        return folder


def _write(path: Path, sample: str, parts: list[dict[str, Any]]) -> Path:
    design: dict[str, Any] = {"from": sample, "name": path.stem}
    for number, part in enumerate(parts):
        [(holder, held)] = part.items()
        [(kind, inputs)] = held.items()
        design.setdefault(holder, {})[f"{path.stem}_{number}"] = {"kind": kind, **inputs}
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(file_text(design), "utf-8")
    return path


def large_builds(designs: Designs, own: Installation, peer: Installation) -> Measures:
    """The first build of each, with a cache that has seen only the rules."""
    for measure, path in (
        (f"`build` of a folder of {_BUILT} unlike designs", designs.fleet(_BUILT)),
        (f"`build` of a design with {MANY_PARTS:,} more parts", designs.large(MANY_PARTS)),
    ):
        build = command("build", path)
        yield measure, own.run_once(build), peer.name, peer.run_once(build)


def large_comparison(
    designs: Designs, own: Installation, peer: Installation, rulesets: Sequence[str]
) -> Measures:
    """The peer has one design of each sample, since an old one keeps every graph in memory."""
    options = [word for rules in rulesets for word in ("--rules", rules)]

    def cost_of_each(program: Installation, size: int) -> Cost:
        folder = designs.fleet(size, _SAMPLES_COMPARED)
        whole = program.run_once(command("compare", folder, *options))
        return whole._replace(seconds=whole.seconds / size)

    yield (
        f"`compare` of {_COMPARED} designs from {_SAMPLES_COMPARED} samples, for each",
        cost_of_each(own, _COMPARED),
        f"{peer.name}, of {_SAMPLES_COMPARED}",
        cost_of_each(peer, _SAMPLES_COMPARED),
    )
