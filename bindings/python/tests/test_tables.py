"""Probes, batches and samples."""

import multiprocessing
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from numpy.typing import NDArray

import fanorona
from fanorona import MissingTableError, Position, Tablebase

Bitboards = NDArray[np.uint64]

LOST = Position("4W/5/B2B1/2W2/5 w")
NUMBERS = {"win": 1, "draw": 0, "loss": -1}


def bits(*numbers: int) -> Bitboards:
    return np.array(numbers, np.uint64)


def test_one_position(tables: Tablebase) -> None:
    assert tables.probe(LOST) == tables.probe(str(LOST)) == fanorona.Probe("loss", dtc=13, dte=20)
    assert tables.value(LOST) == "loss"
    best, line = tables.rank_turns(LOST)[0], tables.best_line(LOST)
    assert (best.value, best.source, best.dte, len(line), line[0]) == ("loss", "tables", 19, 20, best.turn)
    assert [turn.before for turn in line[1:]] == [turn.after for turn in line[:-1]]
    assert [turn.dte for turn in line] == list(range(19, -1, -1)) and (line[0].value, line[0].dtc) == ("loss", 12)
    assert [(turn, turn.dtc) for turn in pickle.loads(pickle.dumps(line))] == [(turn, turn.dtc) for turn in line]
    assert LOST.play(line[0]) == line[1].before
    assert tables.installed() == ["1v1", "2v1", "1v2", "3v1", "2v2", "1v3"]


def test_what_the_tables_cannot_answer_is_an_error(tables: Tablebase) -> None:
    for method in tables.value, tables.probe, tables.best_line:
        with pytest.raises(MissingTableError, match="forced-chain"):
            method(LOST, "forced-chain")
    with pytest.raises(TypeError, match="expected a Position or its text, not int"):
        tables.probe(5)  # type: ignore[arg-type]
    with pytest.raises(FileNotFoundError, match="misspelt"):
        Tablebase("misspelt")


def test_a_damaged_table_is_named(folder: Path, tmp_path: Path) -> None:
    shutil.copytree(folder, "copy")
    file = tmp_path / "copy/5x5/standard/2v2.wdl"
    file.write_bytes(file.read_bytes()[:-9])
    tables, (mover, opponent) = Tablebase("copy"), LOST.bitboards
    for call in lambda: tables.probe(LOST), lambda: tables.values(bits(mover), bits(opponent), "dimy"):
        with pytest.raises(fanorona.TableError, match=r"2v2\.wdl is cut short"):
            call()


