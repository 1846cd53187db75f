"""Clocks for the benchmark."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

# Runs a module or a line of code, then reports the most memory that the process held.
_REPORT_MEMORY = """
import atexit, sys
def report():
    if sys.platform == "linux":
        with open("/proc/self/status") as status:
            print(status.read().split("VmHWM:")[1].split()[0], file=sys.stderr)
atexit.register(report)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float = 0.0  # measured only on Linux


def timed(job: Callable[[], object], repeats: int = 5) -> Cost:
    """The median time of `job`, after one run that is not counted."""
    job()
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return Cost(statistics.median(times))


Measures: TypeAlias = Iterator[tuple[str, Cost, str, Cost]]


class Installation(NamedTuple):
    """A copy of Wainwright, to be run in new processes."""

    cache: str  # empty to switch it off
    python: str = sys.executable
    name: str = "this copy"

    def run(self, code: str, repeats: int = 5, before: Callable[[], object] = lambda: None) -> Cost:
        """The median cost of `code`, after one run that is not counted."""
        costs = []
        for _ in range(repeats + 1):
            before()
            costs.append(self.run_once(code))
        return Cost(statistics.median(cost.seconds for cost in costs[1:]), costs[-1].megabytes)

    def run_once(self, code: str) -> Cost:
        return self._execute(code)[0]

    def self_timed(self, code: str, again: bool = True) -> Cost:
        """The seconds that `code` prints. If it is run `again`, the first run is not counted."""
        if again:
            self._execute(code)
        cost, output = self._execute(code)
        return cost._replace(seconds=float(output.split()[-1]))

    def _execute(self, code: str) -> tuple[Cost, bytes]:
        environment = os.environ | {"WAIN_CACHE": self.cache, "OPENBLAS_NUM_THREADS": "1"}
        words, start = [self.python, "-c", _REPORT_MEMORY + code], time.perf_counter()
        done = subprocess.run(words, env=environment, capture_output=True, check=False)
        if done.returncode > 1 or b"Traceback" in done.stderr:  # 1 is for a broken rule
            raise SystemExit(f"{self.name} failed:\n{done.stderr.decode(errors='replace')}")
        kilobytes = int(done.stderr.split()[-1]) if sys.platform == "linux" else 0
        return Cost(time.perf_counter() - start, kilobytes / 1024), done.stdout


def command(*arguments: object) -> str:
    """Code that runs `wain`."""
    words = ["wain", *map(str, arguments)]
    return f"sys.argv = {words!r}\nfrom wainwright.tools.cli.main import main\nmain()"
