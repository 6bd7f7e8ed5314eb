#!/usr/bin/env python3
"""Measures the play engine against its targets, and exits 1 if one is missed. Games that miss it are printed."""

import argparse
import collections
import contextlib
import json
import os
import random
import re
import shlex
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from arena.engine import FANORONA, Engine, EngineError
from arena.game import DRAW, WINS, Game, Player, Standing, play, points, standing

Json = dict[str, Any]
ALLOWED_OVERRUN_MS = 20
NOT_LOST = {"win", "draw", "not-loss"}
# It has 14,811 turns.
CROWDED = "BB2BWBWB/2BB1BW1B/B2B3B1/BB2B1B1W/WBB1BBBWB w"


def engine(args: argparse.Namespace, *options: str) -> Engine:
    return Engine([args.fanorona, "engine", "--tables", str(args.tables)], options)


def timed(args: argparse.Namespace, ours: Engine) -> Player:
    return lambda game, _: ours.best(game.position(), f"movetime {args.movetime}")


def scattered(rng: random.Random, stones: int) -> str:
    """A position of sivy."""
    white = rng.randint(1, stones - 1)
    cells = rng.sample("W" * white + "B" * (stones - white) + "." * (45 - stones), 45)
    rows = "/".join("".join(cells[at : at + 9]) for at in range(0, 45, 9))
    return re.sub(r"\.+", lambda gap: str(len(gap[0])), rows) + " w"


def progress(done: int, text: str) -> None:
    if done % 50 == 0:
        print(f"{done}: {text}", file=sys.stderr)


def endings(args: argparse.Namespace, rng: random.Random) -> bool:
    """Won endings of sivy, against the defence that the tables rank as the longest."""
    command = [args.fanorona, "probe", "--batch", "-", "--json", "--tables", str(args.tables)]
    with (
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as prober,
        engine(args) as ours,
        engine(args) as referee,
    ):

        def probe(fen: str) -> Json:
            assert prober.stdout
            print(fen, file=prober.stdin, flush=True)
            answer: Json = json.loads(prober.stdout.readline() or "{}")
            if answer.get("value") not in ("win", "draw", "loss"):
                raise EngineError(f"the tables in {args.tables} do not give the value of {fen}")
            return answer

        def defence(_: Game, now: Standing) -> str:
            return str(probe(now.fen)["moves"][0]["move"])

        won, with_dte, shortest, longest = 0, 0, 0, 0
        for number in range(1, args.count + 1):
            stones = rng.randint(3, args.stones)
            # A win that begins with a capture is mostly over at once.
            while (start := probe(scattered(rng, stones)))["value"] != "win" or start["dtc"] == 1:
                pass
            game = play(referee, Game(start["fen"]), [timed(args, ours), defence])
            won, longest = won + (game.result == WINS[0]), max(longest, len(game.turns))
            with_dte, shortest = with_dte + (start["dte"] is not None), shortest + (start["dte"] == len(game.turns))
            if game.result != WINS[0]:
                print(game.record({}))
            progress(number, f"{won} won")
    print(
        f"{won} of {args.count} won, the longest in {longest} turns; {shortest} of {with_dte} with a dte in just that"
    )
    return bool(won == args.count)


