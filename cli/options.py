"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

LadderFile = Annotated[
    Path | None, Argument(metavar="[LADDER]", help="A ladder file. Default: the shipped ladder.")
]
LadderOption = Annotated[
    Path | None, Option("--ladder", help="A ladder file that gives the game and the players.")
]
GameName = Annotated[
    str | None,
    Option("--game", help="A name, or my_game.py:MyGame. Default: cell-division."),
]
Players = Annotated[
    str | None, Option(help="Names or files, weakest first, with commas: easy,medium,new.toml")
]
Boards = Annotated[str | None, Option(help="Boards, with commas: 6,8")]
Games = Annotated[int | None, Option(help="Games per cell, that is, per seat.")]
Seed = Annotated[int | None, Option(help="The master seed. Default: 42.")]
OpeningPlies = Annotated[
    int | None, Option(help="Random moves that open each game. Default: 2; 0 for none.")
]
Workers = Annotated[int | None, Option(help="Cores to use. Default: all. No result depends on it.")]
Out = Annotated[Path, Option("--out", help="The folder to write to.")]
Resume = Annotated[bool, Option("--resume", help="Carry on from the progress saved in --out.")]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Play on the Dask cluster with this scheduler.")
]
NoPlots = Annotated[bool, Option("--no-plots", help="Write no pictures and no report.")]
ColourBlind = Annotated[
    bool,
    Option("--colour-blind", "--color-blind", help="Use palettes without red against green."),
]


def split(text: str | None) -> list[str] | None:
    """The items of a comma-separated flag."""
    if text is None:
        return None
    if items := [item.strip() for item in text.split(",") if item.strip()]:
        return items
    raise BadParameter(f"{text!r} lists nothing: give players or boards with commas between")
