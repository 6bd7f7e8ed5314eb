"""Whole slices, successors and canonical images."""

import json
import subprocess
import sys
from typing import Any

import numpy as np
import pytest

import fanorona
from fanorona import Position, Tablebase

NUMBERS = {"win": 1, "draw": 0, "loss": -1, None: -fanorona.UNKNOWN}


@pytest.mark.parametrize(
    ("options", "arguments"),
    [
        ({"limit": 2500}, "--limit 2500"),
        ({"zugzwang": True, "quiet": False}, "--zugzwang --count all"),
        ({"only_turn": True, "value": "win", "dtc": (6, None)}, "--only-turn --value win --dtc 6.."),
        ({"dtc": 7, "threads": 3}, "--dtc 7"),
    ],
)
def test_a_scan_is_the_command_s_export(tables: Tablebase, options: dict[str, Any], arguments: str) -> None:
    command = f"export --board dimy --slice 2v2 --json {arguments}"
    printed = subprocess.check_output([sys.executable, "-m", "fanorona", *command.split()], text=True)
    expected = [
        (
            Position(it["fen"]),
            NUMBERS[it["value"]],
            *(-1 if it[key] is None else it[key] for key in ("dtc", "dte", "weight")),
        )
        for it in map(json.loads, printed.splitlines())
    ]
    chunks = list(tables.scan("2v2", "dimy", size=5, **options))
    rows = [row for it in chunks for row in zip(it.positions(), it.values, it.dtc, it.dte, it.weights, strict=True)]
    assert rows == expected
    assert {len(chunk) for chunk in chunks[:-1]} == {5} and 0 < len(chunks[-1]) <= 5


def test_a_scan_of_long_rows_keeps_its_order_and_its_count() -> None:
    # One stone's row has more quiet positions than a piece of the scan holds.
    fanorona.build("own", slices="4v1", progress=False)
    (chunk,) = Tablebase("own").scan("4v1", size=10**9)
    assert [chunk.weights[chunk.values == value].sum() for value in (1, 0, -1)] == [3_045_837, 46, 0]
    assert (np.lexsort((chunk.movers, chunk.opponents)) == np.arange(len(chunk))).all()
    assert (Tablebase("own").probes(chunk.movers[::97], chunk.opponents[::97], "sivy").dtc == chunk.dtc[::97]).all()


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"slice": "4v3"}, fanorona.MissingTableError, "4v3"),
        ({"slice": "23v1"}, ValueError, "no slice 23v1"),
        ({"value": "won"}, ValueError, "give win, draw or loss"),
        ({"dtc": (9, 3)}, ValueError, "the least and the most"),
        ({"size": 0}, ValueError, "size must be"),
        ({"limit": -1}, ValueError, "limit must be"),
        ({"board": "catat"}, ValueError, "65 points"),
    ],
)
def test_a_bad_scan_fails_at_once(
    tables: Tablebase, options: dict[str, Any], error: type[Exception], cause: str
) -> None:
    with pytest.raises(error, match=cause):
        tables.scan(**{"slice": "2v2", **options})


def test_successors_are_the_ranked_turns_in_the_order_of_turns(tables: Tablebase) -> None:
    over, beyond = Position("5/5/5/5/W4 w"), Position("BBB2/5/5/1B3/W2WW w")
    positions = [over, *tables.sample(stones=5, count=600, board="dimy", seed=1).positions(), beyond]
    movers, opponents = np.array([position.bitboards for position in positions], np.uint64).T
    found = tables.successors(movers, opponents, "dimy")
    expected = []
    for number, position in enumerate(positions):
        values = {rated.turn: rated.value for rated in tables.rank_turns(position)}
        best = "win" if None in values.values() else max(values.values(), key=NUMBERS.__getitem__, default=None)
        for turn in position.turns():
            ends = [5 * (int(point[1]) - 1) + "abcde".index(point[0]) for point in (turn.path[0], turn.path[-1])]
            expected.append((number, *turn.after.bitboards, -NUMBERS[values[turn]], *ends, values[turn] == best))
    arrays = found.parents, found.movers, found.opponents, found.values, found.origins, found.targets, found.best
    assert list(zip(*arrays, strict=True)) == expected
    assert (len(found.offsets), found.offsets[-1], set(found.values)) == (603, len(found), {1, 0, -1, -128})
    assert tables.successors(movers[:0], opponents[:0]).offsets.tolist() == [0]


def test_mirror_images_share_their_canonical_image() -> None:
    images = ["B4/5/5/2W2/1W3 w", "4B/5/5/2W2/3W1 w", "1W3/2W2/5/5/B4 w", "5/5/1W3/W4/4B w"]
    positions = [*map(Position, images), Position("B4/5/5/2W2/3W1 w")]
    movers, opponents = np.array([position.bitboards for position in positions], np.uint64).T
    least = list(zip(*fanorona.canonical(movers, opponents, "dimy"), strict=True))
    assert least == [position.canonical().bitboards for position in positions]
    assert len(set(least[:4])) == 1 and least[4] != least[0]
