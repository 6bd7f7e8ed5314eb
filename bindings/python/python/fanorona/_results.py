"""What the native calls give. The order of each class's fields is the order in which they pass them."""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from fanorona._native import Position

Color: TypeAlias = Literal["white", "black"]
Value: TypeAlias = Literal["win", "draw", "loss"]
Claim: TypeAlias = Literal["win", "draw", "loss", "not-loss", "not-win"]
Source: TypeAlias = Literal["rules", "tables", "book", "certificate", "search"]


@dataclass(frozen=True, slots=True)
class Turn:
    """A legal turn: a paika such as "e2-e3", or a chain of captures such as "d3-e3A-d4W"."""

    text: str
    before: Position
    after: Position

    @property
    def path(self) -> list[str]:
        """The points where the stone stands, from its origin to its last."""
        return re.findall(r"[a-z]\d+", self.text)

    @property
    def captured(self) -> list[str]:
        """The points of the captured stones."""
        left, mover = self.after.stones(), self.before.side_to_move
        return [point for point, color in self.before.stones().items() if color != mover and left.get(point) != color]

    def is_capture(self) -> bool:
        return self.before.bitboards[1] != self.after.bitboards[0]

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Turn {self.text}>"


class Probe(NamedTuple):
    """A value for the side to move. A distance is None for a draw, and where its file is not installed."""

    value: Value
    dtc: int | None
    """The turns up to and including the next capture, with the winner hurrying and the loser delaying."""
    dte: int | None
    """Likewise, the turns until the game ends."""


@dataclass(frozen=True, slots=True)
class RatedTurn:
    """A turn, and what is proved of it for its player. The distances are those of the position that it leads to."""

    turn: Turn
    value: Value | None
    claim: Claim | None
    source: Source | None
    dtc: int | None
    dte: int | None
    sacrifice: bool
    """Whether the opponent can capture after it."""


@dataclass(frozen=True, slots=True)
class Answer:
    """What the oracle has proved for the side to move."""

    value: Value | None
    """None unless it is exact."""
    claim: Claim | None
    """The value, or else the half of it that is proved."""
    source: Source | None
    dtc: int | None
    dte: int | None
    turns: tuple[RatedTurn, ...]
    """Best first."""


@dataclass(frozen=True, slots=True)
class BestTurn:
    """The engine's choice. The value and the claim are proved, for its player and with the game's repetitions."""

    turn: Turn
    value: Value | None
    claim: Claim | None
    estimate: int | None
    """In about hundredths of a stone, if a search chose the turn. Beyond 10,000 either way it saw the game decided."""


@dataclass(frozen=True, slots=True)
class Progress:
    """How far a build has come: the pair of slices at hand, and the entries of the whole build."""

    slice: str
    done: int
    total: int
