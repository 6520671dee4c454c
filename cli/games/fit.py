"""`ladderproof fit`, which fits a table to the moves in a log of people's games."""

from pathlib import Path
from typing import Annotated

from typer import Option

from .. import options as o
from ..option_groups import GameOptions
from ..terminal import show

_DEFAULT_GAMES = 2000


def fit(
    log: o.Log,
    ladder_file: Annotated[
        Path | None,
        Option(
            "--ladder",
            help="Take the game from this ladder file, and compare the new table with its tiers.",
        ),
    ] = None,
    out: Annotated[
        Path, Option("--out", help="Write the table to this .toml, .csv, .tsv or .xlsx file.")
    ] = Path("runs/fit/people.toml"),
    person: Annotated[
        list[str] | None, Option(help="Use only this person's games. Repeat it for more people.")
    ] = None,
    opponent: Annotated[
        list[str] | None, Option(help="Use only games against this tier. Repeat it for more tiers.")
    ] = None,
    board: Annotated[
        str | None, Option(help="Use only games on this board, and games that name no board.")
    ] = None,
    games: Annotated[
        int, Option(min=1, help="Use at most this many games, spread evenly through the log.")
    ] = _DEFAULT_GAMES,
    skip_opening: Annotated[
        int, Option(min=0, help="Leave out this many moves at the start of each game.")
    ] = 0,
    moves_are: o.MovesAre = None,
    seed: Annotated[
        int, Option(help="Use this seed to choose the games that are held back to test the fit.")
    ] = 42,
    *,
    rules: GameOptions,
) -> None:
    """Fit a table that plays like the people in a log."""
    from ...envs.core import prefix_errors
    from ...envs.io import OutputFolder
    from ...evaluation.ladders import command_line
    from ...evaluation.people.fit.decisions import Selection, read_decisions
    from ...evaluation.people.fit.fitting import fit_stand_in, game_and_tiers
    from ...evaluation.people.fit.stand_in_file import (
        check_destination,
        stand_in_bytes,
        stand_in_text,
        write_stand_in,
    )
    from ...training.candidates import folder_for_content

    check_destination(out, log)
    game, tiers = game_and_tiers(ladder_file, rules.game, rules.cards, rules.options)
    notation = moves_are and moves_are.value
    only_board = None if board is None else game.find_board(board)
    selection = Selection(person or (), opponent or (), only_board, games, skip_opening, notation)
    decisions = read_decisions(log, game, selection, tiers, seed)
    with prefix_errors(str(log)):
        stand_in = fit_stand_in(decisions, game, seed)

    # The table records the command that fits it again.
    command = command_line(
        "fit",
        log,
        person=person,
        opponent=opponent,
        game=rules.game,
        ladder=ladder_file,
        cards=rules.cards,
        options=rules.options,
        board=board,
        games=None if games == _DEFAULT_GAMES else games,
        skip_opening=skip_opening or None,
        moves_are=notation,
        seed=seed,
        out=out,
    )
    table = stand_in_bytes(stand_in, decisions, game, out, command, seed)

    # A different table that is already at `out` stays live, and the new one goes beside it.
    written = folder_for_content(OutputFolder(out.parent), out.name, table).path / out.name
    write_stand_in(table, decisions, written)
    show(stand_in_text(stand_in, decisions, written, ladder_file))
    if written != out:
        show(f"\n{out} stays as it was. To put the new table in its place, and keep the old one:")
        show(f"  {command_line('adopt', written)}")
