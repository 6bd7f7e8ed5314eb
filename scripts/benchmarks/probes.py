"""Single probes: of a cached value in the library, and by a whole process."""

import os
import re
import subprocess
from pathlib import Path

from . import ROOT, Bench, BenchError


def cached_times(bench: Bench, source: Path) -> dict[str, int]:
    """Each table's nanoseconds for a cached value, by a checkout's benchmark. The best of three runs counts."""
    wanted = ["9x5/standard/4v4", "9x5/standard/2v5"] if bench.options.older_source else []
    chosen = [table for table in wanted if (bench.tables / f"{table}.wdl").exists()]
    command = ["cargo", "bench", "--quiet", "--no-default-features", "--bench", "probe", "--", *chosen]
    variables = os.environ | {"FANORONA_TABLES": str(bench.tables)}
    printed = "".join(subprocess.check_output(command, cwd=source, env=variables, text=True) for _ in range(3))
    times: dict[str, int] = {}
    for table, taken in re.findall(r"^(\S+): a quiet position's value, cached: (\d+) ns$", printed, re.MULTILINE):
        times[table] = min(int(taken), times.get(table, int(taken)))
    if not times:
        raise BenchError("the benchmark gave no figure for a cached value")
    return times


def cached(bench: Bench) -> None:
    older = cached_times(bench, bench.options.older_source) if bench.options.older_source else {}
    for table, taken in cached_times(bench, ROOT).items():
        bench.report(f"a quiet value, cached: {table}", taken, "ns", most=200)
        if table in older:
            bench.report("its speed against the older program", older[table] / taken, "x")


def processes(bench: Bench) -> None:
    """Probes each slice at its longest ending, which is quiet and decided, so that both of its files are read."""
    times, sizes = {}, {}
    for board in "sivy", "dimy":
        for row in bench.output("stats", "--board", board, "--tsv").splitlines():
            name, *_, position = row.split("\t")
            if "/" in position:
                command = [bench.options.fanorona, "probe", position, "--tables", bench.tables]
                usage = min((bench.measure(command) for _ in range(3)), key=lambda it: it.seconds)
                times[f"{board} {name}"], sizes[f"{board} {name}"] = 1000 * usage.seconds, usage.megabytes
    for what, figures, unit in ("longest time", times, "ms"), ("most memory", sizes, "MB"):
        worst = max(figures, key=figures.__getitem__)
        bench.report(f"one probe: {what} of {len(figures)} slices ({worst})", figures[worst], unit, most=50)
