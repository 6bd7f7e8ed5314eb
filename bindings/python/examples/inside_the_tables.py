"""From nothing to a histogram, a zugzwang's diagram and a labelled training set, for three stones against two on sivy.

    python inside_the_tables.py

It takes a few seconds, and leaves its tables and its results in the folder `inside`.
"""

import math
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import fanorona

FOLDER, BOARD, SLICE = Path("inside"), "sivy", "3v2"


def histogram(tables: fanorona.Tablebase) -> None:
    """Prints how many won positions there are at each distance to a capture."""
    wins = np.zeros(256, np.int64)
    for chunk in tables.scan(SLICE, BOARD, value="win"):
        # A class stands for up to four mirror images, which its weight counts.
        np.add.at(wins, chunk.dtc, chunk.weights)
    print(f"{wins.sum():,} quiet wins of {SLICE}, by dtc:")
    for dtc in wins.nonzero()[0]:
        print(f"{dtc:4} {wins[dtc]:10,} {'#' * round(1 + 8 * math.log10(wins[dtc]))}")


def zugzwang(tables: fanorona.Tablebase) -> None:
    """Draws the longest loss of a side that has a stone more, and would not lose if it could pass."""
    found = tables.scan(SLICE, BOARD, value="loss", zugzwang=True)
    position = max((each for chunk in found for each in chunk.positions()), key=lambda it: tables.probe(it).dtc or 0)
    line = tables.best_line(position)
    print(f"\nWhite is in zugzwang, and loses: {position}\n{position.diagram()}")
    (FOLDER / "zugzwang.svg").write_text(fanorona.svg(position), encoding="utf-8")
    (FOLDER / "line.svg").write_text(fanorona.svg(line[:8]), encoding="utf-8")


def classes_of(sample: fanorona.Sample) -> NDArray[np.void]:
    """A key for each position, which its mirror images share."""
    return np.stack(fanorona.canonical(sample.movers, sample.opponents, BOARD), axis=1).view("V16").ravel()


def training_set(tables: fanorona.Tablebase) -> None:
    """Saves positions with their values, and for a policy their legal turns and those that keep the value."""
    test = tables.sample(stones=5, count=2_000, board=BOARD, quiet=True, balanced=True, seed=1)
    train = tables.sample(stones=5, count=20_000, board=BOARD, quiet=True, balanced=True, seed=2)
    is_fresh = ~np.isin(classes_of(train), classes_of(test))
    for name, sample, kept in ("train", train, is_fresh), ("test", test, np.full(len(test), True)):
        movers, opponents = sample.movers[kept], sample.opponents[kept]
        turns = tables.successors(movers, opponents, BOARD)
        # In a quiet position a turn is one step, which its two points name.
        legal, best = np.zeros((2, len(movers), 45, 45), bool)
        legal[turns.parents, turns.origins, turns.targets] = True
        best[turns.parents, turns.origins, turns.targets] = turns.best
        values, path = sample.values[kept], FOLDER / f"{name}.npz"
        np.savez_compressed(path, movers=movers, opponents=opponents, values=values, legal=legal, best=best)
        print(f"{path}: {len(movers):,} positions and {len(turns):,} turns; {turns.best.mean():.0%} keep the value")


def main() -> None:
    fanorona.build(FOLDER / "tables", BOARD, stones=5)
    tables = fanorona.Tablebase(FOLDER / "tables")
    histogram(tables)
    zugzwang(tables)
    training_set(tables)


if __name__ == "__main__":
    main()
