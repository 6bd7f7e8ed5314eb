#!/usr/bin/env python3
"""Measures how well the chances of `probe --estimate` are calibrated, on games of sivy that the fit has not seen.

The samples are the positions of fresh games, as in shares.py, and their turns, wherever the FEW tables and the default
search leave the value open. MORE tables and a longer search then prove as many of them as they can.
"""

import argparse
import bisect
import json
import random
import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from arena.engine import FANORONA
from shares import Json, play, run

VALUES = ["win", "draw", "loss"]
POSITIONS_PER_GAME = 6
BIN_EDGES = [0.1, 0.3, 0.7, 0.9]


class Sample(NamedTuple):
    """An open value of a position or a turn."""

    stones: int
    """Those of the position."""
    claim: str | None
    estimate: dict[str, float]
    truth: str
    """A value, or `unknown`."""


def stones(fen: str) -> int:
    return sum(map(fen.count, "WB"))


def prove(args: argparse.Namespace) -> list[list[Json]]:
    """Each sampled position's answers over the two folders. The work file keeps them, a line for each game."""
    args.work.touch()
    games = [json.loads(line)["answers"] for line in args.work.read_text().splitlines()]
    for number in range(len(games), args.games):
        seen, answers = {few["fen"] for game in games for few, _ in game}, []
        with tempfile.TemporaryDirectory() as scratch:
            played = dict.fromkeys(play(args, Path(scratch), number)["fens"])
        fens = [fen for fen in played if fen not in seen and stones(fen) > 7]
        for fen in random.Random(number).sample(fens, min(POSITIONS_PER_GAME, len(fens))):
            few = json.loads(run(args, args.few, "probe", fen, "--json"))
            if any(turn["value"] == "unknown" for turn in few["moves"]):
                answers.append([few, json.loads(run(args, args.more, "probe", fen, "--json", "--time", args.time))])
        games.append(answers)
        with args.work.open("a") as file:
            print(json.dumps({"answers": answers}), file=file)
    return [pair for game in games for pair in game]


def samples(args: argparse.Namespace, pairs: list[list[Json]]) -> Iterator[Sample]:
    """For speed the estimates are made with no search, so a value counts only if the search adds nothing to it."""
    fens = "\n".join(few["fen"] for few, _ in pairs)
    lines = run(args, args.few, "probe", "--batch", "-", "--json", "--estimate", text=fens).splitlines()
    for (few, more), line in zip(pairs, lines, strict=True):
        shown, searched, proved = (
            {it["fen"]: it for it in [one, *one["moves"]]} for one in (json.loads(line), few, more)
        )
        for fen, it in shown.items():
            if "estimate" in it and it["claim"] == searched[fen]["claim"]:
                yield Sample(stones(few["fen"]), it["claim"], it["estimate"], proved[fen]["value"])


def report(name: str, group: list[Sample]) -> None:
    """Sorts each chance that was given to a possible value into a bin, and counts how often that was the value."""
    proved = [sample for sample in group if sample.truth != "unknown"]
    print(f"{name}: {len(proved)} of {len(group)} proved later")
    if not proved:
        return
    bins: list[list[tuple[float, bool]]] = [[] for _ in range(len(BIN_EDGES) + 1)]
    for sample in proved:
        for value in VALUES:
            if chance := sample.estimate[value]:
                bins[bisect.bisect(BIN_EDGES, chance)].append((chance, sample.truth == value))
    for given in filter(None, bins):
        said, true = (statistics.mean(column) for column in zip(*given, strict=True))
        print(f"  said {said:4.0%}, true {true:4.0%}, of {len(given)}")
    right = sum(max(VALUES, key=sample.estimate.__getitem__) == sample.truth for sample in proved)
    print(f"  the likeliest value is right in {right / len(proved):.0%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("few", type=Path, metavar="FEW")
    parser.add_argument("more", type=Path, metavar="MORE")
    parser.add_argument("work", type=Path, help="a file for what is proved, so that other weights are quick to measure")
    parser.add_argument("--games", type=int, default=60)
    parser.add_argument("--time", default="2s", help="of the longer search [default: %(default)s]")
    parser.add_argument("--seed", type=int, default=30)
    parser.add_argument("--fanorona", default=FANORONA, metavar="PATH", help="[default: %(default)s]")
    parser.set_defaults(board="sivy")
    args = parser.parse_args()
    found = list(samples(args, prove(args)))
    report("8 or 9 stones", [sample for sample in found if sample.stones <= 9])
    report("more stones", [sample for sample in found if sample.stones > 9])
    report("only proved not to win", [sample for sample in found if sample.claim == "not-win"])


if __name__ == "__main__":
    main()
