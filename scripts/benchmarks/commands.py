"""Every command on a small and a large input, in processor time on one thread.

`serve` is timed in server.py. `book` and `train` run for as long as they are told to, so only `book --verify` is here.
"""

import json
import shlex
import shutil
from functools import partial

from . import ENDING, MIDDLE_GAME, Bench, best

#: Each case has a name and a command line, and may have a third item, which is typed in. `{new}` is an empty folder,
#: and the other names in braces are those of `write_inputs`. A case that names no tables gets the bench's.
CASES: list[tuple[str, ...]] = [
    ("probe: an ending", f"probe '{ENDING}'"),
    ("probe: its line", f"probe '{ENDING}' --line"),
    ("probe: the start", "probe start"),
    ("probe: a middle game", f"probe '{MIDDLE_GAME}'"),
    ("probe --batch: one ending", "probe --batch -", ENDING),
    ("probe --batch: 100,000 endings", "probe --batch {endings}"),
    ("probe --batch --json: 5,000 endings", "probe --batch {few_endings} --json"),
    ("probe --batch: the positions of 10 games", "probe --batch {played}"),
    ("probe --batch --json: the same", "probe --batch {played} --json"),
    ("build: sivy to 4 stones", "build --board sivy --stones 4 --tables {new}"),
    ("build: dimy to 7 stones", "build --board dimy --stones 7 --tables {new}"),
    ("build: sivy's 3v3", "build --board sivy --slice 3v3 --tables {new}"),
    ("build --dte: sivy to 4 stones", "build --board sivy --stones 4 --dte --tables {new}"),
    ("build --dte: sivy's 3v3", "build --board sivy --slice 3v3 --dte --tables {new}"),
    ("build --dte: dimy to 9 stones", "build --board dimy --stones 9 --dte --tables {new}"),
    ("build --estimate: all of dimy", "build --board dimy --stones all --estimate --tables {new}"),
    ("stats: from the headers", "stats"),
    ("stats --count all: 2v2", "stats --slice 2v2 --count all"),
    ("stats --count all: 3v3", "stats --slice 3v3 --count all"),
    ("sample: 10", "sample --slice 4v3 --count 10 --seed 1"),
    ("sample: 100,000", "sample --slice 4v3 --count 100000 --seed 1"),
    ("export: 2v1", "export --slice 2v1"),
    ("export: 3v3", "export --slice 3v3"),
    ("verify: 2v2", "verify --board sivy --slice 2v2"),
    ("verify: 3v3", "verify --board sivy --slice 3v3"),
    ("verify --quick: every table", "verify --quick"),
    ("check: 5x3", "check --board 5x3 --build --full --tables {new}"),
    ("check: dimy", "check --board dimy --full --afresh"),
    ("prove: dimy", "prove --board dimy --out {new}/start.proof"),
    ("prove: dimy on 6 stones", "prove --board dimy --stones 6 --out {new}/start.proof"),
    ("vela: 3x3", "vela --board 3x3 --threshold 2 --build --tables {new}"),
    ("vela: 200 games of dimy", "vela --board dimy --threshold 3 --games 200 --level easy --seed 1"),
    ("play: a game of beginners", "play --side none --level beginner --seed 1 --save {new}/game.fgn"),
    ("play: a game at medium", "play --side none --level medium --seed 1 --save {new}/game.fgn"),
    ("analyze: a game, with no search", "analyze {game} --time 0s --nodes 0"),
    ("analyze: a game", "analyze {game}"),
    ("engine: 1,000 positions", "engine", f"position fen {MIDDLE_GAME}\ngo nodes 1000\n"),
    ("engine: 3 million positions", "engine", f"position fen {MIDDLE_GAME}\ngo nodes 3000000\n"),
    ("book --verify: 5 entries", "book --board dimy --verify --sample 5 --seed 1"),
    ("book --verify: 200 entries", "book --board dimy --verify --sample 200 --seed 1"),
    ("perft: 4", "perft 4"),
    ("perft: 6", "perft 6"),
]


def write_inputs(bench: Bench) -> dict[str, str]:
    """Writes the files that the cases read, and gives their paths by name."""
    endings, games = bench.sample("4v3", 100_000), [bench.work / f"game-{seed}.fgn" for seed in range(10)]
    played: list[str] = []
    for seed, game in enumerate(games):
        bench.output("play", "--side", "none", "--level", "easy", "--seed", seed, "--save", game)
        review = json.loads(bench.output("analyze", game, "--json", "--time", "0s", "--nodes", 0))
        played += (turn["fen"] for turn in review["moves"])
    paths = {"game": str(games[0]), "new": str(bench.work / "new")}
    for name, positions in ("endings", endings), ("few_endings", endings[:5000]), ("played", played):
        (bench.work / name).write_text("\n".join(positions))
        paths[name] = str(bench.work / name)
    return paths


def every_command(bench: Bench) -> None:
    paths = write_inputs(bench)

    def timing(program: str, words: list[str], typed: str) -> float:
        shutil.rmtree(paths["new"], ignore_errors=True)
        (bench.work / "new").mkdir()
        # Status 3 is a position that stays unknown.
        command = [program, *words, "--threads", "1"]
        return bench.measure(command, typed, (0, 3), FANORONA_TABLES=str(bench.tables)).processor

    for name, line, *typed in CASES:
        case = partial(timing, words=[word.format(**paths) for word in shlex.split(line)], typed="".join(typed))
        older = best(partial(case, bench.options.older)) if bench.options.older else None
        bench.compare(name, best(partial(case, bench.options.fanorona)), older)
