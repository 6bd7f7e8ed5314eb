"""The Python package and the C library, as they are installed. bindings/bench compares them with Rust instead."""

import json
import struct
import subprocess
from pathlib import Path

from . import ENDING, MIDDLE_GAME, ROOT, Bench

#: What the Python cases can use.
SETUP = f"""
import fanorona
tables, oracle = fanorona.Tablebase(folder), fanorona.Oracle(folder)
ending, middle_game = fanorona.Position({ENDING!r}), fanorona.Position({MIDDLE_GAME!r})
few, many = (tables.sample("4v3", count, seed=1) for count in (100, 100_000))
"""
CALLS = {
    "Position.turns: an ending": "ending.turns()",
    "Position.turns: a middle game": "middle_game.turns()",
    "Tablebase.probe": "tables.probe(ending)",
    "Tablebase.rank_turns": "tables.rank_turns(ending)",
    "Tablebase.best_line": "tables.best_line(ending)",
    "Tablebase.values: 100": "tables.values(few.movers, few.opponents)",
    "Tablebase.values: 100,000": "tables.values(many.movers, many.opponents)",
    "Tablebase.sample: 100": "tables.sample('4v3', 100, seed=1)",
    "Tablebase.sample: 100,000": "tables.sample('4v3', 100_000, seed=1)",
    "Oracle.probe: an ending": "oracle.probe(ending)",
    "Oracle.probe: a middle game": "oracle.probe(middle_game)",
    "Engine.best_turn: 1,000 nodes, a new oracle": (
        "fanorona.Engine(fanorona.Oracle(folder)).best_turn(fanorona.Game(middle_game), nodes=1000)"
    ),
    "Engine.best_turn: 1,000 nodes": "fanorona.Engine(oracle).best_turn(fanorona.Game(middle_game), nodes=1000)",
    "Engine.best_turn: a million": "fanorona.Engine(oracle).best_turn(fanorona.Game(middle_game), nodes=1_000_000)",
}
#: Prints each call's processor time, in the interpreter that is measured.
TIMER = """
import json, sys, time, timeit
folder, setup, calls = json.load(sys.stdin)
exec(setup)
timers = (timeit.Timer(call, timer=time.process_time, globals=globals()) for call in calls)
print(json.dumps([seconds / count for count, seconds in (timer.autorange() for timer in timers)]))
"""


def python(bench: Bench) -> None:
    def times(interpreter: str) -> list[float]:
        request = json.dumps([str(bench.tables), SETUP, list(CALLS.values())])
        return list(json.loads(subprocess.check_output([interpreter, "-c", TIMER], input=request, text=True)))

    if bench.options.python:
        older = times(bench.options.older_python) if bench.options.older_python else [None] * len(CALLS)
        for name, seconds, before in zip(CALLS, times(bench.options.python), older, strict=True):
            bench.compare(name, seconds, before)


def bitboards(fen: str) -> bytes:
    """The stones of White and of Black, as bindings/bench/loop.c reads them."""
    rows = reversed(fen.split()[0].split("/"))
    points = "".join("." * int(mark) if mark.isdigit() else mark for row in rows for mark in row)
    return struct.pack("<2Q", *(sum(1 << bit for bit, mark in enumerate(points) if mark == side) for side in "WB"))


def c(bench: Bench) -> None:
    def seconds(prefix: Path, file: Path) -> float:
        linking = [f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", "-lfanorona"]
        subprocess.check_call(["cc", "-O2", ROOT / "bindings/bench/loop.c", *linking, "-o", bench.work / "loop"])
        return float(subprocess.check_output([bench.work / "loop", bench.tables, file]).split()[0]) / 1e9

    for count in (1000, 100_000) if bench.options.c_library else ():
        file = bench.work / "bitboards"
        file.write_bytes(b"".join(map(bitboards, bench.sample("4v3", count))))
        older = seconds(bench.options.older_c_library, file) if bench.options.older_c_library else None
        bench.compare(f"fanorona_value: among {count:,} positions", seconds(bench.options.c_library, file), older)
