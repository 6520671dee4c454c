from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option

from .. import options as o
from ..terminal import show


def solve(
    board: o.Board = None,
    moves: Annotated[str, Option(help="The moves so far, as numbers or names: 0,5 or a1,b2")] = "",
    budget: Annotated[
        int | None, Option(help="Positions to look at before giving up. Default: by the game.")
    ] = None,
    game: o.GameName = None,
    options: o.Set = None,
) -> None:
    """Print the final score difference with perfect play, first player minus second."""
    from ...envs.registry import DEFAULT_GAME, make_game
    from ...evaluation.ladders import numbers_set
    from ...evaluation.positions.solving import solve_moves

    played = make_game(game or DEFAULT_GAME, board)
    played = played.with_numbers(numbers_set(played, options or (), Path()))
    if board is None and len(played.default_boards) > 1:
        raise BadParameter(
            f"name one of {', '.join(map(str, played.boards))}", param_hint="--board"
        )
    state, value = solve_moves(played, o.split_or_none(moves) or [], budget)
    what = (
        "first player minus second"
        if played.has_score
        else "1 if the first player wins, 0 for a draw, or -1"
    )
    show(f"{state.render()}\nWith perfect play, {what}:\n{value + 0:.12g}")
