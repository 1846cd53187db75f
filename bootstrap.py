"""Run a command from this folder's own virtual environment, setting that up first if need be.

python3 bootstrap.py wain build runabout
python3 bootstrap.py pytest
python3 bootstrap.py --lowest pytest    # with the oldest libraries that pyproject.toml allows
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
EXTRAS = {"wain": [], "pytest": ["test"]}
SOURCES = ("units", "rules", "engine", "tools")

# The package is this folder itself. An editable install would rest on links, which Windows may
# refuse, or on a .pth file, which Python skips once iCloud has marked it hidden.
PACKAGE = "import os, sys\n\n__path__ = [os.path.dirname(os.path.abspath(sys.prefix))]\n"
WRITE_PACKAGE = f"""
import pathlib, sysconfig
folder = pathlib.Path(sysconfig.get_path("purelib"), "wainwright")
folder.mkdir(exist_ok=True)
(folder / "__init__.py").write_text({PACKAGE!r})
"""


class Environment:
    def __init__(self, is_lowest: bool) -> None:
        self.is_lowest = is_lowest
        self.folder = ROOT / (".venv-lowest" if is_lowest else ".venv")
        self.programs = self.folder / ("Scripts" if os.name == "nt" else "bin")
        self.python = str(self.programs / "python")
        self.record = self.folder / "requirements.txt"

    def works(self) -> bool:
        """Not if it is half made, or the Python that it was made from has moved."""
        try:
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            return self.record.exists() and not subprocess.call([self.python, "-c", ""], **quiet)
        except OSError:
            return False

    def requirements(self, extras: list) -> list:
        import tomllib

        project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
        own = project["dependencies"]
        if self.is_lowest:
            own = [each.replace(">=", "==") for each in own]
        return own + [each for extra in extras for each in project["optional-dependencies"][extra]]

    def set_up(self, extras: list) -> None:
        if not self.works():
            print(f"Setting up {self.folder} ...", file=sys.stderr)
            # A copy of the interpreter may not find its libraries, as with uv's and Homebrew's.
            venv.create(self.folder, with_pip=True, clear=True, symlinks=os.name != "nt")
            subprocess.check_call([self.python, "-c", WRITE_PACKAGE])
            self.record.touch()
        wanted = self.requirements(extras)
        pins = [] if self.is_lowest else (ROOT / "constraints.txt").read_text("utf-8").splitlines()
        known = set(self.record.read_text("utf-8").splitlines())
        if known.issuperset(wanted + pins):
            return
        install = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        install += ["--constraint", "constraints.txt"] if pins else []
        if subprocess.call([self.python, *install, *wanted], cwd=ROOT, stdout=sys.stderr):
            sys.exit("The set-up failed; pip says why above.")
        still_good = known if known.issuperset(pins) else set()
        self.record.write_text("\n".join(sorted(still_good.union(wanted, pins))), "utf-8")

    def command(self, program: str) -> list:
        """By module where there is one, since a script holds the path that it was installed at."""
        if program in ("mypy", "lint-imports"):  # they read files, which must be under our name
            typed = self.folder / "typed"
            shutil.rmtree(typed, ignore_errors=True)
            for name in SOURCES:
                shutil.copytree(ROOT / name, typed / "wainwright" / name)
            (typed / "wainwright" / "__init__.py").touch()
            os.environ["MYPYPATH" if program == "mypy" else "PYTHONPATH"] = str(typed)
        modules = {"wain": "wainwright.tools", "pytest": "pytest", "mypy": "mypy", "ruff": "ruff"}
        if program in modules:
            return [self.python, "-P", "-m", modules[program]]
        return [str(self.programs / program)]


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - this is what tells the user
        sys.exit("Wainwright needs Python 3.11 or later.")
    is_lowest = sys.argv[1:2] == ["--lowest"]
    if not sys.argv[1 + is_lowest :]:
        sys.exit(__doc__)
    program, *arguments = sys.argv[1 + is_lowest :]
    environment = Environment(is_lowest)
    environment.set_up(EXTRAS.get(program, ["test", "lint"]))
    try:
        sys.exit(subprocess.call([*environment.command(program), *arguments]))
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
