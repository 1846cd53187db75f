"""Run a command from this folder's own virtual environment, setting that up first if need be.

python3 bootstrap.py wain build runabout
python3 bootstrap.py pytest
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
EXTRAS = {"wain": "", "pytest": "[test]"}


def fingerprint() -> str:
    """A strict editable install links each file, so it must be redone when one comes or goes."""
    folders = ("units", "rules", "engine", "catalogs", "tools")
    files = (path for folder in folders for path in (ROOT / folder).rglob("*"))
    names = sorted(str(path) for path in files if "__pycache__" not in path.parts)
    settings = [(ROOT / name).read_text("utf-8") for name in ("pyproject.toml", "constraints.txt")]
    return hashlib.sha256(repr((names, settings)).encode()).hexdigest()


def set_up(extras: str) -> None:
    record, wanted = ENVIRONMENT / "installed.txt", f"{fingerprint()}{extras}"
    if record.exists() and any(line.startswith(wanted) for line in record.read_text().split()):
        return
    print(f"Setting up {ENVIRONMENT} ...", file=sys.stderr)
    if not record.exists():
        venv.create(ENVIRONMENT, with_pip=True, clear=True)
    install = ["-m", "pip", "install", "--quiet", "--constraint", "constraints.txt"]
    editable = ["--config-settings", "editable_mode=strict", "--editable", f".{extras}"]
    for step in (["-m", "pip", "install", "--quiet", "pip>=23.1"], install + editable):
        if subprocess.call([PROGRAMS / "python", *step], cwd=ROOT, stdout=sys.stderr):
            sys.exit("The set-up failed; pip says why above.")
    earlier = record.read_text().split() if record.exists() else []
    record.write_text("\n".join([wanted, *(each for each in earlier if each[:64] == wanted[:64])]))


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - this is what tells the user
        sys.exit("Wainwright needs Python 3.11 or later.")
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    program, *arguments = sys.argv[1:]
    set_up(EXTRAS.get(program, "[test,lint]"))
    try:
        sys.exit(subprocess.call([PROGRAMS / program, *arguments]))
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
