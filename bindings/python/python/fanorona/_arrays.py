"""Positions as NumPy arrays of bitboards.

NumPy is imported only when it is used, since that takes longer than most runs of the command.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Final, NamedTuple

from fanorona import _native
from fanorona._native import Position

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

UNKNOWN: Final = -128
"""In an array of values: the tables do not settle the position."""
NO_DISTANCE: Final = -1
"""In an array of distances: the position is drawn or unknown, or the distance's file is not installed."""


class Probes(NamedTuple):
    """Values for the side to move, as 1, 0, -1 or UNKNOWN, and their distances."""

    values: NDArray[np.int8]
    dtc: NDArray[np.int32]
    dte: NDArray[np.int32]


@dataclass(frozen=True, eq=False)
class _Valued:
    board: str
    movers: NDArray[np.uint64]
    opponents: NDArray[np.uint64]
    values: NDArray[np.int8]
    dtc: NDArray[np.int32]
    dte: NDArray[np.int32]

    def __len__(self) -> int:
        return len(self.values)

    def positions(self) -> list[Position]:
        """The positions, with White to move."""
        pairs = zip(self.movers.tolist(), self.opponents.tolist(), strict=True)
        return [Position.from_bitboards(mover, opponent, self.board) for mover, opponent in pairs]


@dataclass(frozen=True, eq=False)
class Sample(_Valued):
    """Random positions as bitboards, with their values as 1, 0 or -1, and their distances."""

    seed: int


@dataclass(frozen=True, eq=False)
class Classes(_Valued):
    """Symmetry classes as the bitboards of their canonical images, with values as 1, 0 or -1, and distances."""

    weights: NDArray[np.int64]
    """The number of positions in each class."""


@dataclass(frozen=True, eq=False)
class Successors:
    """The position after each turn of a batch, in flat arrays.

    Those of the batch's position `i` lie at `offsets[i]:offsets[i + 1]`, in the order of `Position.turns()`.
    """

    offsets: NDArray[np.int64]
    movers: NDArray[np.uint64]
    """The stones of the side that is to move after the turn."""
    opponents: NDArray[np.uint64]
    values: NDArray[np.int8]
    """For that side: 1, 0, -1 or UNKNOWN. So a winning turn has -1."""
    origins: NDArray[np.uint8]
    """The bit of the point where the turn begins."""
    targets: NDArray[np.uint8]
    """The bit of the point where it ends."""
    best: NDArray[np.bool_]
    """Whether the tables show that the turn keeps the position's value. In a lost position every turn does."""

    def __len__(self) -> int:
        return len(self.values)

    @property
    def parents(self) -> NDArray[np.int64]:
        """For each turn, the index of its position in the batch."""
        import numpy as np

        return np.repeat(np.arange(len(self.offsets) - 1), np.diff(self.offsets))


def canonical(
    movers: NDArray[np.uint64], opponents: NDArray[np.uint64], board: str, *, threads: int | None = None
) -> tuple[NDArray[np.uint64], NDArray[np.uint64]]:
    """The movers and the opponents of a batch's canonical images, which are equal for mirror images and rotations.

    Of a position's images, that is the one with the least opponent's bitboard, and then the least mover's.
    """
    movers, opponents = columns(_native.canonical(*batch_bytes(movers, opponents), board, threads), ["<u8", "<u8"])
    return movers, opponents


def batch_bytes(movers: object, opponents: object) -> tuple[bytes, bytes]:
    """Copies of a batch's arrays, which no other thread can change during the work."""
    return _bytes("movers", movers), _bytes("opponents", opponents)


def _bytes(name: str, array: object) -> bytes:
    import numpy as np

    if not isinstance(array, np.ndarray) or isinstance(array, np.ma.MaskedArray):
        raise TypeError(f"{name} must be a plain NumPy array of uint64, not {type(array).__name__}")
    if (array.dtype.kind, array.dtype.itemsize) != ("u", 8):
        raise TypeError(f"{name} must have dtype uint64, not {array.dtype}")
    if array.ndim != 1:
        raise ValueError(f"{name} must have one dimension, not shape {array.shape}")
    return array.astype("<u8", copy=False).tobytes()


def columns(rows: bytearray, formats: list[str]) -> list[NDArray[Any]]:
    """An array for each field of some packed rows."""
    import numpy as np

    table = np.frombuffer(rows, [(str(place), kind) for place, kind in enumerate(formats)])
    return [table[str(place)].copy() for place in range(len(formats))]
