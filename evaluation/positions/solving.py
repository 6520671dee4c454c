"""From moves that a person typed to the exact result."""

from collections.abc import Sequence

from ...envs.admission import admit
from ...envs.core import Game, InputError, State, play_typed
from ..play import USUAL_BUDGET, OutOfReach, Solver


def solve_moves(game: Game, moves: Sequence[str], budget: int | None = None) -> tuple[State, float]:
    """The position, and its value with perfect play, as `Solver` gives it."""
    admit([game])
    solver = None if game.engine and game.engine.solvable_plies else Solver(game)
    state = game.new_state(0)
    play_typed(state, moves)
    if not solver:
        assert game.engine
        return state, int(game.engine.solve(game.engine.position(state), budget)[0])
    solver.left = budget = USUAL_BUDGET if budget is None else budget
    try:
        return state, solver.value(state)
    except OutOfReach as reason:
        raise InputError(
            f"this position can't be solved in {budget:,} positions, since {reason}: "
            "give a later one with --moves, a smaller --board, or a larger --budget"
        ) from None
