from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from .. import options as o
from ..terminal import show


def check_game(
    name: o.GameArgument = None,
    game: Annotated[str | None, Option("--game", hidden=True)] = None,
    boards: o.Boards = None,
    options: o.Set = None,
    games: Annotated[int, Option(help="Random games on each board.")] = 20,
    twin: Annotated[
        str | None,
        Option(metavar="GAME", help="Another implementation, to play in step with this one."),
    ] = None,
) -> None:
    """Find the usual mistakes in a game, and say how to fix them. Exits 1 if there is one."""
    from ...envs.checking import check_game as checking
    from ...envs.registry import make_game
    from ...evaluation.ladders import numbers_set
    from ...evaluation.presentation.wording import figure_table

    if not (name := o.one_game(name, game)):
        raise typer.BadParameter("name the game, as in: check-game my_game.py:MyGame")
    checked, *others = (
        each.with_numbers(numbers_set(each, options or (), Path()))
        for each in map(make_game, filter(None, (name, twin)))
    )
    if twin:
        from ...envs.checking.twins import check_twins

        found = check_twins((checked, others[0]), (name, twin), o.split(boards), games)
        show("\n".join(found.lines()))
        raise typer.Exit(1 if found.parting else 0)
    check = checking.check_game(checked, o.split(boards), games)
    if check.samples:
        header = "board", "random games", "mean plies", "first wins", "draws", "second wins"
        rows = [
            [s.board, str(s.games), f"{s.mean_plies:.1f}", *map(str, s[3:])] for s in check.samples
        ]
        show(figure_table([header, *rows]), end="\n\n")
    if check.mistakes:
        show("\n".join(check.lines()))
        raise typer.Exit(1)
    show("\n".join([*check.lines(), f"No mistakes found in {checked.name}."]))
