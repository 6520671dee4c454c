"""The commands that look at one position at a time."""

import secrets
from pathlib import Path
from typing import Annotated

from typer import Option

from .options import GameName, LadderOption, split

Board = Annotated[str | None, Option(help="The board. Default: the game's last.")]
Cards = Annotated[Path | None, Option(help="Your own card list, as CSV or xlsx.")]
Seats = Annotated[
    str | None,
    Option(
        "--players",
        "--player",
        "--table",
        help="A name or a file for both seats, or two: first,second. Default: medium.",
    ),
]
Opening = Annotated[
    int | None,
    Option(help="Random moves that open each game. Default: 2, or 0 in a game with hidden cards."),
]


def explain(
    game: GameName = None,
    players: Seats = None,
    moves: Annotated[
        str | None, Option(help="Moves from the start, by name or number, with commas: d4,e5")
    ] = None,
    ply: Annotated[int | None, Option(help="Or let the players make this many moves.")] = None,
    number: Annotated[int, Option(help="Which game of the batch is dealt.")] = 0,
    batch: Annotated[
        Path | None, Option(help="A simulate folder that gives the game, players and seed.")
    ] = None,
    cards: Cards = None,
    board: Board = None,
    ladder: LadderOption = None,
    seed: Annotated[int | None, Option(help="The master seed. Default: 42.")] = None,
    opening_plies: Opening = None,
    out: Annotated[
        Path | None, Option("--out", help="Also draw a picture: a .png file, or a folder for one.")
    ] = None,
) -> None:
    """Show every legal action's score as a sum of the table's rows."""
    from ..agents.simple.human import seat_view
    from ..agents.tables.explain import explanation_text
    from ..envs.core.errors import InputError
    from ..envs.io.writing import write_file
    from ..evaluation.balance.setup import load_setup, restore_setup
    from ..evaluation.positions.explaining import explain_position

    if batch and {game, players, cards, board, ladder, seed, opening_plies} != {None}:
        raise InputError("--batch gives the game, the players and the seed: leave out their flags")
    deal = {"seed": 42 if seed is None else seed, "opening_plies": opening_plies}
    if batch:
        setup = restore_setup(batch)
    else:
        setup = load_setup(game, board, split(players), cards=cards, ladder=ladder, **deal)
    found = explain_position(setup, number, split(moves or None) or [], ply)
    parts = found.heading, seat_view(found.state, found.seat), explanation_text(found.explanation)
    print("\n\n".join(filter(None, parts)))
    if out:
        from ..evaluation.positions.explain_picture import explanation_picture

        path = out if out.suffix.lower() == ".png" else out / "explain.png"
        write_file(path, explanation_picture(setup.game, found))
        print(f"Wrote {path}")


def play(
    game: GameName = None,
    against: Annotated[
        str | None, Option("--against", "--opponent", help="A name or a file. Default: medium.")
    ] = None,
    second: Annotated[bool, Option("--second", help="Let the opponent move first.")] = False,
    cards: Cards = None,
    board: Board = None,
    ladder: LadderOption = None,
    seed: Annotated[int | None, Option(help="Deals the game. Default: a new one.")] = None,
) -> None:
    """Play against any player in the terminal."""
    from ..evaluation.balance.setup import load_setup
    from ..evaluation.positions.terminal_game import play_person

    seed = secrets.randbelow(1_000_000) if seed is None else seed
    players = [against] if against else None
    setup = load_setup(game, board, players, cards=cards, ladder=ladder, seed=seed)
    play_person(setup, int(second), input, print)
