"""A long record beside a short one: building it, and making one more entry at the table."""

import itertools
import tomllib
from pathlib import Path
from typing import Any

from wainwright.engine import load
from wainwright.engine.aids import play_for
from wainwright.rules.sources import sample_paths
from wainwright.tools.benchmark.timing import Cost, Installation, Measures, command
from wainwright.tools.editing.writer.new_text import block_text, file_text

_SHORT, _LONG, _MORE = 50, 500, 7

# It asks as the page does, in a process that has been set up as for any command.
_MAKE_ENTRIES = """
import contextlib, statistics, time
with contextlib.suppress(SystemExit):
    exec({start!r})
from wainwright.tools.workbench.app import create_app
client, file, times = create_app({folder!r}).test_client(), {{"file": "record.toml"}}, []
client.get("/play", query_string=file)
for entry in {entries!r}:
    start = time.perf_counter()
    stamp = client.get("/stamp", query_string=file).get_json()
    fields = {{f"input-{{name}}": value for name, value in entry.items()}}
    assert client.post("/play/add", json=file | stamp | fields).status_code == 200
    assert client.get("/play", query_string=file).status_code == 200
    times.append(time.perf_counter() - start)
print(statistics.median(times))
"""


class _Record:
    """A sample that is played at the table, with its own entries made over and over."""

    def __init__(self, folder: Path, sample: str, program: Installation) -> None:
        play = play_for(load(sample).graph)
        if not play:
            raise SystemExit(f"{sample} has no page for the table.")
        self._file, self._name, self._program = folder / "record.toml", play.adds.name, program
        self._rest = tomllib.loads(Path(sample_paths()[sample]).read_text("utf-8"))
        self._typed: list[dict[str, Any]] = self._rest.pop(self._name)
        folder.mkdir()
        self._file.write_text(file_text(self._rest), "utf-8")
        self._enter(len(self._typed))
        self._saved = tomllib.loads(self._file.read_text("utf-8"))[self._name]

    def _enter(self, count: int) -> Cost:
        entries = [*itertools.islice(itertools.cycle(self._typed), count)]
        words = {"start": command("--help"), "folder": str(self._file.parent)}
        return self._program.self_timed(_MAKE_ENTRIES.format(entries=entries, **words), again=False)

    def costs(self, length: int) -> tuple[Cost, Cost]:
        """The costs of an uncached build and of one more entry, in a record of this length."""
        entries = [*itertools.islice(itertools.cycle(self._saved), length)]
        text = f"{file_text(self._rest)}\n{block_text((self._name,), entries)}"
        self._file.write_text(text, "utf-8")
        return Installation("").run(command("build", self._file), 3), self._enter(_MORE)


def long_record(folder: Path, cache: str, sample: str) -> Measures:
    record = _Record(folder / "record", sample, Installation(cache))
    short, long = record.costs(_SHORT), record.costs(_LONG)
    yield f"`build` of {sample} with {_LONG} entries, uncached", long[0], f"{_SHORT}", short[0]
    yield "One more entry in the workbench", long[1], f"at {_SHORT}", short[1]
