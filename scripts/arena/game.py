"""A game under a referee, and its record."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from textwrap import fill

from .engine import Engine, EngineError

COLOURS = ("White", "Black")
WINS = ("1-0", "0-1")
DRAW = "1/2-1/2"
# The options that have a tag of the same name.
FORM = ("Variant", "Rules", "NoCaptureLimit", "Vela", "VelaThreshold", "VelaNoCapture")


@dataclass
class Game:
    """`start` is a position with its counters. Lists of two are White's and Black's."""

    start: str = "startpos"
    turns: list[str] = field(default_factory=list)
    result: str = "*"
    cause: str = ""
    forfeiter: int | None = None
    seconds: tuple[list[float], list[float]] = field(default_factory=lambda: ([], []))

    def position(self) -> str:
        """The words that follow `position`."""
        start = self.start if self.start == "startpos" else f"fen {self.start}"
        return " ".join([start, "moves", *self.turns]) if self.turns else start

    def record(self, tags: Mapping[str, str]) -> str:
        tags = {**tags, "Result": self.result, "Termination": self.cause}
        if self.start != "startpos":
            tags["FEN"] = self.start
        return "".join(tag(*pair) for pair in tags.items()) + f"\n{fill(' '.join([*self.turns, self.result]), 80)}\n\n"


def tag(name: str, text: str) -> str:
    escaped = " ".join(text.split()).replace("\\", "\\\\").replace('"', '\\"')
    return f'[{name} "{escaped}"]\n'


def form(options: Sequence[str]) -> dict[str, str]:
    """The tags that say which game the protocol's options, set in this order, have chosen."""
    names = {name.lower(): name for name in FORM}
    tags = {"Rules": "standard", "NoCaptureLimit": "100"}
    for name, _, value in (option.lower().partition("=") for option in options):
        if name in names:
            tags[names[name]] = value
        elif name == "mandatorycontinuation" and tags["Rules"] in ("standard", "forced-chain"):
            tags["Rules"] = "forced-chain" if value == "true" else "standard"
    is_vela = tags.get("Vela", "none") != "none"
    return {name: value for name, value in tags.items() if value != "0" and (is_vela or not name.startswith("Vela"))}


@dataclass
class Standing:
    """What the referee says of a game."""

    fen: str
    turns: list[str]
    status: str
    refusal: str | None

    @property
    def mover(self) -> int:
        return "wb".index(self.fen.split()[1])


# Chooses a turn.
Player = Callable[[Game, Standing], str]


def standing(referee: Engine, game: Game) -> Standing:
    *board, turns, status = referee.ask(f"position {game.position()}\nd\nmoves\nstatus", "status ")
    fen = next(line.removeprefix("Fen: ") for line in board if line.startswith("Fen: "))
    refusal = next((line.removeprefix("info string ") for line in board if line.startswith("info string ")), None)
    return Standing(fen, turns.split(), status.removeprefix("status "), refusal)


def play(referee: Engine, game: Game, players: Sequence[Player]) -> Game:
    """Plays on to the end. An illegal turn, a crash or too long a silence forfeits the game."""
    now = standing(referee, game)
    if now.refusal:
        raise EngineError(f"the referee refuses {game.position()}: {now.refusal}")
    while now.status == "ongoing":
        mover, began = now.mover, time.perf_counter()
        try:
            turn = players[mover](game, now)
        except EngineError as error:
            return forfeit(game, mover, str(error))
        game.seconds[mover].append(time.perf_counter() - began)
        game.turns.append(turn)
        now = standing(referee, game)
        if now.refusal or now.mover == mover:
            return forfeit(game, mover, f"illegal turn {game.turns.pop()}")
    game.result, game.cause = {"white wins": WINS[0], "black wins": WINS[1]}.get(now.status, DRAW), now.status
    return game


def forfeit(game: Game, loser: int, cause: str) -> Game:
    game.result, game.cause, game.forfeiter = WINS[1 - loser], f"{COLOURS[loser]} forfeits: {cause}", loser
    return game


def points(result: str, colour: int) -> float:
    return 0.5 if result == DRAW else float(result == WINS[colour])
