"""`ladderproof replay`, which prints one game of a saved run."""

from typing import Annotated

from typer import Option

from .. import options as o
from ..terminal import show


def replay(
    saved: o.Saved,
    board: o.Board = None,
    first: o.FirstPlayer = None,
    second: o.SecondPlayer = None,
    seat: Annotated[
        str | None,
        Option(help="Where --first took each seat in turn, put it in this one, as in 3 or third."),
    ] = None,
    number: Annotated[
        str,
        Option(help="Show the game with this number, from 0, or the typical, best or worst one."),
    ] = "typical",
    full: Annotated[
        bool,
        Option(
            "--full", help="Show every position, even in a game that usually lists only its moves."
        ),
    ] = False,
) -> None:
    """Print any game of a tournament or a simulation, move by move."""
    from ...evaluation.saved_runs import replay_run

    show(replay_run(saved, board, first, second, number, full, seat))
