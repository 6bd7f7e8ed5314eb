#!/usr/bin/env python3
"""Plays a match between two engines that speak the protocol, and gives the first's lead in Elo.

Each opening is played with both colours. With --out, the same command goes on where it was stopped.
"""

import argparse
import queue
import re
import shlex
import statistics
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from arena.elo import interval
from arena.engine import FANORONA, Engine, EngineError
from arena.game import COLOURS, Game, Player, form, play, points, tag
from arena.openings import openings


def command(text: str) -> str:
    try:
        if shlex.split(text):
            return text
    except ValueError as error:
        raise argparse.ArgumentTypeError(f"cannot read {text!r}: {error}") from error
    raise argparse.ArgumentTypeError("a command cannot be empty")


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    add = parser.add_argument
    add("engines", nargs=2, type=command, metavar="ENGINE", help="a command, in quotes if it has arguments")
    add("--games", type=int, default=200, help="an even number")
    add("--movetime", type=int, default=100, metavar="MS", help="the time for a turn")
    add("--patience", type=float, default=10, metavar="SECONDS", help="the overrun that forfeits a game")
    for flag, whom in [("--option", "both and the referee"), ("--option1", "the first"), ("--option2", "the second")]:
        add(flag, action="append", default=[], metavar="NAME=VALUE", help=f"a protocol option for {whom}")
    add("--opening-turns", type=int, default=4, metavar="N", help="the random turns that begin a game")
    add("--balance", type=int, default=150, metavar="CP", help="the most that an opening may favour a side; 0 for any")
    add("--seed", type=int, default=1, help="chooses the openings")
    add("--jobs", type=int, default=1, help="the games played at once")
    add("--referee", type=command, default=shlex.quote(FANORONA), metavar="ENGINE", help="judges games and openings")
    add("--out", type=Path, metavar="FILE", help="keeps the games, as FGN")
    args = parser.parse_args()
    if args.games < 2 or args.games % 2 or args.jobs < 1:
        parser.error("give an even number of games, and at least one job")
    return args


class Match:
    """Game n, from 0, has opening n // 2, and the first engine plays colour n % 2."""

    def __init__(self, args: argparse.Namespace) -> None:
        self.args, self.lock, self.is_stopped = args, threading.Lock(), False
        self.options = [args.option + args.option1, args.option + args.option2]
        self.names = [" ".join([args.engines[0], *args.option1]), " ".join([args.engines[1], *args.option2])]
        terms = f"{args.movetime} ms, openings {args.opening_turns}/{args.balance}/{args.seed}"
        self.event = " ".join([f"{self.names[0]} against {self.names[1]}, {terms}", *args.option])
        self.scores = dict(self.earlier()) if args.out and args.out.exists() else {}
        self.seconds: list[list[float]] = [[], []]

    def earlier(self) -> Iterator[tuple[int, float]]:
        for record in filter(str.strip, re.split(r"(?m)^(?=\[Event )", self.args.out.read_text(errors="replace"))):
            found = re.search(r'(?ms)^\[Round "(\d+)"\]$.*^\[Result "(.*?)"\]$', record)
            if not found or not record.startswith(tag("Event", self.event)):
                sys.exit(f"error: {self.args.out} holds something other than games of this match: name another file")
            yield int(found[1]) - 1, points(found[2], (int(found[1]) - 1) % 2)

    def referee(self) -> Engine:
        return Engine(shlex.split(self.args.referee), [*self.args.option, "TablePath="])

    def run(self) -> None:
        args = self.args
        with self.referee() as referee:
            lines = openings(referee, args.games // 2, args.opening_turns, args.balance, args.seed)
        print(f"{self.event}; {len(set(map(tuple, lines)))} distinct openings", file=sys.stderr)
        games: queue.SimpleQueue[tuple[int, Game] | None] = queue.SimpleQueue()
        left = [
            (number, Game(turns=[*lines[number // 2]])) for number in range(args.games) if number not in self.scores
        ]
        for item in [*left, *[None] * args.jobs]:
            games.put(item)
        with ThreadPoolExecutor(args.jobs) as pool:
            try:
                for job in [pool.submit(self.work, games) for _ in range(args.jobs)]:
                    job.result()
            finally:
                self.is_stopped = True

    def work(self, games: queue.SimpleQueue[tuple[int, Game] | None]) -> None:
        commands = list(map(shlex.split, self.args.engines))
        with (
            self.referee() as referee,
            Engine(commands[0], self.options[0]) as first,
            Engine(commands[1], self.options[1]) as second,
        ):
            while not self.is_stopped and (item := games.get()):
                number, game = item
                engines = [second, first] if number % 2 else [first, second]
                for engine in engines:
                    engine.new_game()
                play(referee, game, [self.player(engine) for engine in engines])
                if game.forfeiter is not None:
                    # Ctrl-C ends the referee with the engines, and is nobody's forfeit.
                    referee.new_game()
                    engines[game.forfeiter].close()
                    engines[game.forfeiter].start()
                with self.lock:
                    self.note(number, game)

    def player(self, engine: Engine) -> Player:
        limits, seconds = f"movetime {self.args.movetime}", self.args.movetime / 1000 + self.args.patience
        return lambda game, _: engine.best(game.position(), limits, seconds)

    def note(self, number: int, game: Game) -> None:
        self.scores[number] = points(game.result, number % 2)
        tags = {"Event": self.event, "Round": str(number + 1)}
        for colour, name in enumerate(COLOURS):
            tags[name] = self.names[(number + colour) % 2]
            self.seconds[(number + colour) % 2] += game.seconds[colour]
        tags.update(form(self.args.option))
        if self.args.out:
            with self.args.out.open("a") as out:
                out.write(game.record(tags))
        print(f"game {number + 1}, first engine {COLOURS[number % 2]}: {game.cause}; {self.tally()}", file=sys.stderr)

    def tally(self) -> str:
        scores = list(self.scores.values())
        text = f"+{scores.count(1)} ={scores.count(0.5)} -{scores.count(0)}"
        pairs = [
            (self.scores[at] + self.scores[at + 1]) / 2 for at in self.scores if at % 2 == 0 and at + 1 in self.scores
        ]
        if pairs:
            low, likeliest, high = interval(pairs)
            text += f", Elo {likeliest:+.0f} (95% interval {low:+.0f} to {high:+.0f})"
        return text


def main() -> None:
    match = Match(arguments())
    try:
        match.run()
    except (EngineError, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(f"stopped at {match.tally()}")
    for name, seconds in zip(match.names, match.seconds, strict=True):
        if seconds:
            print(f"{name}: {1000 * statistics.fmean(seconds):.0f} ms a turn, {1000 * max(seconds):.0f} at most")
    print(match.tally())


if __name__ == "__main__":
    main()
