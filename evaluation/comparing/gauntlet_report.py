"""The files that a gauntlet writes, and its summary for the terminal.

In a gauntlet, one player (the *newcomer*) meets each of the others. Its *share* is the fraction of
games that it wins, and it has one *standing* for each board. An *anchor* is a player with a fixed
rating, from which the other ratings are measured.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ...envs.io import Output, folder_of, lined_json, write_redrawn
from ..ladders import (
    RUN_FILE,
    Anchor,
    Ladder,
    RunRecord,
    command_line,
    load_run,
    tournament_command,
)
from ..play import LOG, GameLog, longest_game, repeats_advice
from ..presentation.pages import page
from ..presentation.wording import figure_table, listed, percent, share_text
from ..reports.replay import reanchored
from ..reports.seat_tables import PlaceColumns, boards_with_many_sides, boards_with_one_side
from ..reports.tables import optional_tables, rating_fits, rating_text, ratings_data, timing_rows
from ..running import Arena
from ..stats import estimate_data
from ..verdicts import GAUNTLET, Results, load_gauntlet, move_times, stale_players, unfinished_games
from .gauntlet import NewcomerStanding, newcomer_of, newcomer_standings, play_gauntlet


def run_gauntlet(
    ladder: Ladder,
    arena: Arena,
    *,
    game_log: bool = False,
    no_plots: bool = False,
    timing: bool = False,
) -> str:
    """Play a gauntlet, write its files into the arena's folder, and return a summary.

    `game_log` also records every game, and `timing` also measures each player's time for a move.
    `no_plots` leaves out report.html.
    """
    folder = arena.out
    flags = {"game_log": game_log, "no_plots": no_plots, "timing": timing}
    command = tournament_command(ladder, **flags)
    log = GameLog(folder.path, arena.settings) if game_log else None
    results = play_gauntlet(ladder, arena, log)
    times = move_times(ladder) if timing else None
    run = RunRecord.of(ladder, folder.path, command=command, timing=times)
    files: dict[str, Output] = {
        RUN_FILE: lined_json(run.data()),
        **({} if no_plots else {"report.html": _gauntlet_html(results, run, folder.path)}),
        **({LOG: log.finish()} if log else {}),
        GAUNTLET: lined_json(_gauntlet_data(results, run.anchor)),
    }
    folder.write(files, kind="gauntlet")
    return _summary_text(results, run, folder.path, not no_plots)


def redraw_gauntlet(saved: Path, out: Path | None, anchor: str | None) -> str:
    """Write a saved gauntlet's page again, to `out` or in place, and return a summary.

    With `anchor`, given as NAME=RATING, also rate the players afresh and rewrite gauntlet.json.
    """
    results, folder = load_gauntlet(saved), folder_of(saved)
    run, files = reanchored(load_run(folder), results, anchor, folder, out)
    files["report.html"] = _gauntlet_html(results, run, folder)
    if anchor is not None:
        files[GAUNTLET] = lined_json(_gauntlet_data(results, run.anchor))
    return _summary_text(results, run, write_redrawn(folder, GAUNTLET, out, files))


def _headline(results: Results, standings: Sequence[NewcomerStanding]) -> str:
    """Return a sentence that places the newcomer among the tiers, or else gives its shares."""

    def on_boards(some: Sequence[NewcomerStanding]) -> str:
        """Return a phrase such as " on 5×5 and 6×6", or nothing for a game without boards."""
        names = listed(results.board_name(each.board) for each in some)
        return "" if results.boards == ["default"] else f" on {names}"

    by_place: dict[str, list[NewcomerStanding]] = {}
    for standing in standings:
        by_place.setdefault(standing.place, []).append(standing)
    if "" in by_place:
        shares = listed(percent(each.field.value) + on_boards([each]) for each in standings)
        return f"From the field, {newcomer_of(results)} takes {shares}."
    places = "; ".join(place + on_boards(some) for place, some in by_place.items())
    return f"{newcomer_of(results)} stands {places}."


def _warnings(results: Results, standings: Sequence[NewcomerStanding]) -> list[str]:
    """Return sentences that warn of unfinished games, repeated games and stale players, if any.

    A player is stale if it was trained on another version of the game.
    """
    notes = [finding.text for finding in (*stale_players(results), *unfinished_games(results))]
    fewest = min(share.samples for standing in standings for share in standing.shares.values())
    longest = longest_game(cell["examples"] for cell in results.data["cells"])
    deal = results.deal
    if advice := repeats_advice(fewest, deal.games, deal.opening_plies, longest, bool(deal.starts)):
        notes.append(f"Some intervals are wide, because {advice}.")
    return notes


def _gauntlet_data(results: Results, anchor: Anchor | None) -> dict[str, Any]:
    """Return the content of gauntlet.json: the conclusions, the ratings and the raw results."""
    name, standings = newcomer_of(results), newcomer_standings(results)
    return {
        "format": results.data["format"],
        "newcomer": name,
        "headline": _headline(results, standings),
        "notes": _warnings(results, standings),
        "standings": [
            {"board": each.board, "place": each.place, "field": estimate_data(each.field)}
            for each in standings
        ],
        "shares": [
            {"board": each.board, "opponent": other, "share": estimate_data(share)}
            | {"diff": estimate_data(results.diff(each.board, name, other))}
            for each in standings
            for other, share in each.shares.items()
        ],
        **ratings_data(results, anchor),
        **results.data,
    }


def _gauntlet_html(results: Results, run: RunRecord, folder: Path) -> str:
    """Return the HTML of the page of the gauntlet that is saved in `folder`."""
    standings = newcomer_standings(results)
    # The page's sample `replay` command is for the last opponent on the last board.
    board, opponent = results.boards[-1], [*standings[-1].shares][-1]
    (first, second), *_ = results.cells_of_pair(board, newcomer_of(results), opponent)
    number = "worst" if results.cell(board, first, second)["examples"] else 0
    return page(
        "gauntlet.html",
        results=results,
        run=run,
        standings=standings,
        place_columns=PlaceColumns(results),
        many_sided=boards_with_many_sides(results),
        one_sided=boards_with_one_side(results),
        headline=_headline(results, standings),
        notes=_warnings(results, standings),
        anchor=run.anchor,
        fits=rating_fits(results, run.anchor),
        rating_text=rating_text,
        timing=run.timing and timing_rows(results, run.timing),
        replay=command_line(
            "replay", folder, board=board, first=first, second=second, number=number
        ),
    )


def _summary_text(results: Results, run: RunRecord, out: Path, plots: bool = True) -> str:
    """Return what the terminal shows of a gauntlet whose files are in the folder `out`.

    It ends with the path of the page if `plots` says that there is one, or else of the results.
    """
    standings = newcomer_standings(results)
    rows = [[f"share of {newcomer_of(results)} against", *results.data["board_names"]]]
    rows += [
        [name, *(share_text(each.shares[name]) for each in standings)]
        for name in standings[0].shares
    ]
    rows.append(["the whole field", *(share_text(each.field) for each in standings)])
    answer = [
        _headline(results, standings),
        *(f"- {note}" for note in _warnings(results, standings)),
    ]
    where = f"Report: {out / 'report.html'}" if plots else f"Results: {out / GAUNTLET}"
    extra_tables = optional_tables(results, run.anchor, run.timing)
    return "\n\n".join([figure_table(rows), "\n".join(answer), *extra_tables, where])
