"""Experiments that find what a PettingZoo env doesn't declare. They are the same on every run."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ..core import MAX_PLIES, Game, random_walk
from ..user.blame import attempt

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


def shares_rewards(game: Game) -> bool:
    """Return whether all the agents get the same return, though it differs from game to game."""
    seen = set()
    for final_state, _ in finished_games(game):
        if len(returns := {*final_state.returns()}) > 1:
            return False
        seen |= returns
    return len(seen) > 1


def takes_turns(game: Game) -> bool:
    """Return whether the env's agents really take turns, judging by a few random games.

    A *cycle* has one move for each agent that is still playing. They take turns if they move in any
    other order, or if an agent finds that the cycle so far has changed its observation, its legal
    actions or the rewards. Otherwise a cycle's moves are really simultaneous.
    """
    for seed in range(_GAMES):
        state: Any = game.new_state(seed)
        waiting: dict[int, str] = {}
        for _ in random_walk(state, seed):
            mover = state.to_move()
            if not waiting:
                waiting = {seat: _view(state, seat) for seat in state.live_seats() if seat != mover}
            elif mover not in waiting or waiting.pop(mover) != _view(state, mover):
                return True
    return False


def _view(state: Any, seat: int) -> str:
    """Return, as text, all that an agent is told of the game."""
    actions = attempt("reading the action mask", state.offered_actions, seat)
    return repr((state.observation(seat), actions, state.returns()))
