from pathlib import Path
from typing import Annotated

from typer import Option

from .. import options as o
from ..terminal import show

_GAMES = 2000


def fit(
    log: o.Log,
    game: o.GameName = None,
    ladder_file: Annotated[
        Path | None, Option("--ladder", help="A ladder that gives the game, and tiers to compare.")
    ] = None,
    out: Annotated[
        Path, Option("--out", help="The table to write: .toml, .csv, .tsv or .xlsx.")
    ] = Path("runs/fit/people.toml"),
    person: Annotated[
        list[str] | None, Option(help="Only this person's games. Repeat it for more people.")
    ] = None,
    opponent: Annotated[
        list[str] | None, Option(help="Only games against this tier. Repeat it for more.")
    ] = None,
    board: Annotated[
        str | None, Option(help="Only games on this board, and rows that name none.")
    ] = None,
    games: Annotated[
        int, Option(min=1, help="The most games to use, spread evenly through the log.")
    ] = _GAMES,
    skip_opening: Annotated[
        int, Option(min=0, help="Leave out this many moves at the start of each game.")
    ] = 0,
    moves_are: o.MovesAre = None,
    cards: o.Cards = None,
    options: o.Set = None,
    seed: Annotated[int, Option(help="Decides which games are held out together.")] = 42,
) -> None:
    """Fit a table that plays like the people in a log."""
    from ...envs.core import placed
    from ...envs.io import OutputFolder
    from ...evaluation.ladders import command_line
    from ...evaluation.people.decisions import Selection, read_decisions
    from ...evaluation.people.fitting import fit_stand_in, game_and_tiers
    from ...evaluation.people.stand_in_file import (
        check_place,
        stand_in_bytes,
        stand_in_text,
        write_stand_in,
    )
    from ...training.candidates import folder_for

    check_place(out, log)
    played, tiers = game_and_tiers(ladder_file, game, cards, options)
    wanted = Selection(
        person or (), opponent or (), None if board is None else played.find_board(board), games,
        skip_opening, moves_are and moves_are.value,
    )  # fmt: skip
    decisions = read_decisions(log, played, wanted, tiers, seed)
    with placed(str(log)):
        stand_in = fit_stand_in(decisions, played, seed)
    command = command_line(
        "fit", log, person=person, opponent=opponent, game=game, ladder=ladder_file, cards=cards,
        options=options, board=board,
        games=None if games == _GAMES else games, skip_opening=skip_opening or None,
        moves_are=wanted.moves_are, seed=seed, out=out,
    )  # fmt: skip
    table = stand_in_bytes(stand_in, decisions, played, out, command, seed)
    new = folder_for(OutputFolder(out.parent), out.name, table).path / out.name
    write_stand_in(table, decisions, new)
    show(stand_in_text(stand_in, decisions, new, ladder_file))
    if new != out:
        show(f"\n{out} stays as it was. To put the new table in its place, and keep the old one:")
        show(f"  {command_line('adopt', new)}")
