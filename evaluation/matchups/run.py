"""Playing a batch of games on each of several boards, and writing the results.

If the players differ, each board's deals are played several times, with each player in each seat.
So all the sides of a board get the same players, and none is credited with a better one's skill.
"""

from collections.abc import Sequence
from functools import reduce
from typing import Any

from ...envs.core import Game
from ..balance.batch import Simulation
from ..balance.setup import Setup, batch_command, listed_names
from ..balance.sides import DRAWS, side_metrics
from ..balance.tally import UNIT, Tally
from ..ladders import stale_notes
from ..running import Arena
from ..stats import Moments
from .report import PAGE, SHEET, matchups_sheet, matchups_text, page_and_picture
from .results import FORMAT, MATCHUPS, SEATINGS_FORMAT, BoardResult, Matchups, TableResult


def matchups_settings(setup: Setup) -> dict[str, Any]:
    """Return what decides the games on the setup's boards, which a resumed run must match."""
    settings = setup.settings() | {"board": [*setup.boards]}
    if setup.ladder and setup.ladder.origin.get("opening_plies") is None:
        settings["opening plies"] = [setup.on(board).deal.opening_plies for board in setup.boards]
    return settings


def report_matchups(setup: Setup, arena: Arena, plots: bool = True) -> str:
    """Play the setup on each of its boards, and return a summary for the terminal.

    The files are written to the arena's folder, and with `plots` so are the page and its picture.
    """
    matchups = _play_boards(setup, arena, plots)
    drawn = page_and_picture(matchups) if plots else {}
    files = {**drawn, SHEET: matchups_sheet(matchups), MATCHUPS: matchups.json_text()}
    arena.out.write(files, kind="matchups")
    one_board = batch_command(setup, plots, board=setup.boards[-1])
    return (
        f"{matchups_text(matchups)}\nFor one board's metrics and games: {one_board}\n"
        f"Wrote {arena.out.path / (PAGE if plots else MATCHUPS)}"
    )


def _play_boards(setup: Setup, arena: Arena, plots: bool) -> Matchups:
    """Play every board, and return the results. `plots` affects only the recorded command."""
    assert setup.ladder
    setups = [setup.on(board) for board in setup.boards]
    games = [each.game for each in setups]

    # Two players may be alike on a board. Their line-ups then have one key, and are played once.
    batches: dict[str, Simulation] = {}
    keys_by_board = []
    for on_board in setups:
        own = [Simulation(each, count_usage=False) for each in on_board.rotations()]
        batches |= {batch.key: batch for batch in own}
        keys_by_board.append([batch.key for batch in own])
    arena.run([*batches.values()])

    boards: list[BoardResult] = []
    tables: list[TableResult] = []
    for game, keys in zip(games, keys_by_board, strict=True):
        tallies = [batches[key].tally for key in keys]
        if game.seating.side_count == 2:
            boards.append(_board_result(game, tallies, boards))
        else:
            tables.append(_table_result(game, tallies))
    names = listed_names(setup.ladder)
    return Matchups(
        format=FORMAT if all(game.seating.is_duel for game in games) else SEATINGS_FORMAT,
        settings=matchups_settings(setup),
        players=tuple(names if names[1:] else 2 * names),
        exchanged_seats=any(keys[1:] for keys in keys_by_board),
        boards=boards,
        tables=tables,
        command=batch_command(setup, plots, board=None, boards=[*setup.boards]),
        stale=stale_notes(dict(zip(setup.names, setup.players, strict=True)), games),
    )


def _pooled(tallies: Sequence[Tally], metric: str) -> Moments:
    """Return a metric's totals over the games of all these tallies."""
    return reduce(Moments.plus, (tally.figures[metric] for tally in tallies))


def _common_fields(game: Game, tallies: Sequence[Tally]) -> dict[str, Any]:
    """Return the fields that a `BoardResult` and a `TableResult` both have."""
    turns = _pooled(tallies, "turns")
    return {
        "name": game.board_name(game.board),
        "independent_games": max(tally.distinct for tally in tallies),
        "average_turns": round(turns.total / UNIT / turns.samples, 2),
    }


def _board_result(
    game: Game, tallies: Sequence[Tally], earlier: Sequence[BoardResult]
) -> BoardResult:
    """Return the result on a board with two sides, given a tally of its deals for each line-up.

    The board is left out of the table of matchups if an `earlier` one has the same sides.
    """
    games, wins, _ = _pooled(tallies, side_metrics(game.seating)[0])
    draws, sides = _pooled(tallies, DRAWS).total, game.sides_of(game.board)
    if not game.seating.is_duel:  # A team's win rate holds half of the draws.
        wins -= draws // 2
    return BoardResult(
        sides=None if any(board.sides == sides for board in earlier) else sides,
        wins=wins // UNIT,
        draws=draws // UNIT,
        losses=games - (wins + draws) // UNIT,
        **_common_fields(game, tallies),
    )


def _table_result(game: Game, tallies: Sequence[Tally]) -> TableResult:
    """Return the result on any other board, given a tally of its deals for each line-up."""
    points = [_pooled(tallies, metric) for metric in side_metrics(game.seating)]
    return TableResult(sides=game.seating.sides, points=points, **_common_fields(game, tallies))
