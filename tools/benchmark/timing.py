"""Clocks for the benchmark."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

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
    """The median, after one run that is not counted."""
    job()
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return Cost(statistics.median(times))


def in_new_process(
    code: str, cache: str, repeats: int = 5, before: Callable[[], object] = lambda: None
) -> Cost:
    """An empty `cache` switches it off."""
    environment = os.environ | {"WAIN_CACHE": cache, "OPENBLAS_NUM_THREADS": "1"}
    times, kilobytes = [], "0"
    for _ in range(repeats + 1):
        before()
        start = time.perf_counter()
        done = subprocess.run(
            [sys.executable, "-c", _REPORT_MEMORY + code],
            env=environment,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            check=True,
        )
        times.append(time.perf_counter() - start)
        kilobytes = done.stderr.split()[-1] if sys.platform == "linux" else "0"
    return Cost(statistics.median(times[1:]), int(kilobytes) / 1024)


def command(*arguments: object) -> str:
    """Code that runs `wain`."""
    words = ["wain", *map(str, arguments)]
    return f"sys.argv = {words!r}\nfrom wainwright.tools.cli.main import main\nmain()"
