"""Building, and stopping long work."""

import signal
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

import fanorona
from fanorona import Position, Progress, Tablebase


def test_progress_rises_to_its_total(capsys: pytest.CaptureFixture[str]) -> None:
    seen: list[Progress] = []
    fanorona.build("new", "dimy", slices="3v2", dte=True, progress=seen.append)
    done = [state.done for state in seen]
    assert done == sorted(done) and done[-1] == seen[-1].total > 0
    assert capsys.readouterr().err == ""
    fanorona.build("new", "dimy", stones=5)
    assert capsys.readouterr().err.endswith("100%\n")
    assert len(Tablebase("new").installed("dimy")) == 10


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({}, TypeError, "say what to build"),
        ({"stones": 1}, ValueError, "at least 2"),
        ({"slices": ["30v1"]}, ValueError, "no slice 30v1"),
        ({"stones": 5, "memory": 1000}, MemoryError, "may use only"),
        ({"stones": 2, "folder": __file__}, fanorona.TableError, "test_build.py"),
    ],
)
def test_a_bad_build_is_named(options: dict[str, Any], error: type[Exception], cause: str) -> None:
    with pytest.raises(error, match=cause):
        fanorona.build(**{"folder": "new", **options})


def test_ctrl_c_stops_a_build_and_keeps_what_is_finished() -> None:
    def interrupt(state: Progress) -> None:
        if state.slice != "1v1":
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        fanorona.build("new", stones=7, progress=interrupt)
    assert Path("new/9x5/standard/1v1.wdl").exists() and not Path("new/9x5/standard/4v3.wdl").exists()
    fanorona.build("new", stones=3, progress=False)
    assert Tablebase("new").probe("2W6/1W7/3B5/9/9 w").dtc == 28


@pytest.mark.parametrize(
    "work",
    [
        lambda: fanorona.build("new", stones=7, progress=False),
        lambda: Tablebase().sample("3v1", 100_000, balanced=True),
        lambda: fanorona.Oracle().probe(Position.start("catat"), time=1e9),
        lambda: fanorona.Engine().best_turn(Position.start("catat"), time=1e9),
    ],
    ids=["build", "rows", "oracle", "engine"],
)
def test_long_work_releases_the_gil_and_ends_on_ctrl_c(work: Callable[[], object]) -> None:
    # The timer's thread can run only if the GIL is released.
    timer = threading.Timer(0.5, signal.raise_signal, [signal.SIGINT])
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            work()
    finally:
        timer.cancel()
