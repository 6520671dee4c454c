"""The arguments and options that several commands share, and the parsing of their lists.

Each is a type for a command's parameter. Options that always go together are gathered into sets in
`option_groups.py`.
"""

from enum import Enum
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

# The game and its players.

GameArgument = Annotated[
    str | None,
    Argument(
        metavar="[GAME]",
        help="Name the game as my_game.py:MyGame, rules.ts:MyGame, boardgame.io:game.js:MyGame, "
        '"command:dotnet bin/Rules.dll", openspiel:connect_four, or by a plugin\'s name.',
    ),
]
GameName = Annotated[
    str | None,
    Option(
        "--game",
        help="Use this game: a built-in one by its name, or yours as my_game.py:MyGame. "
        "Default: the ladder file's game, or else the built-in board game.",
    ),
]
Cards = Annotated[
    Path | None, Option(help="Play the built-in card game with this card list, in CSV or xlsx.")
]
Set = Annotated[
    list[str] | None,
    Option(
        "--set",
        metavar="NAME=VALUE",
        help="Change one of the game's numbers, or name a spreadsheet of them. Repeat it for more. "
        "`ladderproof options` lists the numbers.",
    ),
]
LadderFile = Annotated[
    Path | None,
    Argument(
        metavar="[LADDER]",
        help="Take the game and the players from this ladder file. Default: the shipped ladder.",
    ),
]
LadderOption = Annotated[
    Path | None,
    Option("--ladder", help="Take the game and the players from this ladder file."),
]
Players = Annotated[
    str | None,
    Option(
        help="Use only these players. Give names or files, weakest first, as in "
        "easy,medium,new.toml."
    ),
]
Seats = Annotated[
    str | None,
    Option(
        "--players",
        "--player",
        "--table",
        help="Say who plays: one name or file for all, two for the first side and the rest, as in "
        "hard,medium, or one for each seat or team. Default: medium.",
    ),
]
Replace = Annotated[
    list[str] | None,
    Option(
        metavar="NAME=FILE",
        help="Try another file in the place of one player. Blends of that player use it too.",
    ),
]
AllowStale = Annotated[
    bool,
    Option("--allow-stale", help="Let networks play though the game has changed since training."),
]

# The games that are played.

Board = Annotated[
    str | None, Option(help="Use this board size, map or variant. Default: the game's last one.")
]
Boards = Annotated[
    str | None,
    Option(help="Use these board sizes, maps or variants. Give a list or a range: 6,8 or 4:8."),
]
OneNetwork = Annotated[
    bool,
    Option(
        "--one-network",
        help="Train one network for all the boards, which then plays the game's other boards too. "
        'Boards that are pairings, such as "aggro vs control", always share one.',
    ),
]
Games = Annotated[
    int | None,
    Option(help="Play this many games for each pair of players, with each of them moving first."),
]
_SEED_HELP = "Draw all randomness from this seed, so that the same seed gives the same games."
Seed = Annotated[int | None, Option(help=f"{_SEED_HELP} Default: 42.")]
BatchSeed = Annotated[int, Option(help=_SEED_HELP)]
OpeningPlies = Annotated[
    int | None,
    Option(
        help="Open each game with this many random moves, so that the games differ. Default: one "
        "for each seat. There are none with simultaneous moves, with luck unless two opponents "
        "play, or when a game with hidden cards is simulated."
    ),
]
MoveCap = Annotated[
    int | None,
    Option(help="Call a game a draw if it is unfinished after this many moves. Default: 100,000."),
]
UntilDecided = Annotated[
    bool | None,
    Option(
        "--until-decided/--no-until-decided",
        help="Play more games wherever the verdict is still in doubt. "
        "Default: as the ladder file says.",
        show_default=False,
    ),
]
MaxGames = Annotated[
    int | None,
    Option(
        help="Stop adding games to a matchup that is in doubt once it has this many. "
        "Default: 3,200, or 4 × --games if that is more."
    ),
]

# Where the games are played.

Workers = Annotated[
    int | None, Option(help="Use this many cores. No result depends on it. Default: all of them.")
]
Scheduler = Annotated[
    str | None,
    Option(metavar="ADDRESS", help="Play the games on the Dask cluster that has this scheduler."),
]
Resume = Annotated[
    bool, Option("--resume", help="Carry on an interrupted run from the progress saved in --out.")
]

# What is written, and the exit status.

Out = Annotated[Path, Option("--out", help="Write the results to this folder.")]
NoPlots = Annotated[bool, Option("--no-plots", help="Write no pictures and no report page.")]
ColourBlind = Annotated[
    bool,
    Option("--colour-blind", "--color-blind", help="Draw with colours that avoid red and green."),
]
Anchor = Annotated[
    str | None,
    Option(
        metavar="NAME[=RATING]",
        help="Fix this player's Elo rating, as in medium=1500, and rate the others from it.",
    ),
]
Check = Annotated[
    bool, Option("--check", help="Exit with 1 unless the ladder graduates, so that CI fails.")
]
Force = Annotated[bool, Option("--force", help="Replace the file if it is already there.")]

# Saved runs and logs.

Saved = Annotated[Path, Argument(help="Name a run's folder, or the results file in it.")]
FirstPlayer = Annotated[
    str | None,
    Option(
        help="In a tournament, take a game where this player moved first. Default: the top one."
    ),
]
SecondPlayer = Annotated[
    str | None,
    Option(
        help="In a tournament, take a game where this player moved second. "
        "Default: the one below the top."
    ),
]
Log = Annotated[
    Path, Argument(help="Read people's games from this log: one a row, in JSON Lines, CSV or xlsx.")
]


class Notation(Enum):
    """How a log writes its moves."""

    NAMES = "names"
    NUMBERS = "numbers"


MovesAre = Annotated[
    Notation | None,
    Option(
        help="Say whether the log's moves are names or action numbers. This is only needed when "
        "the names are themselves numbers."
    ),
]


def split(text: str | None) -> list[str] | None:
    """Return the items of a comma-separated option, or None if it was not given.

    An item that holds a comma stands in double quotes. A list with no items is refused.
    """
    from ..envs.core.commands import split_items

    if text is None:
        return None
    if items := split_items(text):
        return items
    raise BadParameter(f"{text!r} lists nothing: give players or boards with commas between")


def split_or_none(text: str | None) -> list[str] | None:
    """Return the items of a comma-separated option, [] if it is "", or None if it was not given."""
    return [] if text == "" else split(text)


def one_game(argument: str | None, option: str | None) -> str | None:
    """Return the game that was named as an argument or with `--game`. Refuse two that differ."""
    if argument and option and argument != option:
        raise BadParameter("name the game once: as an argument, or with --game")
    return argument or option