def test_a_relative_folder_outlasts_a_change_of_directory(folder: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(folder.parent)
    tables = Tablebase(folder.name)
    monkeypatch.chdir(folder)
    assert tables.value(LOST) == "loss"
    assert Tablebase().folder == folder


@pytest.mark.parametrize("board", ["sivy", "dimy"])
def test_a_batch_agrees_with_single_probes(tables: Tablebase, board: str) -> None:
    rng, size = np.random.default_rng(1), {"sivy": 45, "dimy": 25}[board]
    sets = [(rng.permutation(size).tolist(), *rng.integers((0, 1), 4).tolist()) for _ in range(2000)]
    movers = bits(*(sum(1 << point for point in points[:count]) for points, count, _ in sets))
    opponents = bits(*(sum(1 << point for point in points[-count:]) for points, _, count in sets))

    def expected(mover: int, opponent: int) -> tuple[int, ...]:
        try:
            value, *distances = tables.probe(Position.from_bitboards(mover, opponent, board))
        except MissingTableError:
            return fanorona.UNKNOWN, -1, -1
        return NUMBERS[value], *(-1 if turns is None else turns for turns in distances)

    probes, values = tables.probes(movers, opponents, board), tables.values(movers, opponents, board=board)
    assert list(zip(*probes, strict=True)) == list(map(expected, movers, opponents))
    assert (values.dtype.name, values.tolist(), set(values)) == ("int8", probes.values.tolist(), {1, 0, -1, -128})

    columns = np.stack([movers, opponents], axis=1)[::-3]
    assert (tables.values(columns[:, 0], columns[:, 1].astype(">u8"), board, threads=3) == values[::-3]).all()
    with ThreadPoolExecutor(4) as pool:
        assert all(
            (again == values).all() for again in pool.map(tables.values, [movers] * 4, [opponents] * 4, [board] * 4)
        )
    assert tables.values(bits(), bits()).shape == (0,)


@pytest.mark.parametrize(
    ("movers", "opponents", "options", "error", "cause"),
    [
        ([1], bits(2), {}, TypeError, "movers must be a plain NumPy array of uint64, not list"),
        (bits(1), np.array([2.0]), {}, TypeError, "opponents must have dtype uint64, not float64"),
        (np.array([1], np.int64), bits(2), {}, TypeError, "not int64"),
        (np.ma.array(bits(1), mask=True), bits(2), {}, TypeError, "not MaskedArray"),
        (bits(1, 1).reshape(2, 1), bits(2, 2), {}, ValueError, r"one dimension, not shape \(2, 1\)"),
        (bits(1, 1), bits(2), {}, ValueError, r"movers has shape \(2,\), but opponents has shape \(1,\)"),
        (bits(*[1] * 999, *[2] * 999), bits(*[2] * 1998), {}, ValueError, "position 999: b1 holds two stones"),
        (bits(1 << 44), bits(2), {"board": "dimy"}, ValueError, "position 0: bit 44 is not a point of the 5x5 board"),
        (bits(0), bits(0), {}, ValueError, "no stones"),
        (bits(1), bits(2), {"board": "catat"}, ValueError, "65 points"),
        (bits(1), bits(2), {"board": "chess"}, ValueError, "unknown board"),
        (bits(1), bits(2), {"threads": 0}, ValueError, "threads must be from 1"),
    ],
)
def test_a_bad_batch_is_named(
    tables: Tablebase,
    movers: Bitboards,
    opponents: Bitboards,
    options: dict[str, Any],
    error: type[Exception],
    cause: str,
) -> None:
    for method in tables.values, tables.probes:
        with pytest.raises(error, match=cause):
            method(movers, opponents, **{"board": "sivy", **options})


def test_a_batch_is_not_taken_for_sivy_s_if_it_could_be_another_board_s(folder: Path) -> None:
    shutil.copytree(folder / "9x5", "own/9x5")
    fanorona.build("own", "7x5", stones=3, progress=False)
    tables = Tablebase("own")
    for sample in Tablebase().sample("2v2", 50, "dimy", seed=1), tables.sample("2v1", 50, "7x5", seed=1):
        for method in tables.values, tables.probes:
            with pytest.raises(ValueError, match=r"could be of the .x5 board: name theirs"):
                method(sample.movers, sample.opponents)
    # Dimy counts even where its tables are not installed.
    with pytest.raises(ValueError, match="could be of the 5x5 board"):
        Tablebase(".").values(bits(1), bits(1 << 24))
    sample = tables.sample("2v2", 50, seed=1)
    assert (tables.values(sample.movers, sample.opponents) == sample.values).all()


def test_a_table_that_is_copied_over_while_open_gives_an_error(folder: Path) -> None:
    shutil.copytree(folder, "copy")
    positions = Tablebase().sample("2v2", 200, quiet=True, seed=1).positions()
    tables, oracle, file = Tablebase("copy"), fanorona.Oracle("copy"), Path("copy/9x5/standard/2v2.wdl")
    sound, calls = file.read_bytes(), (tables.probe, oracle.probe)
    for call in calls:
        call(positions[0])
    file.write_bytes(b"")
    for call in calls:
        with pytest.raises(fanorona.TableError, match=r"2v2\.wdl is cut short"):
            list(map(call, positions))
    file.write_bytes(sound)
    assert list(map(tables.probe, positions)) == list(map(Tablebase().probe, positions))


def test_a_sample_is_the_command_s(tables: Tablebase) -> None:
    sample = tables.sample("3v2", 600, "dimy", quiet=True, balanced=True)
    command = f"sample --board dimy --slice 3v2 --count 600 --quiet --balanced --seed {sample.seed}"
    printed = subprocess.check_output([sys.executable, "-m", "fanorona", *command.split()], text=True)
    rows = [line.replace("-", "-1").split("\t") for line in printed.splitlines()]
    expected = [(Position(text), NUMBERS[value], int(dtc), int(dte)) for text, value, dtc, dte in rows]
    assert list(zip(sample.positions(), sample.values, sample.dtc, sample.dte, strict=True)) == expected
    assert (len(sample), sample.values[:4].tolist()) == (600, [1, 0, -1, 1])


def test_a_sample_that_cannot_be_drawn_is_named(tables: Tablebase) -> None:
    with pytest.warns(UserWarning, match="a win is too rare in 1v3"):
        assert set(tables.sample("1v3", 4, quiet=True, balanced=True).values) == {0, -1}
    with pytest.raises(MissingTableError, match="4v3"):
        tables.sample("4v3", 1)
    with pytest.raises(ValueError, match="count must be"):
        tables.sample("1v1", -1)
    with pytest.raises(MemoryError):
        tables.sample("1v1", 2**63)


def work(tables: Tablebase, engine: fanorona.Engine) -> tuple[object, ...]:
    sample = tables.sample("2v2", 1000, seed=1)
    values = tables.values(sample.movers, sample.opponents).tolist()
    return tables.probe(LOST), tables.rank_turns(LOST), values, engine.best_turn(LOST, nodes=100)


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods()[:2])
def test_other_processes_get_the_same_answers(folder: Path, method: str) -> None:
    tables, engine = Tablebase(folder, cache_bytes=1 << 20), fanorona.Engine(fanorona.Oracle(folder))
    # The parent has used its threads before any fork.
    expected = work(tables, engine)
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.apply_async(work, (tables, engine)).get(timeout=120) == expected
    assert pickle.loads(pickle.dumps(tables)).cache_bytes == 1 << 20
