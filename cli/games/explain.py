from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from .. import options as o
from ..terminal import show


def explain(
    game: o.GameName = None,
    players: o.Seats = None,
    moves: Annotated[
        str | None, Option(help="Moves from the start, by name or number, with commas: d4,e5")
    ] = None,
    ply: Annotated[int | None, Option(help="Or let the players make this many moves.")] = None,
    number: Annotated[int, Option(help="Which game is dealt.")] = 0,
    batch: Annotated[
        Path | None,
        Option(
            "--run",
            "--batch",
            help="A tournament's or a batch's folder, which gives the game, players and seed.",
        ),
    ] = None,
    first: Annotated[str | None, Option(help="With a tournament: who moves first.")] = None,
    second: Annotated[str | None, Option(help="With a tournament: who moves second.")] = None,
    cards: o.Cards = None,
    options: o.Set = None,
    allow_stale: o.AllowStale = False,
    replace: o.Replace = None,
    board: o.Board = None,
    ladder: o.LadderOption = None,
    seed: o.Seed = None,
    opening_plies: o.BatchOpening = None,
    out: Annotated[
        Path | None, Option("--out", help="Also draw a picture: a .png file, or a folder for one.")
    ] = None,
) -> None:
    """Show every legal action's score as a sum of the table's rows."""
    from ...envs.io import write_output
    from ...evaluation.balance.setup import load_setup
    from ...evaluation.positions.explaining import explain_position
    from ...evaluation.saved_runs import saved_setup

    if (first or second) and not batch:
        raise typer.BadParameter("--first and --second go with --run: use --players")
    if batch and (
        replace or options or {game, players, cards, ladder, seed, opening_plies} != {None}
    ):
        raise typer.BadParameter(
            "--run, or --batch, gives the game, the players and the seed: leave out their flags"
        )
    deal = {
        "seed": 42 if seed is None else seed,
        "opening_plies": opening_plies,
        "replace": replace,
    }
    if batch:
        setup = saved_setup(batch, board, first, second, number)
    else:
        setup = load_setup(
            game,
            board,
            o.split(players),
            cards=cards,
            options=options,
            allow_stale=allow_stale,
            ladder=ladder,
            **deal,
        )
    found = explain_position(setup, number, o.split(moves or None) or [], ply)
    show(found.text())
    if out:
        from ...evaluation.positions.explain_picture import explanation_picture

        path = out if out.suffix.lower() == ".png" else out / "explain.png"
        write_output(path, explanation_picture(setup.game, found))
        show(f"Wrote {path}")
