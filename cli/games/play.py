"""`ladderproof play`, in which the user plays a game against a tier in the terminal."""

import secrets
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option

from .. import options as o
from ..option_groups import LadderOptions
from ..terminal import ask, show

_FRESH_SEEDS = 1_000_000
"""A fresh seed is below this, so that it is short enough to type again."""


def play(
    against: Annotated[
        str | None,
        Option(
            "--against",
            "--opponent",
            help="Put this player or file in every other seat. Default: medium.",
        ),
    ] = None,
    second: Annotated[bool, Option("--second", help="Take the second seat.")] = False,
    seat: Annotated[
        str | None, Option(help="Take this seat, as in 3 or third. Default: the first.")
    ] = None,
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
    """Play in the terminal, against or beside any player."""
    from ...evaluation.positions.play_log import play_log
    from ...evaluation.positions.terminal_game import play_against_person
    from ...evaluation.presentation.seats import find_seat

    if second and seat is not None:
        raise BadParameter("give --second or --seat, not both")
    seed = secrets.randbelow(_FRESH_SEEDS) if seed is None else seed
    setup = source.load_setup(board, [against] if against else None, seed=seed)
    if second and setup.game.seats == 1:
        raise BadParameter("this game is for one, so leave it out", param_hint="--second")
    own_seat = int(second) if seat is None else find_seat(setup.game.seating, seat)
    with play_log(log, setup, person, own_seat) if log else nullcontext() as add_to_log:
        played = play_against_person(setup, own_seat, ask, show)
        if add_to_log:
            add_to_log(played)
