"""Times probes of sivy's 4v3 from C and from Python against the same work in Rust, and going through that slice.

    pip install ./bindings/python
    fanorona build --board sivy --slice 4v3
    python bindings/bench/run.py [FOLDER]

The rivals take turns, and each one's best time counts, which leaves out other load on the machine. Every run must give
the same values.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

import fanorona

ROOT = Path(__file__).parents[2]
TURNS = 7
NUMBERS = {"win": 1, "draw": 0, "loss": -1}

Timing = Callable[[], tuple[float, int]]
"""Gives the nanoseconds for each position, and the sum of the values."""


def compile_rivals(work: Path) -> tuple[str, Path]:
    command = "cargo build --release --locked -p fanorona -p fanorona-c --lib --bench bitboards --message-format=json"
    messages = map(json.loads, subprocess.check_output(command.split(), cwd=ROOT).splitlines())
    (rust,) = (message["executable"] for message in messages if message.get("target", {}).get("name") == "bitboards")
    subprocess.check_call([ROOT / "bindings/c/install", work])
    linking = [f"-I{work}/include", f"-L{work}/lib", f"-Wl,-rpath,{work}/lib", "-lfanorona"]
    subprocess.check_call(["cc", "-O2", ROOT / "bindings/bench/loop.c", *linking, "-o", work / "loop"])
    return rust, work / "loop"


def program(*command: str | Path) -> tuple[float, int]:
    nanoseconds, total = subprocess.check_output(command).split()
    return float(nanoseconds), int(total)


def batch(tables: fanorona.Tablebase, sample: fanorona.Sample) -> tuple[float, int]:
    timings = []
    for _ in range(2):
        began = time.perf_counter_ns()
        values = tables.values(sample.movers, sample.opponents)
        timings.append((time.perf_counter_ns() - began) / len(sample))
    return min(timings), int(values.sum())


def successors(tables: fanorona.Tablebase, sample: fanorona.Sample) -> tuple[float, int]:
    began = time.perf_counter_ns()
    values = tables.successors(sample.movers, sample.opponents).values
    return (time.perf_counter_ns() - began) / len(sample), int(values.sum())


def loop(tables: fanorona.Tablebase, positions: list[fanorona.Position]) -> tuple[float, int]:
    began = time.perf_counter_ns()
    values = [tables.probe(position).value for position in positions]
    return (time.perf_counter_ns() - began) / len(positions), sum(NUMBERS[value] for value in values)


def pipe(process: "subprocess.Popen[str]", positions: list[fanorona.Position]) -> tuple[float, int]:
    assert process.stdin and process.stdout
    began, total = time.perf_counter_ns(), 0
    for position in positions:
        print(position, file=process.stdin, flush=True)
        total += NUMBERS[process.stdout.readline().split("\t")[1]]
    return (time.perf_counter_ns() - began) / len(positions), total


def compare(work: str, expected: int, rivals: dict[str, Timing]) -> None:
    best = dict.fromkeys(rivals, float("inf"))
    for _ in range(TURNS):
        for name, timing in rivals.items():
            nanoseconds, total = timing()
            if total != expected:
                sys.exit(f"error: {name} gave other values for {work}")
            best[name] = min(best[name], nanoseconds)
    ours, other = best.values()
    print(f"{work}: {', '.join(f'{name} {taken:,.1f} ns' for name, taken in best.items())}; ratio {ours / other:.2f}")


def time_whole_slice(tables: fanorona.Tablebase) -> None:
    def command(arguments: str) -> list[bytes]:
        words = [sys.executable, "-m", "fanorona", *arguments.split(), "--slice", "4v3"]
        return subprocess.check_output([*words, "--tables", tables.folder]).splitlines()

    def timed(work: str, count: Callable[[], int]) -> None:
        began, used = time.perf_counter(), sum(os.times()[:4])
        found = count()
        seconds, used = time.perf_counter() - began, sum(os.times()[:4]) - used
        each = f", {1e9 * seconds / found:.1f} ns each" if found > 1e7 else ""
        print(f"{work}: {found:,} in {seconds:.2f} s{each}; {used:.2f} s of processor time")

    timed("all quiet classes as arrays", lambda: sum(map(len, tables.scan("4v3"))))
    timed("the quiet classes in zugzwang", lambda: len(command("export --zugzwang")))
    timed("all classes in zugzwang", lambda: len(command("export --zugzwang --count all")))
    timed("counting all positions", lambda: sum(map(int, command("stats --count all --tsv")[1].split()[1:4])))


def time_turns() -> None:
    position, calls = fanorona.Position("7B1/W8/1W4B2/2W3B2/7W1 w"), 20_000
    best = min(timeit.repeat(lambda: position.turns(), number=calls, repeat=TURNS))
    print(f"Position.turns(), for {len(position.turns())} turns: {1e9 * best / calls:,.0f} ns")


def main(work: Path) -> None:
    tables = fanorona.Tablebase(sys.argv[1] if len(sys.argv) > 1 else None)
    (rust, c), folder, file = compile_rivals(work), tables.folder, work / "bitboards"

    def drawn(count: int, quiet: bool) -> fanorona.Sample:
        sample = tables.sample("4v3", count, quiet=quiet, seed=1)
        np.stack([sample.movers, sample.opponents], axis=1).astype("<u8").tofile(file)
        return sample

    in_rust = partial(program, rust, folder, file)
    for count in 1000, 20_000:
        rivals: dict[str, Timing] = {
            "C": partial(program, c, folder, file),
            "Rust": partial(in_rust, "loop", "--bench"),
        }
        compare(f"a cached quiet value, among {count:,}", drawn(count, quiet=True).values.sum(), rivals)

    sample = drawn(1_000_000, quiet=False)
    rivals = {"NumPy": partial(batch, tables, sample), "Rust": partial(in_rust, "batch", "--bench")}
    compare("each value of a million, on all cores", sample.values.sum(), rivals)

    for quiet in True, False:
        sample = drawn(100_000, quiet)
        rivals = {"NumPy": partial(successors, tables, sample), "Rust": partial(in_rust, "turns", "--bench")}
        kind = "quiet positions" if quiet else "positions"
        compare(f"all turns' values, for each of 100,000 {kind}, on all cores", successors(tables, sample)[1], rivals)

    sample = drawn(20_000, quiet=False)
    positions, command = sample.positions(), [sys.executable, "-m", "fanorona", "probe", "--batch", "-"]
    streams = subprocess.PIPE
    with subprocess.Popen([*command, "--tables", folder], stdin=streams, stdout=streams, text=True) as process:
        rivals = {"Python": partial(loop, tables, positions), "the pipe": partial(pipe, process, positions)}
        compare("one probe from a Python loop", sample.values.sum(), rivals)

    time_whole_slice(tables)
    time_turns()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
