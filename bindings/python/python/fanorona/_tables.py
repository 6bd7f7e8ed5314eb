"""The tables, with batches, samples and whole slices as NumPy arrays."""

from __future__ import annotations

import operator
import random
import sys
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from fanorona import _native
from fanorona._arrays import Classes, Probes, Sample, Successors, batch_bytes, columns
from fanorona._native import Position, Turn
from fanorona._results import RatedTurn, Value

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

# The fields that the native calls give.
_VALUE_ROW = ["i1"]
_PROBE_ROW = [*_VALUE_ROW, "<i4", "<i4"]
_SAMPLE_ROW = ["<u8", "<u8", *_PROBE_ROW]
_CLASS_ARRAYS = [*_SAMPLE_ROW, "<i8"]
_SUCCESSOR_ARRAYS = ["<u8", "<u8", *_VALUE_ROW, "u1", "u1", "?", "<u4"]
_MAX_DTC = 2**16 - 1


class LineTurn(Turn):
    """A turn of a best line, with its value for its player and the distances of the position that it leads to."""

    value: Value | None
    dtc: int | None
    dte: int | None
    _rated: RatedTurn

    def __new__(cls, rated: RatedTurn) -> Self:
        turn = super().__new__(cls, rated.turn.text, rated.turn.before, rated.turn.after)
        turn.value, turn.dtc, turn.dte, turn._rated = rated.value, rated.dtc, rated.dte, rated
        return turn

    def __reduce__(self) -> tuple[type[Self], tuple[RatedTurn]]:
        return type(self), (self._rated,)


