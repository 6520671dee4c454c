"""`ladderproof init`, which writes a starter game, or a starter ladder file for a game."""

from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option

from .. import options as o
from ..terminal import show


def init(
    name: o.GameArgument = None,
    game: o.GameName = None,
    out: Annotated[
        Path,
        Option("--out", help="Write the ladder to this file, or the starter game to this folder."),
    ] = Path("ladder.toml"),
    force: o.Force = False,
    language: Annotated[
        str | None,
        Option(
            help="Write a starter game instead, in python, javascript, typescript, boardgame.io "
            "or csharp."
        ),
    ] = None,
) -> None:
    """Write a starter ladder file for a game, or a starter game.

    In a boardgame.io project, it finds the game and first writes the glue that lets it be played.
    """
    from ...evaluation.ladders import write_starter, write_starter_game

    if language is None:
        show(write_starter(o.one_game(name, game), out, force))
    elif name or game:
        raise BadParameter("--language writes a game of its own: name no other")
    else:
        show(write_starter_game(language, out.parent if out.suffix == ".toml" else out, force))
