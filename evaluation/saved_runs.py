"""The commands that take a saved run of either kind: a tournament, or a batch from `simulate`."""

from pathlib import Path

from ..envs.core import InputError
from ..envs.io import OutputFolder, folder_of, read_json
from .balance.batch_diff import diff_batches
from .balance.batch_replay import replay_batch
from .balance.metrics import METRICS
from .comparing.diff import diff_tournaments
from .reports.replay import replay_tournament
from .verdicts import RESULTS


def _is_batch(path: Path) -> bool:
    if path.is_dir():
        return not (path / RESULTS).exists() and (path / METRICS).exists()
    return "cells" not in read_json(path, "results file", 2**31)


def replay_run(
    path: Path, board: str | None, first: str | None, second: str | None, which: str
) -> str:
    if not _is_batch(path):
        return replay_tournament(path, board, first, second, which)
    if not which.isdecimal():
        raise InputError("--number: give the number of one of the batch's games, from 0")
    return replay_batch(path, int(which))


def diff_runs(before: Path, after: Path, out: Path, colour_blind: bool = False) -> str:
    """Write the pictures of what changed, and return a summary."""
    # Written beside one of the two runs, it must not clear that run away.
    beside = out.resolve() in (folder_of(run).resolve() for run in (before, after))
    folder = OutputFolder(out, "" if beside else "diff")
    if _is_batch(before) and _is_batch(after):
        return diff_batches(before, after, folder)
    return diff_tournaments(before, after, folder, colour_blind)
