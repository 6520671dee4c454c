"""Holds a batch's metrics to a committed baseline."""

import json
import math
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from ...envs.core import InputError, counted
from ...envs.io import Strict, read_json, stored, write_file
from ..balance.batch_diff import what_changed
from ..balance.metrics import Metric, Metrics, load_metrics
from ..balance.setup import editables_beside
from ..presentation.wording import change_row, label, listed, markdown
from ..stats import Change, Rate, changes
from .baseline import make_room_for_baseline
from .range_gate import judge_ranges, read_ranges

FORMAT = 1
_DEAL = ("game", "board", "games", "seed", "opening plies")


class _Baseline(Strict):
    format: int = FORMAT
    kind: Literal["batch"] = "batch"
    settings: dict[str, Any]
    metrics: dict[str, Metric]
    cards_played: list[str]
    rows_used: list[str]
    editables: dict[str, str] = Field(default_factory=dict)
    ranges: list[str] = Field(default_factory=list)
    """If there are any, they are what is held, and the rest only shows what has changed."""


def gate_batch(
    metrics: Path, baseline: Path, init: bool, tolerance: float = 0, force: bool = False,
    ranges: Sequence[str] = (),
) -> tuple[bool, str]:  # fmt: skip
    """Whether the batch holds, and a summary in Markdown. `init` writes the baseline instead.

    A rate may move by `tolerance` points, and any other metric by `tolerance` percent. With
    `ranges`, here or in the baseline, the metrics are held to those instead.
    """
    if not 0 <= tolerance < math.inf:
        raise InputError(f"--tolerance must be 0 or more, not {tolerance}")
    batch, editables = load_metrics(metrics), editables_beside(metrics)
    held = None
    # The default baseline may well be a ladder's, and ranges can do without one.
    with suppress(InputError) if ranges or init else nullcontext():
        held = _read(baseline) if baseline.exists() else None
    ranges = ranges or (held.ranges if held else ())
    if ranges and tolerance:
        raise InputError("a gate with ranges has no use for --tolerance: leave it out")
    if init:
        read_ranges(batch, ranges)
        make_room_for_baseline(baseline, "rows_used", force)
        data = _baseline_of(batch, editables, ranges).model_dump()
        write_file(baseline, json.dumps(data, indent=1) + "\n")
        what = counted(len(ranges), "range") + " and " if ranges else ""
        what += f"{len(batch.metrics)} metrics of {batch.extent}"
        return True, f"Wrote {baseline}: {what}. Commit it."
    changed = what_changed(held.settings, batch.settings, held.editables, editables) if held else []
    if ranges:
        holds, table = judge_ranges(batch, ranges)
        return holds, "\n".join([*_heading(batch, holds, "", changed), *table])
    if not held:
        return False, f"There is no baseline at {markdown(baseline)}. Write one with `--init`."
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
    lines = _heading(batch, holds, f" Tolerance {tolerance:g}.", changed + faults)
    if any(change.amount for change in moved.values()):
        lines += ["| metric | baseline | now | change | gate | against chance |"]
        lines += ["|---|--:|--:|--:|---|---|"]
        lines += [_row(name, change, name in beyond) for name, change in moved.items()]
    else:
        lines.append(f"All {len(moved)} metrics equal the baseline.")
    if not holds:
        lines += ["", "If the change is meant, run the gate with `--init` and commit the baseline."]
    return holds, "\n".join(lines)


def _heading(batch: Metrics, holds: bool, more: str, notes: Sequence[str]) -> list[str]:
    lines = [f"## Balance gate: {'held' if holds else 'FAILED'}", ""]
    lines += [markdown(f"{batch.title}. {batch.extent}.{more}"), ""]
    return [*lines, *(f"- {markdown(note)}" for note in notes), ""] if notes else lines


def _baseline_of(batch: Metrics, editables: dict[str, str], ranges: Sequence[str]) -> _Baseline:
    return _Baseline(
        editables=editables,
        ranges=list(ranges),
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
