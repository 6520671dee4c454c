from pathlib import Path
from typing import Annotated

from typer import Option

from .. import options as o
from ..terminal import show


def init(
    name: o.GameArgument = None,
    game: o.GameName = None,
    out: Annotated[Path, Option("--out", help="The file to write.")] = Path("ladder.toml"),
    force: Annotated[bool, Option("--force", help="Replace the file if it is there.")] = False,
) -> None:
    """Write a starter ladder file for a game."""
    from ...evaluation.ladders import write_starter

    show(write_starter(o.one_game(name, game), out, force))
