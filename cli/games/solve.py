from typing import Annotated

from typer import Option

from .. import options as o
from ..terminal import show


def solve(
    board: Annotated[str, Option(help="The board: 5")],
    moves: Annotated[str, Option(help="The moves so far, as numbers or names: 0,5 or a1,b2")] = "",
    budget: Annotated[
        int | None, Option(help="Positions to look at before giving up. Default: 2,000,000,000.")
    ] = None,
    game: o.GameName = None,
) -> None:
    """Print the final score difference with perfect play, first player minus second."""
    from ...envs.registry import DEFAULT_GAME, make_game
    from ...evaluation.positions.solving import solve_moves

    state, value = solve_moves(
        make_game(game or DEFAULT_GAME, board), o.split_or_none(moves) or [], budget
    )
    show(f"{state.render()}\nWith perfect play, first player minus second:\n{value}")
