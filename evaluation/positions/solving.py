"""From moves that a person typed to the exact result."""

from collections.abc import Sequence

from ...envs.core import Game, InputError, State, play_typed


def solve_moves(game: Game, moves: Sequence[str], budget: int | None = None) -> tuple[State, int]:
    """The position, and its final score difference with perfect play, first player minus second."""
    if game.engine is None:
        raise InputError(f"{game.name} has no solver: name a game whose compiled engine has one")
    state = game.new_state(0)
    play_typed(state, moves)
    return state, int(game.engine.solve(game.engine.position(state), budget)[0])
