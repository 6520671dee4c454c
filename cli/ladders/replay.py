from typing import Annotated

from typer import Option

from .. import options as o
from ..terminal import show


def replay(
    saved: o.Saved,
    board: Annotated[str | None, Option(help="Default: the last.")] = None,
    first: Annotated[str | None, Option(help="Who moves first. Default: the top player.")] = None,
    second: Annotated[str | None, Option(help="Default: the one below the top.")] = None,
    number: Annotated[str, Option(help="From 0, or typical, best or worst.")] = "typical",
    full: Annotated[
        bool, Option("--full", help="Show every position, in a game whose replay is short.")
    ] = False,
) -> None:
    """Print any game of a tournament or a simulation, move by move."""
    from ...evaluation.saved_runs import replay_run

    show(replay_run(saved, board, first, second, number, full))
