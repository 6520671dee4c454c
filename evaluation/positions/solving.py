"""From moves that a person typed to the exact result."""

from collections.abc import Sequence

from ...envs.core.errors import InputError
from ...envs.core.game import Game, State


def replay(game: Game, moves: Sequence[str]) -> State:
    """The state after `moves`, each an action's number or its name."""
    state = game.new_state(0)
    for number, move in enumerate(moves, 1):
        if state.to_move() is None:
            raise InputError(f"move {number} ({move}) comes after the end of the game: remove it")
        legal = state.legal_actions()
        known = {state.action_name(a).casefold(): a for a in legal} | {str(a): a for a in legal}
        if move.casefold() not in known:
            raise InputError(
                f"move {number} ({move}) is not legal there: choose from "
                + ", ".join(map(str, legal))
            )
        state.play(known[move.casefold()])
    return state


def solve_state(game: Game, state: State, budget: int | None = None) -> int:
    """The final score difference with perfect play, first player minus second."""
    if game.engine is None:
        raise InputError(f"{game.name} has no solver; cell-division has one")
    return int(game.engine.solve(game.engine.position(state), budget)[0])
