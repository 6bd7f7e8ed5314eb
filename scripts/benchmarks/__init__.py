"""What the parts of scripts/bench share: timing a process, their inputs, and the rows that they print."""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
#: A timing is repeated until it has taken this many seconds, or has been made this often. The best one counts.
REPEAT_SECONDS, REPEATS = 0.5, 5
#: A quiet ending of the default tables, and a middle game that is far beyond them.
ENDING = "3WW4/W8/9/2B6/1B1B5 w"
MIDDLE_GAME = "BB1BB2BB/B1B4B1/3W5/WW3W1WW/W1WW2W1W b"

Words = Sequence[str | int | Path]


class BenchError(Exception):
    """A measurement could not be made."""


@dataclass
class Usage:
    """What a process took: seconds of wall time and of processor time, and its peak memory."""

    seconds: float
    processor: float
    megabytes: float


def finish(process: "subprocess.Popen[bytes]", began: float) -> Usage:
    """Waits for a process that was started at the time `began`."""
    _, status, used = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    memory = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Usage(time.perf_counter() - began, used.ru_utime + used.ru_stime, memory / 1e6)


def best(timing: Callable[[], float]) -> float:
    """The least of a few timings, which leaves out other load on the machine."""
    timings = [timing()]
    while sum(timings) < REPEAT_SECONDS and len(timings) < REPEATS:
        timings.append(timing())
    return min(timings)


def duration(seconds: float) -> str:
    units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns")]
    scale, unit = next((it for it in units if seconds >= it[0]), units[-1])
    return f"{seconds / scale:.1f} {unit}"


@dataclass
class Bench:
    """One run of the script, with its options and a folder for its files."""

    options: argparse.Namespace
    work: Path

    def measure(self, command: Words, typed: str = "", statuses: Sequence[int] = (0,), **environment: str) -> Usage:
        """Runs a command with `typed` as its input. It must exit with one of the `statuses`."""
        words, log, keys = [str(word) for word in command], self.work / "log", self.work / "typed"
        keys.write_text(typed)
        with log.open("wb") as errors, keys.open("rb") as stdin:
            began, variables = time.perf_counter(), os.environ | environment
            process = subprocess.Popen(words, stdin=stdin, stdout=subprocess.DEVNULL, stderr=errors, env=variables)
            usage = finish(process, began)
        if process.returncode not in statuses:
            raise BenchError(f"`{' '.join(words)}` failed:\n{log.read_text(errors='replace')[-1000:]}")
        return usage

    def output(self, *words: str | int | Path) -> str:
        """What the measured program prints, given the tables."""
        command = [self.options.fanorona, *map(str, words), "--tables", str(self.tables)]
        return subprocess.check_output(command, text=True, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def report(
        self, work: str, figure: float, unit: str, least: float | None = None, most: float | None = None
    ) -> None:
        """Prints a figure, and whether it meets its target."""
        target = ""
        if not self.options.small and least is not None:
            target = f"at least {least}: {'met' if figure >= least else 'MISSED'}"
        elif not self.options.small and most is not None:
            target = f"at most {most}: {'met' if figure <= most else 'MISSED'}"
        print(f"{work:<64}{figure:>10.2f} {unit:<3}{target}".rstrip(), flush=True)

    def compare(self, work: str, seconds: float, older: float | None) -> None:
        """Prints a time, beside that of the older release."""
        beside = "" if older is None else f"  older {duration(older):>9}{older / seconds:>8.2f} times as fast"
        print(f"{work:<64}{duration(seconds):>13}{beside}", flush=True)

    @cached_property
    def tables(self) -> Path:
        """The tables to probe. What an earlier part built is not built again."""
        if self.options.tables:
            return Path(self.options.tables)
        self.measure([self.options.fanorona, "build", "--tables", self.work / "tables"])
        return self.work / "tables"

    def sample(self, name: str, count: int) -> list[str]:
        """Random positions of one of sivy's slices."""
        lines = self.output("sample", "--slice", name, "--count", count, "--seed", 1).splitlines()
        return [line.split("\t")[0] for line in lines]
