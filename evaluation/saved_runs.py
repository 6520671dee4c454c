"""The commands that take a saved run, of whatever kind."""

from dataclasses import dataclass
from pathlib import Path

from ..envs.core import InputError, relative
from ..envs.io import OutputFolder, folder_of, read_json, read_stored, write_again
from .balance.batch_diff import diff_batches
from .balance.batch_replay import replay_batch
from .balance.batch_report import batch_files
from .balance.metrics import METRICS, load_metrics
from .balance.setup import SETUP, Setup, restore_setup
from .comparing.diff import diff_tournaments
from .comparing.gauntlet_report import redraw_gauntlet
from .ladders import RUN_FILE, command_line, load_run
from .people.report import people_html
from .people.survey_file import PEOPLE, load_survey
from .reports.replay import matchup, redraw, replay_tournament, saved_player
from .reports.report import training_html
from .sweeps.redraw import redraw_sweep
from .tuning.tuned_file import TUNED, load_tuned, tuned_html
from .verdicts import GAUNTLET, RESULTS, Verdict, is_gauntlet

SWEEP = "sweep.json"


def _is_batch(path: Path) -> bool:
    if path.is_dir():
        return not (path / RESULTS).exists() and (path / METRICS).exists()
    return "cells" not in read_json(path, "results file", 2**31)


def replay_run(
    path: Path,
    board: str | None,
    first: str | None,
    second: str | None,
    which: str,
    full: bool = False,
) -> str:
    if not _is_batch(path):
        return replay_tournament(path, board, first, second, which, full)
    if not which.isdecimal():
        raise InputError("--number: give the number of one of the batch's games, from 0")
    return replay_batch(path, int(which), full)


def saved_setup(
    path: Path, board: str | None, first: str | None, second: str | None, number: int
) -> Setup:
    """What played game `number` of a batch, or of one matchup of a tournament."""
    if not any((folder_of(path) / name).exists() for name in (RESULTS, GAUNTLET, METRICS, SETUP)):
        raise InputError(f"{path}: holds no games: give the folder of a tournament or a simulation")
    if _is_batch(path) or not (is_gauntlet(path) or (folder_of(path) / RESULTS).exists()):
        if board or first or second:
            raise InputError(f"{path}: is no tournament: leave out --board, --first and --second")
        return restore_setup(path)
    results, game, names, deal = matchup(path, board, first, second)
    if number >= deal.games:
        raise InputError(f"--number {number}: give 0 to {deal.games - 1}")
    one, other = (saved_player(results, name, game, folder_of(path)) for name in names)
    return Setup(game, names, (one, other), deal)


def diff_runs(
    before: Path, after: Path, out: Path, colour_blind: bool = False, plots: bool = True
) -> str:
    """Write what changed, with `plots` also as a page and pictures, and return a summary."""
    # Written beside one of the two runs, it must not clear that run away.
    beside = out.resolve() in (folder_of(run).resolve() for run in (before, after))
    folder = OutputFolder(out, "" if beside else "diff")
    command = command_line("diff", before, after, out=out, colour_blind=colour_blind)
    sources = {"before": relative(before, out), "after": relative(after, out)}
    if _is_batch(before) and _is_batch(after):
        return diff_batches(before, after, folder, command, sources, plots)
    return diff_tournaments(before, after, folder, colour_blind, command, sources, plots)


@dataclass
class _Sources:
    before: str
    after: str


def redraw_run(
    saved: Path, out: Path | None, colour_blind: bool, anchor: str | None = None
) -> tuple[Verdict | None, str]:
    """Any folder's page and pictures again. Only a tournament's has a verdict."""
    folder = folder_of(saved)
    known = RESULTS, GAUNTLET, METRICS, SWEEP, PEOPLE, TUNED, "diff.json", RUN_FILE
    name = (
        next((n for n in known if (saved / n).is_file()), RESULTS) if saved.is_dir() else saved.name
    )
    if name == GAUNTLET or (name == RUN_FILE and is_gauntlet(folder)):
        return None, redraw_gauntlet(folder, out, anchor)
    is_training = name == RUN_FILE and not (folder / RESULTS).exists()
    if anchor is not None and (is_training or name in (METRICS, SWEEP, "diff.json")):
        raise InputError(f"--anchor: {saved} has no ratings: give a tournament or a gauntlet")
    if name == "diff.json":
        sources = read_stored(
            folder / name, _Sources, "diff that names its runs", "run `diff` again"
        )
        before, after = (Path(relative(folder / run, Path())) for run in vars(sources).values())
        return None, diff_runs(before, after, out or folder, colour_blind)
    if name == METRICS:
        files = batch_files(load_metrics(saved), folder)
    elif name == PEOPLE:
        files = {"report.html": people_html(load_survey(folder / name))}
    elif name == TUNED:
        files = {"report.html": tuned_html(load_tuned(folder / name))}
    elif name == SWEEP:
        files = redraw_sweep(folder)
    elif is_training and (run := load_run(folder)) and run.training:
        files = {"report.html": training_html(run)}
    else:
        return redraw(folder if name == RUN_FILE else saved, out, colour_blind, anchor)
    return None, f"Report: {write_again(folder, name, out, files) / 'report.html'}"