class Tablebase(_native.Tablebase):
    """A folder of tables, for any board and rule set. It is the command's folder unless one is given.

    Threads may share one, and with it its cache, which grows to at most `cache_bytes`, or else 128 MiB.
    """

    def best_line(self, position: Position | str, rules: str = "standard") -> list[LineTurn]:
        """The best turns to the end of the game, or to a draw's first repetition, each with its distances.

        Raises MissingTableError if the tables end first.
        """
        return [LineTurn(rated) for rated in self._best_line(position, rules)]

    def values(
        self,
        movers: NDArray[np.uint64],
        opponents: NDArray[np.uint64],
        board: str | None = None,
        rules: str = "standard",
        *,
        threads: int | None = None,
    ) -> NDArray[np.int8]:
        """The value for the mover in each pair of bitboards: 1, 0, -1 or UNKNOWN. It uses every core by default.

        Bitboards do not say which board they are of. With no `board` they are read as sivy's, unless they could all be
        dimy's or those of another board in the folder, which raises ValueError.
        """
        rows = self._batch(*batch_bytes(movers, opponents), board, rules, False, threads)
        return columns(rows, _VALUE_ROW)[0]

    def probes(
        self,
        movers: NDArray[np.uint64],
        opponents: NDArray[np.uint64],
        board: str | None = None,
        rules: str = "standard",
        *,
        threads: int | None = None,
    ) -> Probes:
        """As `values`, with the distances that are installed."""
        rows = self._batch(*batch_bytes(movers, opponents), board, rules, True, threads)
        return Probes(*columns(rows, _PROBE_ROW))

    def successors(
        self,
        movers: NDArray[np.uint64],
        opponents: NDArray[np.uint64],
        board: str | None = None,
        rules: str = "standard",
        *,
        threads: int | None = None,
    ) -> Successors:
        """The position after every turn of a batch, with its value. The arguments are those of `values`."""
        import numpy as np

        arrays = self._successors(*batch_bytes(movers, opponents), board, rules, threads)
        *fields, counts = map(np.frombuffer, arrays, _SUCCESSOR_ARRAYS)
        return Successors(np.concatenate([[0], counts.cumsum(dtype=np.int64)]), *fields)

    def scan(
        self,
        slice: str,
        board: str = "sivy",
        rules: str = "standard",
        *,
        quiet: bool = True,
        value: Value | None = None,
        dtc: int | tuple[int, int | None] | None = None,
        only_turn: bool = False,
        zugzwang: bool = False,
        limit: int | None = None,
        size: int = 1 << 16,
        threads: int | None = None,
    ) -> Iterator[Classes]:
        """Goes through the symmetry classes of a slice such as "4v3" as `fanorona export` does, `size` at a time.

        `quiet=False` adds the positions in which the mover has a capture. The filters combine. `dtc` is a distance, or
        the least and the most, both included. In an `only_turn` position, one turn of several keeps a win or a draw. In
        a `zugzwang`, the mover would have a better value if he could pass. `limit` ends it after so many classes.
        """
        if operator.index(size) < 1:
            raise ValueError(f"size must be at least 1, not {size}")
        if limit is not None and operator.index(limit) < 0:
            raise ValueError(f"limit must be 0 or more, not {limit}")
        distances = None if dtc is None else _distances(dtc)
        scan = _native.Scan(self, slice, board, rules, quiet, value, distances, only_turn, zugzwang, threads)
        return (Classes(board, *arrays) for arrays in _chunks(scan, size, sys.maxsize if limit is None else limit))

    def sample(
        self,
        slice: str | Iterable[str] = (),
        count: int | None = None,
        board: str = "sivy",
        rules: str = "standard",
        *,
        stones: int | None = None,
        quiet: bool = False,
        balanced: bool = False,
        seed: int | None = None,
        threads: int | None = None,
    ) -> Sample:
        """Draws positions of a slice such as "4v3", each independently and uniformly, as `fanorona sample` does.

        With several slices, or all those of up to `stones` stones, every position of them is as likely.

        `quiet` takes only those in which the mover has no capture. `balanced` gives a win, a draw and a loss in
        rotation, and warns of a value that is too rare for that. The same seed gives the same positions.
        """
        slices = [slice] if isinstance(slice, str) else list(slice)
        if count is None or (stones is None and not slices):
            raise TypeError('say what to draw, as with sample("4v3", 1000) or sample(stones=5, count=1000)')
        if stones is not None and stones < 2:
            raise ValueError(f"stones counts both sides together, and must be at least 2, not {stones}")
        seed = random.SystemRandom().getrandbits(32) if seed is None else seed
        for name, number in ("count", count), ("seed", seed):
            if not 0 <= number < 2**64:
                raise ValueError(f"{name} must be from 0 to 2**64 - 1, not {number}")
        rows, left_out = self._sample(slices, stones or 0, count, board, rules, quiet, balanced, seed, threads)
        for value in left_out:
            where = ", ".join(slices if stones is None else [*slices, f"the slices of up to {stones} stones"])
            warnings.warn(f"a {value} is too rare in {where}, or impossible, so the sample has none", stacklevel=2)
        movers, opponents, values, dtc, dte = columns(rows, _SAMPLE_ROW)
        return Sample(board, movers, opponents, values, dtc, dte, seed)

    def __repr__(self) -> str:
        return f"Tablebase({str(self.folder)!r})"

    def __reduce__(self) -> tuple[type[Self], tuple[Path, int]]:
        return type(self), (self.folder, self.cache_bytes)


def _distances(dtc: int | tuple[int, int | None]) -> tuple[int, int]:
    least, most = dtc if isinstance(dtc, tuple | list) else (dtc, dtc)
    least, most = operator.index(least), _MAX_DTC if most is None else operator.index(most)
    if not 0 <= least <= most <= _MAX_DTC:
        raise ValueError(f"dtc must be a distance from 0 to {_MAX_DTC}, or the least and the most, not {dtc}")
    return least, most


def _chunks(scan: _native.Scan, size: int, left: int) -> Iterator[list[NDArray[Any]]]:
    """The arrays of at most `left` classes, cut to one size whatever the scan gives at a time."""
    import numpy as np

    held: list[list[NDArray[Any]]] = []
    room = size
    while left and (arrays := scan.read()):
        rest = [np.frombuffer(array, kind)[:left] for array, kind in zip(arrays, _CLASS_ARRAYS, strict=True)]
        left -= len(rest[0])
        while len(rest[0]):
            held.append([array[:room] for array in rest])
            rest, room = [array[room:] for array in rest], room - len(held[-1][0])
            if not room:
                yield [np.concatenate(parts) for parts in zip(*held, strict=True)]
                held, room = [], size
    if held:
        yield [np.concatenate(parts) for parts in zip(*held, strict=True)]
