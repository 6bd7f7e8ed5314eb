#!/usr/bin/env python3
"""Measures reviews: how many deciding turns get `??` and a refutation, and how long the annotated records are.

The games are fresh ones of `play --side none` at the levels `beginner`, `easy` and `medium`. Sivy's start is a draw, so
each game with a winner has a deciding turn: the loser's last turn from a position that was not lost. A review is right
if it names a turn, and a referee with larger tables does not prove the loser safe after that turn.
"""

import argparse
import collections
import json
import re
import statistics
import tempfile
from pathlib import Path

from arena.engine import FANORONA
from shares import Json, run

LEVELS = ["beginner", "easy", "medium"]
DECIDED = re.compile(r"\{The game was decided by (White|Black)'s (\d+)\.+ (\S+)\.\}")


def play(args: argparse.Namespace, number: int) -> str:
    options = ["--side", "none", "--level", LEVELS[number % len(LEVELS)], "--seed", str(args.seed * 1000 + number)]
    options += ["--no-capture-limit", args.limit] if args.limit else []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "game.fgn"
        run(args, args.tables, "play", *options, "--save", str(path))
        return path.read_text(encoding="utf-8")


def last_safe(game: Json) -> int:
    """The place of the last turn after which the referee proves that the loser is not lost, or -1."""
    loser = int(game["result"] == "1-0")
    safe = [{"win", "draw", "not-loss"}, {"loss", "draw", "not-win"}]
    return max((at for at, move in enumerate(game["moves"]) if move["claim"] in safe[at % 2 != loser]), default=-1)


def grade(noted: str, refereed: Json) -> str:
    """How a review, given as its record, did on a game with a winner."""
    if not (decided := DECIDED.search(noted)):
        return "no turn is named"
    side, number, turn = decided.groups()
    at = 2 * (int(number) - 1) + (side == "Black")
    if last_safe(refereed) >= at:
        return "the referee finds a later turn"
    if not re.search(rf"{turn}\?\?\s\{{[^}}]*wins(, by|;) {(at + 1) // 2 + 1}\.", noted):
        return "the turn lacks `??` or a refutation"
    claims = [move["claim"] for move in refereed["moves"][at:]]
    return "right" if set(claims) <= {"win", "loss"} else "right as far as the referee can tell"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", type=Path, help="the folder over which the games are reviewed")
    parser.add_argument("referee", type=Path, help="a folder with more tables")
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--limit", metavar="N", help="play with this NoCaptureLimit")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--fanorona", default=FANORONA, metavar="PATH", help="[default: %(default)s]")
    parser.set_defaults(board="sivy")
    args = parser.parse_args()
    games = [play(args, number) for number in range(args.games)]
    noted = re.split(r"(?<=\n)\n(?=\[)", run(args, args.tables, "analyze", "-", text="\n".join(games)))
    ratios = [len(after.encode()) / len(before.encode()) for before, after in zip(games, noted, strict=True)]
    print(f"annotated records are {statistics.median(ratios):.2f} times as long, and at most {max(ratios):.2f} times")

    won = [at for at, game in enumerate(games) if game.split()[-1] in ("1-0", "0-1")]
    # Without the limit, the referee can prove losses beyond its tables too.
    text = "\n".join(re.sub(r"\[NoCaptureLimit.*\n", "", games[at]) for at in won)
    refereed = run(args, args.referee, "analyze", "-", "--json", "--nodes", "0", text=text).splitlines()
    grades = collections.Counter(grade(noted[at], json.loads(line)) for at, line in zip(won, refereed, strict=True))
    print(f"of {len(won)} deciding turns:", *(f"{count:5} {name}" for name, count in grades.most_common()), sep="\n")


if __name__ == "__main__":
    main()
