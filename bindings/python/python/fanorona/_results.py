"""What the native calls give. The order of each class's fields is the order in which they pass them."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from fanorona._native import Turn

Color: TypeAlias = Literal["white", "black"]
Value: TypeAlias = Literal["win", "draw", "loss"]
Claim: TypeAlias = Literal["win", "draw", "loss", "not-loss", "not-win"]
Source: TypeAlias = Literal["rules", "tables", "book", "certificate", "search"]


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
