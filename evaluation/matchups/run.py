"""Playing a batch of games on each of several boards, and writing the results.

If the two players differ, each board's deals are played twice, with each of them in each seat. So
both sides of a board get the same players, and neither is credited with the better one's skill.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ...envs.core import Game
from ..balance.batch import Simulation
from ..balance.setup import Setup, batch_command
from ..balance.tally import UNIT, Tally
from ..ladders import stale_notes
from ..running import Arena
from .report import PAGE, SHEET, matchups_sheet, matchups_text, page_and_picture
from .results import MATCHUPS, BoardResult, Matchups


def matchups_settings(setup: Setup) -> dict[str, Any]:
    """Return what decides the games on the setup's boards, which a resumed run must match."""
    return setup.settings() | {"board": [*setup.boards]}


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
    games = [setup.game.on(board) for board in setup.boards]
    seatings = [setup]
    if setup.players[0] is not setup.players[1]:
        seatings.append(replace(setup, names=setup.names[::-1], players=setup.players[::-1]))

    # Two players may be alike on a board. Both seatings then have one key, and are played once.
    batches: dict[str, Simulation] = {}
    keys_by_board = []
    for game in games:
        own = [Simulation(replace(each, game=game), count_usage=False) for each in seatings]
        batches |= {batch.key: batch for batch in own}
        keys_by_board.append([batch.key for batch in own])
    arena.run([*batches.values()])

    boards: list[BoardResult] = []
    for game, keys in zip(games, keys_by_board, strict=True):
        boards.append(_board_result(game, [batches[key].tally for key in keys], boards))
    return Matchups(
        settings=matchups_settings(setup),
        players=setup.names,
        exchanged_seats=len(seatings) > 1,
        boards=boards,
        command=batch_command(setup, plots, board=None, boards=[*setup.boards]),
        stale=stale_notes(dict(zip(setup.names, setup.players, strict=True)), games),
    )


def _board_result(
    game: Game, tallies: Sequence[Tally], earlier: Sequence[BoardResult]
) -> BoardResult:
    """Return the result on the game's board, given a tally of the same deals for each seating.

    The board is left out of the table of matchups if an `earlier` one has the same sides.
    """
    wins, draws, turns = (
        sum(tally.figures[name].total for tally in tallies)
        for name in ("first_player_win_rate", "draw_rate", "turns")
    )
    games, sides = sum(tally.games for tally in tallies), game.sides_of(game.board)
    return BoardResult(
        name=game.board_name(game.board),
        sides=None if any(board.sides == sides for board in earlier) else sides,
        wins=wins // UNIT,
        draws=draws // UNIT,
        losses=games - (wins + draws) // UNIT,
        independent_games=max(tally.distinct for tally in tallies),
        average_turns=round(turns / UNIT / games, 2),
    )
