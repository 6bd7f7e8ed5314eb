"""The builds, and the proof that the README begins with. They get two threads."""

import subprocess

from . import Bench, BenchError, Usage, Words


def build(bench: Bench, work: str, folder: str, words: Words, speed: float | None = None) -> Usage:
    """Runs a command that builds into a folder, after the older program has done the same."""

    def run(program: str, name: str) -> Usage:
        command = [program, *words, "--threads", 2, "--tables", bench.work / name]
        # The program keeps its records of verified tables in the cache.
        return bench.measure(command, XDG_CACHE_HOME=str(bench.work / f"{name}-cache"))

    older = run(bench.options.older, f"older-{folder}") if bench.options.older else None
    usage = run(bench.options.fanorona, folder)
    bench.report(f"{work}: time", usage.seconds, "s")
    bench.report(f"{work}: processor time", usage.processor, "s")
    bench.report(f"{work}: peak memory", usage.megabytes, "MB")
    if older:
        if subprocess.call(["diff", "-rq", "-x", ".*", f"older-{folder}", folder], cwd=bench.work):
            raise BenchError(f"{work}: the two programs wrote different files")
        bench.report(f"{work}: the older program's peak memory", older.megabytes, "MB")
        bench.report(f"{work}: speed against the older program", older.processor / usage.processor, "x", speed)
    return usage


def against(bench: Bench, work: str, ours: Usage, peer: str, stones: int) -> None:
    if peer != "-":
        theirs = bench.measure([peer, stones, "-"], OMP_NUM_THREADS="2")
        bench.report(f"{work}: the peer's peak memory", theirs.megabytes, "MB")
        bench.report(f"{work}: speed against the peer", theirs.seconds / ours.seconds, "x", least=2)


def sivy(bench: Bench) -> None:
    stones = 5 if bench.options.small else 7
    work, tables = f"sivy to {stones} stones", bench.work / "tables/9x5/standard"
    usage = build(bench, work, "tables", ["build", "--board", "sivy", "--stones", stones], speed=1.5)
    for what, pattern, most in ("the values", "*.wdl", 15), ("everything", "*", 70):
        size = sum(file.stat().st_size for file in tables.glob(pattern))
        bench.report(f"{work}: size of {what}", size / 1e6, "MB", most=most)
    against(bench, work, usage, bench.options.sivy_peer, stones)


def dimy(bench: Bench) -> None:
    stones = bench.options.dimy_stones or (6 if bench.options.small else 14 if bench.options.older else 10)
    work = f"dimy to {stones} stones"
    usage = build(bench, work, "tables", ["build", "--board", "dimy", "--stones", stones], speed=2)
    against(bench, work, usage, bench.options.dimy_peer, stones)


def pair(bench: Bench) -> None:
    name = "3v2" if bench.options.small else "5v4"
    if bench.options.older:
        build(bench, f"sivy's {name}", "pair", ["build", "--board", "sivy", "--slice", name], speed=1.5)


def threads(bench: Bench) -> None:
    stones = 5 if bench.options.small else 6
    command = [bench.options.fanorona, "build", "--stones", stones]
    one, two = (bench.measure([*command, "--threads", n, "--tables", bench.work / f"threads-{n}"]) for n in (1, 2))
    bench.report(f"{stones} stones: two threads against one", one.seconds / two.seconds, "x", least=1.8)


def default(bench: Bench) -> None:
    build(bench, "the default build", "default", ["build", "--stones", 4] if bench.options.small else ["build"])


def proof(bench: Bench) -> None:
    board = "dimy" if bench.options.small else "sivy"
    words = ["check", "--board", board, "--build", "--full", "--expect", "draw"]
    build(bench, f"the proof of {board}", "proof", words, speed=1.5)
