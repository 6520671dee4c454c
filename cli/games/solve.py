"""`ladderproof solve`, which finds the result of perfect play in a small game."""

from typing import Annotated

from typer import BadParameter, Option

from .. import options as o
from ..option_groups import GameOptions
from ..terminal import show


def solve(
    board: o.Board = None,
    moves: Annotated[
        str, Option(help="Solve the position after these moves, by number or name: 0,5 or a1,b2.")
    ] = "",
    budget: Annotated[
        int | None,
        Option(
            help="Give up after looking at this many positions. Default: it depends on the game."
        ),
    ] = None,
    *,
    rules: GameOptions,
) -> None:
    """Print the final score difference with perfect play, first player minus second."""
    from ...envs.registry import DEFAULT_GAME
    from ...evaluation.positions.solving import solve_moves

    game = rules.load_game(rules.game or DEFAULT_GAME, board)
    if board is None and len(game.default_boards) > 1:
        raise BadParameter(f"name one of {', '.join(map(str, game.boards))}", param_hint="--board")
    state, value = solve_moves(game, o.split_or_none(moves) or [], budget)
    meaning = (
        "first player minus second"
        if game.has_score
        else "1 if the first player wins, 0 for a draw, or -1"
    )
    # Adding 0 turns a negative zero into a plain one.
    show(f"{state.render()}\nWith perfect play, {meaning}:\n{value + 0:.12g}")
