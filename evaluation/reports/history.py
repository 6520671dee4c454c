"""`history`: the runs under a folder, side by side."""

import datetime
from contextlib import suppress
from pathlib import Path

from ...envs.core import InputError
from ..ladders import RUN_FILE, RunRecord, load_run
from ..presentation.wording import columns, figure_table, listed, percent
from ..verdicts import RESULTS, judge, load_results, tone

_STATES = {"holds": "graduated", "fails": "not graduated", "undecided": "not proved"}
_MOST_COLUMNS = 8


def history_text(root: Path) -> str:
    """Oldest first. A run that can't be read is named, and does not hide the others."""
    rows, weights, faults = [], {}, []
    for file in root.rglob(RUN_FILE):
        try:
            run = load_run(file.parent)
            assert run
            rows.append(_row(run, file))
            weights[str(file.parent)] = run.training.weights if run.training else {}
        except InputError as error:
            faults.append(f"Left out: {error}")
    if not rows and not faults:
        raise InputError(f"{root}: holds no runs: give an --out folder, or a folder of them")
    rows.sort()
    header = ["date", "folder", "label", "commit", "seed", "steps", "against the old", "ladder"]
    shown = [[f"{row[0].astimezone():%Y-%m-%d %H:%M}", *row[2:]] for row in rows]
    blocks = [columns([header, *shown], "<<<<>><<")]
    if trained := [row[2] for row in rows if weights[row[2]]][-_MOST_COLUMNS:]:
        names = dict.fromkeys(name for folder in trained for name in weights[folder])
        table = [
            [name, *(f"{weights[f][name][1]:.3g}" if name in weights[f] else "" for f in trained)]
            for name in names
        ]
        blocks.append(figure_table([["weights", *trained], *table]))
    return "\n\n".join([*blocks, *faults])


def _row(run: RunRecord, file: Path) -> list:
    origin = run.training.origin if run.training else {}
    written = datetime.datetime.fromtimestamp(file.stat().st_mtime).astimezone()
    date, against, state = written, "", ""
    with suppress(KeyError, ValueError):
        date = datetime.datetime.fromisoformat(origin["date"]).astimezone()
    if run.training and (found := run.training.retrain):
        shares = [board.share.value for board in found.boards if board.decides]
        against = f"{found.outcome} ({', '.join(map(percent, shares))})"
    if (file.parent / RESULTS).is_file():
        verdict = judge(load_results(file.parent))
        state = f"{_STATES[verdict.status]} ({tone(verdict)}): "
        state += listed(verdict.results.tiers, 5)
    facts = (" ".join(origin.get(key, "").split()) for key in ("label", "commit", "seed", "steps"))
    return [date, written, str(file.parent), *facts, against, state]
