import gc
import shutil

import pytest
from hypothesis import HealthCheck, settings

gc.set_threshold(300_000)  # as `wain` does: loading makes many objects and little garbage
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")
pytest.register_assert_rewrite("support", "state_machine")
pytest_plugins = ["browsing"]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WAIN_CACHE", "")
    monkeypatch.setenv("COLUMNS", "120")


@pytest.fixture
def river():
    """The format 1 files of a toy game, copied here to be changed freely."""
    from support import copy_released

    copy_released()


@pytest.fixture
def client(river, tmp_path):
    """The workbench's server, on a folder that has the toy game and its boat."""
    from wainwright.tools.workbench.app import create_app

    (served := tmp_path / "served").mkdir()
    for name in ("barge.toml", "punt.toml"):
        shutil.copy(name, served)
    return create_app(str(served)).test_client()