def dimy(args: argparse.Namespace, rng: random.Random) -> bool:
    """Dimy from its set-up with complete tables, against random turns and against a search with no tables."""
    results: dict[str, collections.Counter[float]] = collections.defaultdict(collections.Counter)
    with engine(args, "Variant=dimy") as ours, engine(args, "Variant=dimy", "TablePath=") as other:

        def at_random(_: Game, now: Standing) -> str:
            return rng.choice(now.turns)

        def searching(game: Game, now: Standing) -> str:
            # A first turn by chance, and searches of many sizes, keep the games apart.
            nodes = int(2 ** rng.uniform(10, 16))
            return at_random(game, now) if len(game.turns) < 2 else other.best(game.position(), f"nodes {nodes}")

        for number in range(args.count):
            colour, (name, opponent) = number % 2, [("random", at_random), ("searching", searching)][number // 2 % 2]
            ours.new_game()
            game = play(other, Game(), [opponent, timed(args, ours)] if colour else [timed(args, ours), opponent])
            results[name][points(game.result, colour)] += 1
            if game.result not in (DRAW, WINS[colour]):
                print(game.record({"Variant": "dimy"}))
            progress(number + 1, f"{sum(counts[0] for counts in results.values())} lost")
    for name, counts in results.items():
        print(f"against a {name} opponent: {counts[1]} won, {counts[0.5]} drawn, {counts[0]} lost")
    return not any(counts[0] for counts in results.values())


def sivy(args: argparse.Namespace, rng: random.Random) -> bool:
    """Sivy from its set-up with the certificate on 7 stones. Every position reached must be proved not to be lost."""
    command = [args.fanorona, "probe", "--batch", "-", "--json", "--tables", str(args.tables)]
    results: dict[str, collections.Counter[float]] = collections.defaultdict(collections.Counter)
    claims: collections.Counter[str | None] = collections.Counter()
    with contextlib.ExitStack() as stack:
        pipe, silence = subprocess.PIPE, subprocess.DEVNULL
        prober = stack.enter_context(subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=silence, text=True))
        ours, other = stack.enter_context(engine(args)), stack.enter_context(engine(args, "TablePath="))

        def confirmed(game: Game, now: Standing) -> str:
            assert prober.stdout
            print(now.fen, file=prober.stdin, flush=True)
            claim = json.loads(prober.stdout.readline())["claim"]
            if claim is None:
                # The engine has left the certificate for a win that it proved, which a search of our own must find too.
                search = [args.fanorona, "probe", now.fen, "--json", "--tables", str(args.tables)]
                claim = json.loads(subprocess.run(search, capture_output=True, check=False).stdout)["claim"]
            if claim not in NOT_LOST:
                print(f"{now.fen}: {claim}, after {game.position()}")
            claims[claim] += 1
            return timed(args, ours)(game, now)

        def searching(rival: Engine, limits: Callable[[], str]) -> Player:
            # A first turn by chance keeps the games apart.
            return lambda game, now: (
                rng.choice(now.turns) if len(game.turns) < 2 else rival.best(game.position(), limits())
            )

        opponents: dict[str, Player] = {
            "random turns": lambda _, now: rng.choice(now.turns),
            "our search": searching(other, lambda: f"nodes {int(2 ** rng.uniform(10, 15))}"),
        }
        for rival in args.rival:
            opponents[rival] = searching(stack.enter_context(Engine(shlex.split(rival))), lambda: "movetime 20")
        other.ask(f"setoption name NoCaptureLimit value {args.limit}\nisready", "readyok")
        ours.ask(f"setoption name NoCaptureLimit value {args.limit}\nisready", "readyok")
        for number in range(args.count):
            colour, (name, opponent) = number % 2, list(opponents.items())[number // 2 % len(opponents)]
            ours.new_game()
            game = play(other, Game(), [opponent, confirmed] if colour else [confirmed, opponent])
            results[name][points(game.result, colour)] += 1
            if game.result not in (DRAW, WINS[colour]):
                print(game.record({}))
            progress(number + 1, f"{sum(counts[0] for counts in results.values())} lost")
    for name, counts in results.items():
        print(f"against {name}: {counts[1]} won, {counts[0.5]} drawn, {counts[0]} lost")
    print("the oracle's claims before our turns:", dict(claims))
    return not any(counts[0] for counts in results.values()) and set(claims) <= NOT_LOST


def overrun(args: argparse.Namespace, rng: random.Random) -> bool:
    """`go movetime` on both boards: in a new process with the tables dropped from memory (on Linux), then again."""
    overruns: dict[str, list[tuple[float, str]]] = {"cold": [], "warm": []}
    for number in range(args.count):
        variant = "Variant=dimy" if number % 3 == 1 else "Variant=tsivy"
        with engine(args, variant) as ours:
            game = Game([CROWDED, scattered(rng, rng.randint(4, 14))][number > 0] if number % 3 == 0 else "startpos")
            for _ in range(rng.randint(0, 20) if number % 3 else 0):
                game.turns += [rng.choice(turns)] if (turns := standing(ours, game).turns) else []
            fen = standing(ours, game).fen
            for path in args.tables.glob("*/standard/*v*"):
                with path.open("rb") as table:
                    os.posix_fadvise(table.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
            for times in overruns.values():
                began = time.perf_counter()
                ours.best(game.position(), f"movetime {args.movetime}")
                times.append((1000 * (time.perf_counter() - began) - args.movetime, fen))
        progress(number + 1, f"{max(overruns['cold'])[0]:+.1f} ms at most")
    for name, times in overruns.items():
        (most, fen), median = max(times), statistics.median(late for late, _ in times)
        print(f"{name}: overrun of {args.movetime} ms: median {median:+.1f} ms, at most {most:+.1f} ms, in {fen}")
    return all(max(times)[0] <= ALLOWED_OVERRUN_MS for times in overruns.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    targets: list[tuple[Callable[[argparse.Namespace, random.Random], bool], int, int]]
    targets = [(endings, 1000, 100), (dimy, 1000, 1000), (sivy, 2000, 10), (overrun, 300, 50)]
    for measure, count, movetime in targets:
        command = commands.add_parser(measure.__name__, help=measure.__doc__, description=measure.__doc__)
        command.set_defaults(measure=measure)
        command.add_argument("--tables", type=Path, required=True, metavar="DIR")
        command.add_argument("--count", type=int, default=count, help="games or positions [default: %(default)s]")
        command.add_argument("--movetime", type=int, default=movetime, metavar="MS", help="[default: %(default)s]")
        command.add_argument("--fanorona", default=FANORONA, metavar="PATH", help="[default: %(default)s]")
        command.add_argument("--seed", type=int, default=1)
        if measure is endings:
            command.add_argument("--stones", type=int, default=7, choices=range(3, 11), help="the most [default: 7]")
        if measure is sivy:
            command.add_argument("--rival", action="append", default=[], metavar="COMMAND", help="another engine")
            command.add_argument("--limit", type=int, default=30, help="turns without a capture [default: 30]")
    args = parser.parse_args()
    if args.count < 1 or not args.tables.is_dir():
        parser.error("give a count of at least 1, and a folder of tables that exists")
    try:
        sys.exit(0 if args.measure(args, random.Random(args.seed)) else 1)
    except (EngineError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
