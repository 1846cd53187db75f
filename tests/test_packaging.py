"""An installed copy works from any folder. It borrows this environment's libraries."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support import ROOT

FOLDERS = ("units", "rules", "engine", "catalogs", "tools")


def run(*command, **options):
    return subprocess.run(
        command, check=True, capture_output=True, encoding="utf-8", **options
    ).stdout


@pytest.mark.exhaustive
@pytest.mark.skipif(not shutil.which("git"), reason="this needs git")
def test_an_install_from_a_git_url_builds_a_wheel_that_works(tmp_path):
    clone = tmp_path / "clone"
    for name in FOLDERS:
        shutil.copytree(ROOT / name, clone / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, clone)
    author = (
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.test",
        "-c",
        "commit.gpgsign=false",
    )
    for step in (["init"], ["add", "."], [*author, "commit", "-m", "Copy"]):
        run("git", *step, cwd=clone)
    run(
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--target",
        "site",
        f"git+{clone.as_uri()}",
    )

    def files(top):
        return {
            p.relative_to(top)
            for name in FOLDERS
            for p in (top / name).rglob("*.*")
            if p.suffix != ".pyc" and not (top == clone and "benchmark" in p.parts)
        }

    assert files(Path("site/wainwright")) == files(clone)
    Path("site/wainwright/__init__.py").touch()  # or the package under test would come first
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    code = "import wainwright.engine as e; print(e.__file__); import wainwright.tools.__main__"
    said = run(sys.executable, "-c", code, "build", "runabout", env=environment)
    assert said.startswith(str(tmp_path / "site")) and "Top speed" in said
