import secrets
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Option

from .. import options as o
from ..terminal import ask, show


def play(
    game: o.GameName = None,
    against: Annotated[
        str | None, Option("--against", "--opponent", help="A name or a file. Default: medium.")
    ] = None,
    second: Annotated[bool, Option("--second", help="Let the opponent move first.")] = False,
    cards: o.Cards = None,
    options: o.Set = None,
    allow_stale: o.AllowStale = False,
    board: o.Board = None,
    ladder: o.LadderOption = None,
    seed: Annotated[int | None, Option(help="Deals the game. Default: a new one.")] = None,
    log: Annotated[
        Path | None, Option(help="Add the game to this JSON Lines file, for `people` and `fit`.")
    ] = None,
    person: Annotated[str, Option(help="Your name in the log.")] = "me",
) -> None:
    """Play against any player in the terminal."""
    from ...evaluation.balance.setup import load_setup
    from ...evaluation.positions.play_log import play_log
    from ...evaluation.positions.terminal_game import play_person

    seed = secrets.randbelow(1_000_000) if seed is None else seed
    players = [against] if against else None
    setup = load_setup(
        game,
        board,
        players,
        cards=cards,
        options=options,
        allow_stale=allow_stale,
        ladder=ladder,
        seed=seed,
    )
    with play_log(log, setup, person, int(second)) if log else nullcontext() as add:
        played = play_person(setup, int(second), ask, show)
        if add:
            add(played)
