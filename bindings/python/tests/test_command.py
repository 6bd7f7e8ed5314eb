"""The command that the wheel installs, and the examples."""

import re
import runpy
import shutil
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import fanorona

ROOT = Path(__file__).parents[3]
COMMAND = shutil.which("fanorona", path=sysconfig.get_path("scripts")) or "the wheel's command is missing"


def run(*arguments: str, given: str = "") -> subprocess.CompletedProcess[str]:
    return subprocess.run([COMMAND, *arguments], input=given, capture_output=True, text=True, timeout=120)


def test_the_command_has_its_outputs_and_statuses() -> None:
    assert run("--version").stdout == f"fanorona {fanorona.__version__}\n"
    assert run("perft", "3").stdout == "724\n"
    assert "uciok" in run(given="uci\n").stdout
    usage = run("solve")
    assert usage.returncode == 2 and "Usage: fanorona" in usage.stderr
    assert run("sample", "--slice", "4v3", "--count", "1").returncode == 3


def test_the_command_finds_the_large_certificate_outside_a_checkout() -> None:
    checked = run("check", "--board", "sivy", "--full", "--tables", "none")
    assert checked.returncode == 3
    assert "--slice 4v3 --tables" in checked.stderr and "built-in" not in checked.stderr


def test_the_command_starts_without_numpy() -> None:
    subprocess.run(
        [sys.executable, "-c", "import sys, fanorona.__main__; assert 'numpy' not in sys.modules"], check=True
    )


@pytest.mark.skipif(sys.platform == "win32", reason="a signal cannot be sent to one process there")
def test_ctrl_c_stops_the_command_s_build_cleanly() -> None:
    arguments = [COMMAND, "build", "--board", "sivy", "--stones", "7", "--tables", "new"]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr and "pairs to build" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert "the finished tables are kept" in process.stderr.read()
    assert process.returncode == 1


@pytest.mark.parametrize("page", ["docs/python.md", "bindings/python/README.md"])
def test_the_manual_s_examples_run(page: str) -> None:
    examples = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)
    assert examples
    exec("\n".join(examples), {})


def test_the_grading_example_plays_legal_turns_and_finds_mistakes(tables: fanorona.Tablebase) -> None:
    pytest.importorskip("env.fanorona_env")
    example = runpy.run_path(str(ROOT / "bindings/python/examples/grade_agent.py"))
    shares = example["grade"](example["random_agent"], tables, "2v2", 90)
    assert 0 < shares["win"] < 0.7 and 0 < shares["draw"] < 1
    for position in tables.sample("2v2", 30, seed=1).positions():
        assert example["play_turn"](example["random_agent"], position) in [turn.after for turn in position.turns()]
