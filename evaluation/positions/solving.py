"""`solve`, which finds the exact result of the position after some moves that a user typed."""

from collections.abc import Sequence

from ...envs.admission import admit
from ...envs.core import Game, InputError, State, play_typed
from ..play import USUAL_BUDGET, OutOfReach, Solver


def solve_moves(game: Game, moves: Sequence[str], budget: int | None = None) -> tuple[State, float]:
    """Return the position after `moves`, and its value with perfect play.

    The value is the first player's final lead, or in a game with no score, 1, 0 or -1. Raise
    `InputError` if finding it would mean searching more than `budget` positions. None stands for
    the solver's default.
    """
    admit([game])
    # A compiled engine's own solver is far quicker than the general one.
    solver = None if game.engine and game.engine.solvable_plies else Solver(game)
    state = game.new_state(0)
    play_typed(state, moves)
    if not solver:
        assert game.engine
        return state, int(game.engine.solve(game.engine.position(state), budget)[0])
    solver.budget_left = budget = USUAL_BUDGET if budget is None else budget
    try:
        return state, solver.value(state)
    except OutOfReach as reason:
        raise InputError(
            f"this position can't be solved in {budget:,} positions, since {reason}: "
            "give a later one with --moves, a smaller --board, or a larger --budget"
        ) from None
