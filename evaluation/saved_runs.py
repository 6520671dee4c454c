"""The work of `replay`, `explain`, `diff` and `report`, which open a saved run of any kind."""

from dataclasses import dataclass
from pathlib import Path

from ..envs.core import InputError, relative_path
from ..envs.io import OutputFolder, RunKind, find_run, folder_of, read_stored, write_redrawn
from .balance.batch_diff import diff_batches
from .balance.batch_replay import replay_batch
from .balance.batch_report import redraw_batch
from .balance.metrics import load_metrics, refuse_several_boards
from .balance.setup import Setup, restore_setup
from .comparing.diff import diff_tournaments
from .comparing.gauntlet_report import redraw_gauntlet
from .ladders import command_line, load_run
from .matchups.report import page_and_picture
from .matchups.results import load_matchups
from .people.report import people_html
from .people.survey_file import load_survey
from .personalities.personality_file import load_personality
from .reports.replay import (
    find_place,
    load_matchup,
    redraw_tournament,
    replay_tournament,
    saved_player,
)
from .reports.report import training_html
from .sweeps.redraw import redraw_blend_sweep, redraw_metric_sweep
from .tuning.tuned_file import load_tuned, tuned_html
from .verdicts import Verdict


@dataclass
class _DiffSources:
    """The two runs that a `diff.json` compares, as paths from its folder."""

    before: str
    after: str


def _kind_of(path: Path) -> RunKind | None:
    """Return the kind of the run at `path`, or None if there is no finished run.

    Raise `InputError` for a simulation of several boards, which only `report` can open.
    """
    run = find_run(path)
    refuse_several_boards(run)
    return run.kind if run else None


def replay_run(
    path: Path,
    board: str | None,
    first: str | None,
    second: str | None,
    which: str,
    full: bool = False,
    seat: str | None = None,
) -> str:
    """Return the transcript of one game of a saved tournament, gauntlet or batch.

    `which` is the game's number, or outside a batch "typical", "best" or "worst". `board`, `first`
    and `second` pick the matchup, and `seat` is where `first` sits in it. With `full`, every
    position is shown.
    """
    if _kind_of(path) != "batch":
        return replay_tournament(path, board, first, second, which, full, seat)
    if seat is not None:
        raise InputError(f"{path}: is no tournament: leave out --seat")
    if not which.isdecimal():
        raise InputError("--number: give the number of one of the batch's games, from 0")
    return replay_batch(path, int(which), full)


def saved_setup(
    path: Path,
    board: str | None,
    first: str | None,
    second: str | None,
    number: int,
    seat: str | None = None,
) -> Setup:
    """Return the game, the players and the seeds' settings of a saved batch or tournament matchup.

    `board`, `first` and `second` pick the matchup, and `seat` is where `first` sits in it. Raise
    `InputError` if it has no game `number`.
    """
    kind = _kind_of(path)
    if kind == "batch":
        if board or first or second or seat:
            raise InputError(
                f"{path}: is no tournament: leave out --board, --first, --second and --seat"
            )
        return restore_setup(path)
    if kind not in ("tournament", "gauntlet"):
        raise InputError(f"{path}: holds no games: give the folder of a tournament or a simulation")
    results, game, names, deal = load_matchup(path, board, first, second)
    if number >= deal.games:
        raise InputError(f"--number {number}: give 0 to {deal.games - 1}")
    one, other = (saved_player(results, name, game, folder_of(path)) for name in names)
    seating, place = game.seating, find_place(game.seating, seat)
    by_seat = tuple(seating.line_up(*names, place)), tuple(seating.line_up(one, other, place))
    return Setup(game, *by_seat, deal)


def diff_runs(
    before: Path, after: Path, out: Path, colour_blind: bool = False, plots: bool = True
) -> str:
    """Write what changed between two tournaments or two batches, and return a summary.

    With `plots`, a page and pictures are written too.
    """
    # A diff that is written beside one of the two runs must not clear that run away.
    is_beside_a_run = out.resolve() in (folder_of(run).resolve() for run in (before, after))
    folder = OutputFolder(out, "" if is_beside_a_run else "diff")
    command = command_line("diff", before, after, out=out, colour_blind=colour_blind)
    sources = {"before": relative_path(before, out), "after": relative_path(after, out)}
    if _kind_of(before) == _kind_of(after) == "batch":
        return diff_batches(before, after, folder, command, sources, plots)
    return diff_tournaments(before, after, folder, colour_blind, command, sources, plots)


def redraw_run(
    saved: Path, out: Path | None, colour_blind: bool, anchor: str | None = None
) -> tuple[Verdict | None, str]:
    """Draw a saved run's page and pictures again, in its own folder or in `out`.

    `anchor`, as NAME or NAME=RATING, fixes that player's Elo rating and rates the others from it,
    in the verdict's file too. Return the run's verdict, which only a tournament has, and the text
    for the terminal.
    """
    # With no run, the tournament's reader says what is missing.
    kind, file = find_run(saved) or ("tournament", saved)
    folder = folder_of(saved)
    if anchor is not None and kind not in ("tournament", "gauntlet"):
        raise InputError(
            f"--anchor: {saved} has no ratings to anchor: give a tournament or a gauntlet"
        )
    match kind:
        case "tournament":
            return redraw_tournament(file, out, colour_blind, anchor)
        case "gauntlet":
            return None, redraw_gauntlet(file, out, anchor)
        case "diff":
            return None, _redraw_diff(file, out or folder, colour_blind)
        case "batch":
            files = redraw_batch(load_metrics(file), folder)
        case "matchups":
            files = page_and_picture(load_matchups(file), colour_blind)
        case "people":
            files = {"report.html": people_html(load_survey(file))}
        case "personality":
            files = {"report.html": load_personality(file).html()}
        case "tune":
            files = {"report.html": tuned_html(load_tuned(file))}
        case "blend sweep":
            files = redraw_blend_sweep(file)
        case "sweep":
            files = redraw_metric_sweep(file)
        case _:
            record = load_run(folder)
            if not (record and record.training):  # It is a tournament that has lost its results.
                return redraw_tournament(folder, out, colour_blind)
            files = {"report.html": training_html(record)}
    return None, f"Report: {write_redrawn(folder, file.name, out, files) / 'report.html'}"


def _redraw_diff(file: Path, out: Path, colour_blind: bool) -> str:
    """Compare again the two runs that a saved `diff.json` names, and return the summary."""
    sources = read_stored(file, _DiffSources, "diff that names its runs", "run `diff` again")
    before, after = (
        Path(relative_path(file.parent / run, Path())) for run in (sources.before, sources.after)
    )
    return diff_runs(before, after, out, colour_blind)
