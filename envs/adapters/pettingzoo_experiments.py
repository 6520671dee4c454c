"""What a PettingZoo env doesn't declare, found by playing it. The same on every run."""

from collections.abc import Iterator
from typing import Any

from ..core import MAX_PLIES, Game, draw, random_walk

_LINES = 16


def random_games(game: Game) -> Iterator[tuple[Any, bool]]:
    """The last state of each of a few games, and whether it paid anything before its end."""
    for seed in range(_LINES):
        state: Any = game.new_state(seed)
        paid_early = False
        for ply in range(MAX_PLIES):
            if not (legal := state.legal_actions()):
                break
            paid_early = paid_early or any(state.last_rewards)
            state.play(legal[draw(seed, ply) % len(legal)])
        yield state, paid_early


def takes_turns(game: Game) -> bool:
    """Whether the first move of a round ever has an effect before the second is made."""
    for line in range(_LINES):
        state: Any = game.new_state(line)
        second, before = 1, ""
        for ply in random_walk(state, line):
            if ply % 2 == 0 and (first := state.to_move()) is not None:
                second = 1 - first
                before = repr((second, state.observation(second), state.returns()))
            elif ply % 2:
                after = state.to_move(), state.observation(second), state.returns()
                if repr(after) != before:
                    return True
    return False
