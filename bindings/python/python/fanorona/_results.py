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
class Chances:
    """An estimate of an open value. The chances sum to 1, agree with any proved half, and prove nothing."""

    win: float
    draw: float
    loss: float
    score: int
    """In hundredths of a stone. Beyond 10,000 either way the search saw the game decided."""


@dataclass(frozen=True, slots=True)
class Traps:
    """The replies that lose after a sound turn."""

    replies: int
    losing: int
    """Those that are proved to lose."""
    unknown: int
    """Those that may lose too."""
    likeliest: Turn | None
    """The losing reply that looks best at a glance."""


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
    only: bool = False
    """Whether the oracle has proved every other turn worse."""
    estimate: Chances | None = None
    traps: Traps | None = None


@dataclass(frozen=True, slots=True)
class Line:
    """A proved value played out. It has no turns unless the value is exact."""

    turns: tuple[RatedTurn, ...]
    end: Literal["game-over", "repetition", "unknown"]
    needs: str | None
    """The table for lack of which it stops."""


@dataclass(frozen=True, slots=True)
class Refutation:
    """The opponent's answer to a mistake."""

    turns: tuple[Turn, ...]
    lost: int
    """The stones that the player who erred loses in those turns."""
    taken: int
    """The stones that he captures in them, and with the mistake itself."""
    cost: int
    """How many more he loses than he captures, or 0."""
    wins: bool
    """Whether the opponent is proved to win, and not only to hold."""
    ends_game: bool


@dataclass(frozen=True, slots=True)
class Note:
    """A proved reason for a value."""

    kind: Literal["threat", "zugzwang", "only-turn", "refutation"]
    text: str
    turn: Turn | None
    """The opponent's threat, the only turn, or the mistake."""
    claim: Claim | None
    """What a pass is worth in a zugzwang, or what the only turn is."""
    refutation: Refutation | None

    def __str__(self) -> str:
        return self.text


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
    notes: tuple[Note, ...] = ()
    estimate: Chances | None = None
    line: Line | None = None


@dataclass(frozen=True, slots=True)
class Verdict:
    """What a review knows of a turn, for its player and with the game's repetitions and limit."""

    turn: Turn
    before: Claim | None
    """What is proved of the position before it."""
    claim: Claim | None
    mark: Literal["??", "?", "?!"] | None
    """`??` loses the game and `?` lets a win go. `?!` is only estimated to be a mistake."""
    presumed: bool
    """Whether the mistake rests on a win that a repetition or the limit may yet draw."""
    better: Turn | None
    refutation: Refutation | None


@dataclass(frozen=True, slots=True)
class Performance:
    """A side's turns in a game: all of them, those that kept a win or a draw, and those marked `?` and `??`."""

    turns: int
    kept: int
    mistakes: int
    blunders: int
    share: float | None
    """The share that kept the value, of those known to have kept or lowered it."""


@dataclass(frozen=True, slots=True)
class Review:
    """Where a game was won and lost. `str` gives its record with notes, in FGN."""

    verdicts: tuple[Verdict, ...]
    decided: int | None
    """The index of the turn that decided the game."""
    swing: int | None
    """If that is not known, the index of the turn that is estimated to have cost the most."""
    white: Performance
    black: Performance
    record: str

    def __str__(self) -> str:
        return self.record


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
