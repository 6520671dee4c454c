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
    number: Annotated[int, Option(help="Which game of the batch is dealt.")] = 0,
    batch: Annotated[
        Path | None, Option(help="A simulate folder that gives the game, players and seed.")
    ] = None,
    cards: o.Cards = None,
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
    from ...evaluation.balance.setup import load_setup, restore_setup
    from ...evaluation.positions.explaining import explain_position

    if batch and {game, players, cards, board, ladder, seed, opening_plies} != {None}:
        raise typer.BadParameter(
            "--batch gives the game, the players and the seed: leave out their flags"
        )
    deal = {"seed": 42 if seed is None else seed, "opening_plies": opening_plies}
    if batch:
        setup = restore_setup(batch)
    else:
        setup = load_setup(game, board, o.split(players), cards=cards, ladder=ladder, **deal)
    found = explain_position(setup, number, o.split(moves or None) or [], ply)
    show(found.text())
    if out:
        from ...evaluation.positions.explain_picture import explanation_picture

        path = out if out.suffix.lower() == ".png" else out / "explain.png"
        write_output(path, explanation_picture(setup.game, found))
        show(f"Wrote {path}")
