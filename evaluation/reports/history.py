"""The `history` command's text: the runs under a folder, side by side."""

import datetime
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ...envs.core import InputError
from ...envs.io import find_run
from ..ladders import RUN_FILE, RunRecord, load_run
from ..presentation.wording import columns, figure_table, listed, percent
from ..verdicts import judge, load_results, tone

_STATES = {"holds": "graduated", "fails": "not graduated", "undecided": "not proved"}
_MOST_COLUMNS = 8
"""The weights of only this many of the latest runs are shown."""
_MOST_TIERS_NAMED = 5


class _Row(NamedTuple):
    """One run's line of the history. Rows sort by their dates."""

    date: datetime.datetime
    written: datetime.datetime
    """When the run's record was written, which orders runs that have the same date."""
    folder: str
    texts: list[str]
    """The columns that follow the folder."""


def history_text(root: Path) -> str:
    """Return two tables as text: the runs under `root`, oldest first, and the weights they trained.

    A run that can't be read is named, and does not hide the others. Raise `InputError` if there are
    no runs.
    """
    rows: list[_Row] = []
    weights: dict[str, dict[str, float]] = {}
    faults = []
    for file in root.rglob(RUN_FILE):
        try:
            run = load_run(file.parent)
            assert run
            rows.append(_run_row(run, file))
            old_and_new = run.training.weights if run.training else {}
            weights[str(file.parent)] = {name: new for name, (_, new) in old_and_new.items()}
        except InputError as error:
            faults.append(f"Left out: {error}")
    if not rows and not faults:
        raise InputError(f"{root}: holds no runs: give an --out folder, or a folder of them")
    rows.sort()
    header = ["date", "folder", "label", "commit", "seed", "steps", "against the old", "ladder"]
    shown = [[f"{row.date.astimezone():%Y-%m-%d %H:%M}", row.folder, *row.texts] for row in rows]
    blocks = [columns([header, *shown], "<<<<>><<")]
    if trained := [row.folder for row in rows if weights[row.folder]][-_MOST_COLUMNS:]:
        names = dict.fromkeys(name for folder in trained for name in weights[folder])
        table = [
            [name, *(f"{weights[f][name]:.3g}" if name in weights[f] else "" for f in trained)]
            for name in names
        ]
        blocks.append(figure_table([["weights", *trained], *table]))
    return "\n\n".join([*blocks, *faults])


def _run_row(run: RunRecord, file: Path) -> _Row:
    """Return the history's line for the run whose record was read from `file`."""
    origin = run.training.origin if run.training else {}
    written = datetime.datetime.fromtimestamp(file.stat().st_mtime).astimezone()
    date, against_old, state = written, "", ""
    with suppress(KeyError, ValueError):
        date = datetime.datetime.fromisoformat(origin["date"]).astimezone()
    if run.training and (retrain := run.training.retrain):
        shares = [board.share.value for board in retrain.boards if board.decides]
        against_old = f"{retrain.outcome} ({', '.join(map(percent, shares))})"
    if (saved := find_run(file.parent)) and saved.kind == "tournament":
        verdict = judge(load_results(saved.main_file))
        state = f"{_STATES[verdict.status]} ({tone(verdict)}): "
        state += listed(verdict.results.tiers, _MOST_TIERS_NAMED)
    facts = (" ".join(origin.get(key, "").split()) for key in ("label", "commit", "seed", "steps"))
    return _Row(date, written, str(file.parent), [*facts, against_old, state])
