#!/usr/bin/env python3
"""Measures how many positions of real games the oracle answers, and exits 1 if two of its answers contradict.

The games are fresh, and are drawn after 30 turns without a capture. By default a third are between `medium` and itself,
and the rest at `hard`. With `--players people` they take the openings in turn, as a traditional match does, and are
between weak and careless players that the book was not made from.
"""

import argparse
import collections
import json
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from arena import game as arena
from arena.engine import FANORONA, Engine

Json = dict[str, Any]
VALUES = {
    "win": {1},
    "draw": {0},
    "loss": {-1},
    "not-loss": {0, 1},
    "not-win": {-1, 0},
    None: {-1, 0, 1},
}
OPENING_TURNS = 6
NO_CAPTURE_LIMIT = 30
# Stand-ins for people: how many turns each looks ahead, and the share of his turns that he plays without looking.
PEOPLE = [(1, 0.4), (1, 0.15), (2, 0.25), (2, 0.1), (3, 0.15), (4, 0.05)]


def run(args: argparse.Namespace, tables: Path, *words: str, text: str = "") -> str:
    command = [args.fanorona, *words, "--board", args.board, "--tables", str(tables), "--threads", "1"]
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 3):
        sys.exit(f"error: {' '.join(command)} failed:\n{done.stderr}")
    return done.stdout


def play_levels(args: argparse.Namespace, path: Path, number: int) -> None:
    options = ["--side", "none", "--no-capture-limit", str(NO_CAPTURE_LIMIT), "--seed", str(args.seed * 1000 + number)]
    run(args, path.parent, "play", *options, "--level", "hard" if number % 3 else "medium", "--save", str(path))


def play_people(args: argparse.Namespace, path: Path, number: int) -> None:
    rng = random.Random(args.seed * 1000 + number)
    options = [f"Variant={args.board}", f"NoCaptureLimit={NO_CAPTURE_LIMIT}", "TablePath="]
    with Engine([args.fanorona, "engine"], options) as engine:

        def person(depth: int, carelessness: float) -> arena.Player:
            def choose(game: arena.Game, now: arena.Standing) -> str:
                if rng.random() >= carelessness:
                    return engine.best(game.position(), f"depth {depth}")
                # A long chain catches the eye. Each capture is written with an A or a W.
                return rng.choices(now.turns, [3 ** sum(map(turn.count, "AW")) for turn in now.turns])[0]

            return choose

        openings = arena.standing(engine, arena.Game()).turns
        game = arena.Game(turns=[openings[number % len(openings)]])
        arena.play(engine, game, [person(*rng.choice(PEOPLE)) for _ in arena.COLOURS])
    path.write_text(game.record(arena.form(options)), encoding="utf-8")


PLAYERS = {"levels": play_levels, "people": play_people}


def play(args: argparse.Namespace, scratch: Path, number: int, players: str = "levels") -> Json:
    """One game, as `analyze` describes it with no search, and the file that holds it."""
    path = scratch / f"{number}.fgn"
    PLAYERS[players](args, path, number)
    game: Json = json.loads(run(args, scratch, "analyze", str(path), "--json", "--time", "0s", "--nodes", "0"))
    return {**game, "path": path, "fens": [game["fen"], *(move["fen"] for move in game["moves"])]}


def look_up(args: argparse.Namespace, tables: Path, fens: list[str]) -> list[Json]:
    text = run(args, tables, "probe", "--batch", "-", "--json", text="\n".join(fens))
    return [json.loads(line) for line in text.splitlines()]


def report(name: str, answers: list[Json]) -> None:
    sources = collections.Counter(answer["source"] for answer in answers if answer["value"] != "unknown")
    halves = sum(answer["value"] == "unknown" and answer["claim"] is not None for answer in answers)
    parts = ", ".join(f"{count} {source}" for source, count in sources.most_common())
    exact = sources.total() / len(answers)
    print(f"{name}: {exact:.0%} of {len(answers)} exact ({parts}), {halves / len(answers):.0%} half", flush=True)


def describe_rest(answers: list[Json]) -> None:
    counts = [sum(map(answer["fen"].count, "WB")) for answer in answers if answer["value"] == "unknown"]
    bands = [(2, 9), (10, 12), (13, 19), (20, 64)]
    print("  open:", ", ".join(f"{sum(a <= n <= b for n in counts)} of {a} to {b} stones" for a, b in bands))


def contradictions(answers: list[Json]) -> int:
    """Compares all that was said of each position, whether it was asked about or reached by a turn."""
    possible: dict[str, set[int]] = collections.defaultdict(lambda: set(VALUES[None]))
    claims: collections.Counter[str] = collections.Counter()
    for answer in answers:
        for said, sign in [(answer, 1), *((move, -1) for move in answer["moves"])]:
            possible[said["fen"]] &= {sign * value for value in VALUES[said["claim"]]}
            claims[said["fen"]] += said["claim"] is not None
    wrong = [fen for fen, values in possible.items() if not values]
    print(f"{sum(count > 1 for count in claims.values())} positions had several claims; {len(wrong)} contradict")
    print(*wrong, sep="\n", end="")
    return len(wrong)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", type=Path, nargs="+", help="folders to measure; games are analysed over the first")
    parser.add_argument("--board", default="sivy")
    parser.add_argument("--players", choices=PLAYERS, default="levels", help="[default: %(default)s]")
    parser.add_argument("--games", type=int, default=60)
    parser.add_argument("--sample", type=int, default=400, help="positions to search [default: %(default)s]")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--fanorona", default=FANORONA, metavar="PATH", help="[default: %(default)s]")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor(args.jobs) as pool:
        scratch = Path(name)
        games = list(pool.map(lambda number: play(args, scratch, number, args.players), range(args.games)))
        said = look_up(args, scratch, [fen for game in games for fen in game["fens"][:OPENING_TURNS]])
        report(f"no tables and no search, before each of the first {OPENING_TURNS} turns", said)

        fens = [fen for game in games for fen in game["fens"]]
        sample = random.Random(args.seed).sample(fens, min(args.sample, len(fens)))
        for tables in args.tables:
            said += (looked_up := look_up(args, tables, fens))
            report(f"{tables}, no search", looked_up)
            # Each position gets a process of its own, so that no search helps another.
            texts = pool.map(lambda fen, tables=tables: run(args, tables, "probe", fen, "--json"), sample)
            said += (searched := [json.loads(text) for text in texts])
            report(f"{tables}, with the default search", searched)
            describe_rest(searched)

        def analyse(game: Json) -> tuple[bool, float]:
            began = time.perf_counter()
            analysis = json.loads(run(args, args.tables[0], "analyze", str(game["path"]), "--json"))
            return analysis["decided"] is not None, time.perf_counter() - began

        results = list(pool.map(analyse, [game for game in games if game["result"] in ("1-0", "0-1")]))
        found, longest = sum(is_found for is_found, _ in results), max((spent for _, spent in results), default=0)
        print(
            f"analyze proves the deciding turn in {found} of {len(results)} decided games, in {longest:.1f} s at most"
        )
    sys.exit(1 if contradictions(said) else 0)


if __name__ == "__main__":
    main()
