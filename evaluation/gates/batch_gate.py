"""Holds a batch's metrics to a committed baseline."""

import json
import math
from pathlib import Path
from typing import Any, Literal

from ...envs.core import InputError
from ...envs.io import Strict, read_json, stored, write_file
from ..balance.batch_diff import what_changed
from ..balance.metrics import Metric, Metrics, load_metrics
from ..presentation.wording import change_row, label, listed, markdown
from ..stats import Change, Rate, changes
from .baseline import make_room_for_baseline

FORMAT = 1
_DEAL = ("game", "board", "games", "seed", "opening plies")


class _Baseline(Strict):
    format: int = FORMAT
    kind: Literal["batch"] = "batch"
    settings: dict[str, Any]
    metrics: dict[str, Metric]
    cards_played: list[str]
    rows_used: list[str]


def gate_batch(
    metrics: Path, baseline: Path, init: bool, tolerance: float = 0, force: bool = False
) -> tuple[bool, str]:
    """Whether the batch holds, and a summary in Markdown. `init` writes the baseline instead.

    A rate may move by `tolerance` points, and any other metric by `tolerance` percent.
    """
    if not 0 <= tolerance < math.inf:
        raise InputError(f"--tolerance must be 0 or more, not {tolerance}")
    batch = load_metrics(metrics)
    if init:
        make_room_for_baseline(baseline, "rows_used", force)
        write_file(baseline, json.dumps(_baseline_of(batch).model_dump(), indent=1) + "\n")
        return True, f"Wrote {baseline}: {len(batch.metrics)} metrics of {batch.extent}. Commit it."
    if not baseline.exists():
        return False, f"There is no baseline at {markdown(baseline)}. Write one with `--init`."
    held = _read(baseline)
    for key in _DEAL:
        if held.settings.get(key) != batch.settings.get(key):
            raise InputError(
                f"{baseline}: was made with {key} {held.settings.get(key)}, and this batch with "
                f"{batch.settings.get(key)}: simulate with the same, or start again with --init"
            )
    moved = changes(held.metrics, batch.metrics)
    beyond = [name for name, change in moved.items() if not _within(change, tolerance)]
    lost = {
        "Metrics that are gone": [name for name in held.metrics if name not in moved],
        "Cards no longer played": [name for name in batch.unplayed if name in held.cards_played],
        "Rows that no longer decide": [name for name in batch.idle_rows if name in held.rows_used],
    }
    faults = [f"{title}: {listed(names)}." for title, names in lost.items() if names]
    holds = not beyond and not faults
    lines = [f"## Balance gate: {'held' if holds else 'FAILED'}", ""]
    lines += [markdown(f"{batch.title}. {batch.extent}. Tolerance {tolerance:g}."), ""]
    if notes := what_changed(held.settings, batch.settings) + faults:
        lines += [*(f"- {markdown(note)}" for note in notes), ""]
    if any(change.amount for change in moved.values()):
        lines += ["| metric | baseline | now | change | gate | against chance |"]
        lines += ["|---|--:|--:|--:|---|---|"]
        lines += [_row(name, change, name in beyond) for name, change in moved.items()]
    else:
        lines.append(f"All {len(moved)} metrics equal the baseline.")
    if not holds:
        lines += ["", "If the change is meant, run the gate with `--init` and commit the baseline."]
    return holds, "\n".join(lines)


def _baseline_of(batch: Metrics) -> _Baseline:
    return _Baseline(
        settings=batch.settings,
        metrics=batch.metrics,
        cards_played=[name for name, card in batch.cards.items() if card.played],
        rows_used=[name for name, row in batch.rows.items() if row.decided],
    )


def _read(path: Path) -> _Baseline:
    data = read_json(path, "baseline", FORMAT)
    if data.get("kind") != "batch":
        raise InputError(f"{path}: is not a baseline of batch metrics; give another --baseline")
    return stored(_Baseline, data, path, "batch's baseline", "restore it, or use --init")


def _within(change: Change, tolerance: float) -> bool:
    scale = 1 if isinstance(change.before, Rate) else abs(change.before.value)
    return abs(change.amount) <= round(tolerance / 100 * scale, 9)


def _row(name: str, change: Change, beyond: bool) -> str:
    cells = markdown(label(name)), *change_row(change)
    return f"| {' | '.join(cells)} | {'**beyond**' if beyond else 'held'} | {change.verdict} |"
