"""Varied openings that leave both sides a game."""

import random

from .engine import Engine, EngineError
from .game import Game, standing

# The search that judges an opening, in positions.
NODES = 20_000
# After this many tries in a row without a new opening, the ones found are used again.
TRIES = 200


def openings(referee: Engine, count: int, turns: int, balance: int, seed: int) -> list[list[str]]:
    """Random turns to distinct positions that the referee scores within `balance`. More begin with the same ones."""
    rng, tries = random.Random(seed), 0
    found: list[list[str]] = []
    met: set[str] = set()
    while len(found) < count and (tries := tries + 1) <= TRIES:
        game = Game()
        while (now := standing(referee, game)).status == "ongoing" and len(game.turns) < turns:
            game.turns.append(rng.choice(now.turns))
        if now.status == "ongoing" and now.fen not in met and is_level(referee, balance):
            found.append(game.turns)
            tries = 0
        met.add(now.fen)
    if not found:
        raise EngineError(f"no opening of {turns} turns is level: change --opening-turns or --balance")
    return [found[number % len(found)] for number in range(count)]


def is_level(referee: Engine, balance: int) -> bool:
    if balance == 0:
        return True
    scored = [line for line in referee.ask(f"ucinewgame\ngo nodes {NODES}", "bestmove") if " score " in line]
    kind, score = scored[-1].partition(" score ")[2].split()[:2]
    return kind == "cp" and abs(int(score)) <= balance
