"""The tests run on the installed package, away from the user's tables and home."""

import signal
from pathlib import Path

import pytest

import fanorona

# A shell's background job ignores Ctrl-C, and the tests of it would then never end.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def folder(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Sivy to 4 stones, and dimy to 5 with distances to the end."""
    path = tmp_path_factory.mktemp("tables é")
    fanorona.build(path, stones=4, progress=False)
    fanorona.build(str(path), board="dimy", stones=5, dte=True, progress=False)
    return path


@pytest.fixture
def tables(folder: Path) -> fanorona.Tablebase:
    return fanorona.Tablebase(folder)


@pytest.fixture(autouse=True)
def _sandbox(folder: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FANORONA_TABLES", str(folder))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
