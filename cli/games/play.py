"""`ladderproof play`, in which the user plays a game against a tier in the terminal."""

import secrets
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Option

from .. import options as o
from ..option_groups import LadderOptions
from ..terminal import ask, show

_FRESH_SEEDS = 1_000_000
"""A fresh seed is below this, so that it is short enough to type again."""


def play(
    against: Annotated[
        str | None,
        Option(
            "--against", "--opponent", help="Play against this player or file. Default: medium."
        ),
    ] = None,
    second: Annotated[bool, Option("--second", help="Let the opponent move first.")] = False,
    board: o.Board = None,
    seed: Annotated[
        int | None, Option(help="Deal the game from this seed. Default: a new one each time.")
    ] = None,
    log: Annotated[
        Path | None, Option(help="Add the game to this JSON Lines file, for `people` and `fit`.")
    ] = None,
    person: Annotated[str, Option(help="Record the game in the log under this name.")] = "me",
    *,
    source: LadderOptions,
) -> None:
    """Play against any player in the terminal."""
    from ...evaluation.positions.play_log import play_log
    from ...evaluation.positions.terminal_game import play_against_person

    seed = secrets.randbelow(_FRESH_SEEDS) if seed is None else seed
    setup = source.load_setup(board, [against] if against else None, seed=seed)
    seat = 1 if second else 0
    with play_log(log, setup, person, seat) if log else nullcontext() as add_to_log:
        played = play_against_person(setup, seat, ask, show)
        if add_to_log:
            add_to_log(played)
