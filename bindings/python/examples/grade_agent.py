"""Grades an agent of the PettingZoo environment fanorona-aec by the share of its turns that keep the value.

pip install fanorona-aec pettingzoo==1.24.3
fanorona build --board sivy --slice 3v3
python grade_agent.py [SLICE [COUNT]]
"""

import random
import sys
from collections.abc import Callable
from typing import Any

from env.fanorona_env import raw_env

import fanorona

Agent = Callable[[dict[str, Any]], int]
"""From an observation to an action."""


def random_agent(observation: dict[str, Any]) -> int:
    return int(random.choice(observation["action_mask"].nonzero()[0]))


def play_turn(agent: Agent, position: fanorona.Position) -> fanorona.Position:
    """The position after the agent's turn as White, which takes an action for each capture and one to stop."""
    game = raw_env(render_mode=None)
    game.reset()
    rows_upwards = "/".join(reversed(str(position).split()[0].split("/")))
    state = game.state().set_from_board_str(f"{rows_upwards} W - - - 0")
    while state.half_moves == 0 and not state.done:
        game.step(agent(game.observe(game.agent_selection)))
    return fanorona.Position(f"{str(state).split()[0]} B - - - 0")


def grade(agent: Agent, tables: fanorona.Tablebase, slice: str, count: int) -> dict[str, float]:
    """The share of wins and of draws that the agent keeps. In a lost position no turn can do harm."""
    sample = tables.sample(slice, count, quiet=True, balanced=True, seed=1)
    kept: dict[str, list[bool]] = {}
    for position in sample.positions():
        if (value := tables.value(position)) != "loss":
            values = {rated.turn.after: rated.value for rated in tables.rank_turns(position)}
            kept.setdefault(value, []).append(values[play_turn(agent, position)] == value)
    return {value: sum(marks) / len(marks) for value, marks in kept.items()}


def main(slice: str = "3v3", count: str = "900") -> None:
    random.seed(1)
    for value, share in grade(random_agent, fanorona.Tablebase(), slice, int(count)).items():
        print(f"a {value} is kept in {share:.0%} of turns")


if __name__ == "__main__":
    main(*sys.argv[1:])
