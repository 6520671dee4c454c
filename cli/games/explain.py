"""`ladderproof explain`, which shows why a table chose its move in one position."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from .. import options as o
from ..option_groups import PlayOptions
from ..terminal import show


def explain(
    players: o.Seats = None,
    moves: Annotated[
        str | None,
        Option(help="Explain the position after these moves, by name or number, as in d4,e5."),
    ] = None,
    ply: Annotated[
        int | None, Option(help="Explain the position after the players have made this many moves.")
    ] = None,
    number: Annotated[
        int, Option(help="Take the game with this number, from 0. It decides the opening and deal.")
    ] = 0,
    saved: Annotated[
        Path | None,
        Option(
            "--run",
            "--batch",
            help="Take the game, the players and the seed from this tournament's or simulation's "
            "folder.",
        ),
    ] = None,
    first: o.FirstPlayer = None,
    second: o.SecondPlayer = None,
    seat: Annotated[
        str | None,
        Option(help="Where --first took each seat in turn, put it in this one, as in 3 or third."),
    ] = None,
    board: o.Board = None,
    seed: o.Seed = None,
    out: Annotated[
        Path | None, Option("--out", help="Also draw a picture, to this .png file or this folder.")
    ] = None,
    *,
    play: PlayOptions,
) -> None:
    """Show every legal move's score as a sum of the table's rows."""
    from ...envs.io import write_output
    from ...evaluation.positions.explaining import explain_position
    from ...evaluation.saved_runs import saved_setup

    if saved:
        # A saved run's networks may always be stale, so --allow-stale does no harm.
        if play != PlayOptions(allow_stale=play.allow_stale) or (players, seed) != (None, None):
            raise typer.BadParameter(
                "--run, or --batch, gives the game, the players and the seed: leave out their flags"
            )
        setup = saved_setup(saved, board, first, second, number, seat)
    elif first or second:
        raise typer.BadParameter("--first and --second go with --run: use --players")
    elif seat:
        raise typer.BadParameter("--seat goes with --run: give --players a name for each seat")
    else:
        setup = play.load_setup(board, o.split(players), **({} if seed is None else {"seed": seed}))
    explained = explain_position(setup, number, o.split_or_none(moves) or [], ply)
    show(explained.text())
    if out:
        from ...evaluation.positions.explain_picture import explanation_picture

        path = out if out.suffix.lower() == ".png" else out / "explain.png"
        write_output(path, explanation_picture(setup.game, explained))
        show(f"Wrote {path}")
