"""A gauntlet's folder, and what the terminal says of it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ...envs.io import Output, folder_of, lined_json, write_again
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
from ..reports.tables import asked_tables, rating_fits, rating_text, ratings_data, timing_rows
from ..running import Arena
from ..stats import estimate_data
from ..verdicts import GAUNTLET, Results, load_gauntlet, move_times, stale_players, unfinished_games
from .gauntlet import NewcomerStanding, newcomer_of, play_gauntlet, standings


def hold_gauntlet(
    ladder: Ladder, arena: Arena, *, game_log: bool = False, no_plots: bool = False,
    timing: bool = False,
) -> str:  # fmt: skip
    """Play into the arena's folder. Returns what to tell the terminal."""
    folder = arena.out
    flags = {"game_log": game_log, "no_plots": no_plots, "timing": timing}
    command = tournament_command(ladder, **flags)
    log = GameLog(folder.path, arena.settings) if game_log else None
    results = play_gauntlet(ladder, arena, log)
    times = move_times(ladder) if timing else None
    run = RunRecord.of(ladder, folder.path, command=command, timing=times)
    files: dict[str, Output] = {
        RUN_FILE: lined_json(run.data()),
        **({} if no_plots else {"report.html": _html(results, run, folder.path)}),
        **({LOG: log.finish()} if log else {}),
        GAUNTLET: lined_json(_data(results, run.anchor)),
    }
    folder.write(files, kind="gauntlet")
    return _text(results, run, folder.path, not no_plots)


def redraw_gauntlet(saved: Path, out: Path | None, anchor: str | None) -> str:
    results, folder = load_gauntlet(saved), folder_of(saved)
    run, files = reanchored(load_run(folder), results, anchor, folder, out)
    files["report.html"] = _html(results, run, folder)
    if anchor is not None:
        files[GAUNTLET] = lined_json(_data(results, run.anchor))
    return _text(results, run, write_again(folder, GAUNTLET, out, files))


def _headline(results: Results, found: Sequence[NewcomerStanding]) -> str:
    def on(some: Sequence[NewcomerStanding]) -> str:
        names = listed(results.board_name(each.board) for each in some)
        return "" if results.boards == ["default"] else f" on {names}"

    places: dict[str, list[NewcomerStanding]] = {}
    for standing in found:
        places.setdefault(standing.place, []).append(standing)
    if "" in places:
        shares = listed(percent(each.field.value) + on([each]) for each in found)
        return f"From the field, {newcomer_of(results)} takes {shares}."
    told = "; ".join(place + on(some) for place, some in places.items())
    return f"{newcomer_of(results)} stands {told}."


def _notes(results: Results, found: Sequence[NewcomerStanding]) -> list[str]:
    deal, notes = (
        results.deal,
        [finding.text for finding in (*stale_players(results), *unfinished_games(results))],
    )
    count = min(share.samples for standing in found for share in standing.shares.values())
    longest = longest_game(cell["examples"] for cell in results.data["cells"])
    if advice := repeats_advice(count, deal.games, deal.opening_plies, longest, bool(deal.starts)):
        notes.append(f"Some intervals are wide, because {advice}.")
    return notes


def _data(results: Results, anchor: Anchor | None) -> dict[str, Any]:
    name, found = newcomer_of(results), standings(results)
    return {
        "format": results.data["format"],
        "newcomer": name,
        "headline": _headline(results, found),
        "notes": _notes(results, found),
        "standings": [
            {"board": each.board, "place": each.place, "field": estimate_data(each.field)}
            for each in found
        ],
        "shares": [
            {"board": each.board, "opponent": other, "share": estimate_data(share)}
            | {"diff": estimate_data(results.diff(each.board, name, other))}
            for each in found
            for other, share in each.shares.items()
        ],
        **ratings_data(results, anchor),
        **results.data,
    }


def _html(results: Results, run: RunRecord, folder: Path) -> str:
    found = standings(results)
    board, first, second = results.boards[-1], newcomer_of(results), [*found[-1].shares][-1]
    number = "worst" if results.cell(board, first, second)["examples"] else 0
    return page(
        "gauntlet.html",
        results=results,
        run=run,
        standings=found,
        headline=_headline(results, found),
        notes=_notes(results, found),
        anchor=run.anchor,
        fits=rating_fits(results, run.anchor),
        rating_text=rating_text,
        timing=run.timing and timing_rows(results, run.timing),
        replay=command_line(
            "replay", folder, board=board, first=first, second=second, number=number
        ),
    )


def _text(results: Results, run: RunRecord, out: Path, plots: bool = True) -> str:
    found = standings(results)
    rows = [[f"share of {newcomer_of(results)} against", *results.data["board_names"]]]
    rows += [[name, *(share_text(each.shares[name]) for each in found)] for name in found[0].shares]
    rows.append(["the whole field", *(share_text(each.field) for each in found)])
    answer = [_headline(results, found), *(f"- {note}" for note in _notes(results, found))]
    where = f"Report: {out / 'report.html'}" if plots else f"Results: {out / GAUNTLET}"
    asked = asked_tables(results, run.anchor, run.timing)
    return "\n\n".join([figure_table(rows), "\n".join(answer), *asked, where])
