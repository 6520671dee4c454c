"""Experiments that find what a PettingZoo env doesn't declare. They are the same on every run."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ..core import MAX_PLIES, Game, random_walk

_GAMES = 16


class FinishedGame(NamedTuple):
    """How one random game in a PettingZoo env ended."""

    final_state: Any
    paid_early: bool
    """Some move before the last one gave a reward."""


def finished_games(game: Game) -> Iterator[FinishedGame]:
    """Play a few random games to their ends, and yield each."""
    for seed in range(_GAMES):
        state: Any = game.new_state(seed)
        paid_early = False
        for _ in random_walk(state, seed, MAX_PLIES):
            paid_early = paid_early or (state.to_move() is not None and any(state.last_rewards))
        yield FinishedGame(state, paid_early)


def takes_turns(game: Game) -> bool:
    """Return whether the env's agents really take turns, judging by a few random games.

    They do if the first move of some pair of moves changes what the other agent observes, the
    rewards, or who moves next. Otherwise the two moves are really simultaneous.
    """
    for seed in range(_GAMES):
        state: Any = game.new_state(seed)
        second, before = 1, ""
        for ply in random_walk(state, seed):
            if ply % 2 == 0 and (first := state.to_move()) is not None:
                second = 1 - first
                before = repr((second, state.observation(second), state.returns()))
            elif ply % 2:
                after = state.to_move(), state.observation(second), state.returns()
                if repr(after) != before:
                    return True
    return False
