"""Arguments that several commands share."""

from enum import Enum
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
    Option("--game", help="A name, or my_game.py:MyGame. Default: the built-in board game."),
]
Players = Annotated[
    str | None, Option(help="Names or files, weakest first, with commas: easy,medium,new.toml")
]
Replace = Annotated[
    list[str] | None,
    Option(metavar="NAME=FILE", help="Try another file as one player; blends follow it."),
]
Boards = Annotated[str | None, Option(help="Boards, with commas or as a range: 6,8 or 4:8")]
Games = Annotated[int | None, Option(help="Games per cell, that is, per seat.")]
Seed = Annotated[int | None, Option(help="The master seed. Default: 42.")]
OpeningPlies = Annotated[
    int | None, Option(help="Random moves that open each game. Default: 2; 0 for none.")
]
Starts = Annotated[
    Path | None,
    Option(help="A file of start positions, a line of moves each, in place of random openings."),
]
Anchor = Annotated[
    str | None,
    Option(metavar="NAME[=RATING]", help="Rate the others from this player, as in medium=1500."),
]
MoveCap = Annotated[
    int | None, Option(help="A game unfinished after this many moves is a draw. Default: 100,000.")
]
UntilDecided = Annotated[
    bool | None,
    Option(
        "--until-decided/--no-until-decided",
        help="Play on where a deciding claim is open. Default: as the ladder file says.",
        show_default=False,
    ),
]
MaxGames = Annotated[
    int | None,
    Option(help="The most games per cell when playing on. Default: 3,200, or 4 × --games."),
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
Saved = Annotated[Path, Argument(help="A run's folder, or the results file in it.")]
Check = Annotated[bool, Option("--check", help="Exit with 1 unless every deciding claim holds.")]
Board = Annotated[str | None, Option(help="The board. Default: the game's last.")]
Cards = Annotated[Path | None, Option(help="Your own card list, as CSV or xlsx.")]
Set = Annotated[
    list[str] | None,
    Option(
        "--set",
        metavar="NAME=VALUE",
        help="Set one of the game's numbers, or name a sheet of them.",
    ),
]
AllowStale = Annotated[
    bool,
    Option("--allow-stale", help="Let networks play though the game has changed since training."),
]
Seats = Annotated[
    str | None,
    Option(
        "--players",
        "--player",
        "--table",
        help="A name or a file for both seats, or two: first,second. Default: medium.",
    ),
]
BatchOpening = Annotated[
    int | None,
    Option(help="Random moves that open each game. Default: 2, or 0 in a game with hidden cards."),
]
BatchSeed = Annotated[int, Option(help="The master seed.")]
GameArgument = Annotated[
    str | None,
    Argument(
        metavar="[GAME]",
        help="my_game.py:MyGame, rules.ts:MyGame, boardgame.io:game.js:MyGame, "
        '"command:dotnet bin/Rules.dll", a plugin\'s name, or openspiel:connect_four.',
    ),
]
Log = Annotated[Path, Argument(help="People's games, one a row: JSON Lines, CSV or xlsx.")]


class Notation(Enum):
    NAMES = "names"
    NUMBERS = "numbers"


MovesAre = Annotated[
    Notation | None, Option(help="For a game whose moves have names that are other numbers.")
]


def split(text: str | None) -> list[str] | None:
    """The items of a comma-separated flag. One that holds a comma stands in double quotes."""
    from ..envs.core.commands import split_items

    if text is None:
        return None
    if items := split_items(text):
        return items
    raise BadParameter(f"{text!r} lists nothing: give players or boards with commas between")


def split_or_none(text: str | None) -> list[str] | None:
    """For lists that may well be empty, such as the moves that lead to the empty board."""
    return [] if text == "" else split(text)


def one_game(argument: str | None, option: str | None) -> str | None:
    if argument and option and argument != option:
        raise BadParameter("name the game once: as an argument, or with --game")
    return argument or option
