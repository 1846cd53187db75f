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
SOURCES = ("units", "rules", "engine", "tools")
# The optional dependencies that each program needs. Any other program gets them all.
EXTRAS = {"wain": [], "pytest": ["test"]}
MODULES = {"wain": "wainwright.tools", "pytest": "pytest", "mypy": "mypy", "ruff": "ruff"}
# These programs read the source files, which must be under our name, so they are given a copy.
SEARCH_PATHS = {"mypy": "MYPYPATH", "lint-imports": "PYTHONPATH"}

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
    """A virtual environment with the pinned libraries; or if `is_lowest`, the oldest allowed."""

    def __init__(self, is_lowest: bool) -> None:
        self.is_lowest = is_lowest
        self.folder = ROOT / (".venv-lowest" if is_lowest else ".venv")
        self.programs = self.folder / ("Scripts" if os.name == "nt" else "bin")
        self.python = str(self.programs / "python")
        # What has been installed. The file is made last, so it also marks a finished environment.
        self.record = self.folder / "requirements.txt"

    def works(self) -> bool:
        """Whether the environment was finished, and the Python it was made from is still there."""
        try:
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            return self.record.exists() and subprocess.call([self.python, "-c", ""], **quiet) == 0
        except OSError:
            return False

    def create(self) -> None:
        print(f"Setting up {self.folder} ...", file=sys.stderr)
        # A copy of the interpreter may not find its libraries, as with uv's and Homebrew's.
        venv.create(self.folder, with_pip=True, clear=True, symlinks=os.name != "nt")
        subprocess.check_call([self.python, "-c", WRITE_PACKAGE])
        self.record.touch()

    def requirements(self, extras: list) -> list:
        """The project's dependencies, and those of these extras, from pyproject.toml."""
        import tomllib  # not at the top, so that an older Python gets as far as main's message

        project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
        requirements = project["dependencies"]
        if self.is_lowest:
            requirements = [requirement.replace(">=", "==") for requirement in requirements]
        for extra in extras:
            requirements += project["optional-dependencies"][extra]
        return requirements

    def install(self, extras: list) -> None:
        """Run pip, unless the record shows that these requirements and pins are installed."""
        wanted = self.requirements(extras)
        pins = [] if self.is_lowest else (ROOT / "constraints.txt").read_text("utf-8").splitlines()
        installed = set(self.record.read_text("utf-8").splitlines())
        if installed.issuperset(wanted + pins):
            return
        pip = [self.python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        if pins:
            pip += ["--constraint", "constraints.txt"]
        if subprocess.call([*pip, *wanted], cwd=ROOT, stdout=sys.stderr) != 0:
            sys.exit("The set-up failed; pip says why above.")
        if not installed.issuperset(pins):  # other extras were installed under older pins
            installed = set()
        self.record.write_text("\n".join(sorted(installed.union(wanted, pins))), "utf-8")

    def copy_sources(self) -> Path:
        """A folder with a fresh copy of the sources, inside a package named `wainwright`."""
        folder = self.folder / "typed"
        shutil.rmtree(folder, ignore_errors=True)
        for name in SOURCES:
            shutil.copytree(ROOT / name, folder / "wainwright" / name)
        (folder / "wainwright" / "__init__.py").touch()
        return folder

    def command(self, program: str) -> list:
        """The command that runs a program.

        It runs a module where there is one, since a script holds the path that it was installed at.
        """
        if program in MODULES:
            return [self.python, "-P", "-m", MODULES[program]]
        return [str(self.programs / program)]


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - this is what tells the user
        sys.exit("Wainwright needs Python 3.11 or later.")
    is_lowest = sys.argv[1:2] == ["--lowest"]
    command_line = sys.argv[2:] if is_lowest else sys.argv[1:]
    if not command_line:
        sys.exit(__doc__)
    program, *arguments = command_line
    environment = Environment(is_lowest)
    if not environment.works():
        environment.create()
    environment.install(EXTRAS.get(program, ["test", "lint"]))
    try:
        if program in SEARCH_PATHS:
            os.environ[SEARCH_PATHS[program]] = str(environment.copy_sources())
        sys.exit(subprocess.call([*environment.command(program), *arguments]))
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
