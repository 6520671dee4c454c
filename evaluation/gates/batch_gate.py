"""The balance gate, `gate --metrics`, which holds a batch's metrics to a baseline or to ranges.

A *batch* is the many games of one `simulate` run, and a *baseline* is a file of its metrics from
earlier. A *row* is one feature, with its weight, in the table by which a player scores moves.
"""

import json
import math
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from ...envs.core import InputError, counted
from ...envs.io import StrictModel, read_json, validate_stored, write_file
from ..balance.edits import describe_setting_changes
from ..balance.metrics import Metric, Metrics, load_metrics
from ..balance.setup import saved_editables
from ..presentation.wording import change_row, escape_markdown, listed, metric_label
from ..stats import Change, Rate, changes
from .baseline import make_room_for_baseline
from .range_gate import judge_ranges, parse_ranges

FORMAT = 1
_DEAL_SETTINGS = ("game", "board", "games", "seed", "opening plies")
"""Two batches can be compared figure for figure only if they agree in these settings."""


class _BatchBaseline(StrictModel):
    """The content of a batch's baseline file."""

    format: int = FORMAT
    kind: Literal["batch"] = "batch"
    settings: dict[str, Any]
    metrics: dict[str, Metric]
    cards_played: list[str]
    rows_used: list[str]
    """These rows of the table decided at least one move."""
    editables: dict[str, str] = Field(default_factory=dict)
    """These are the game's numbers and cards in words, so that the gate can name an edit."""
    ranges: list[str] = Field(default_factory=list)
    """If there are any ranges, the gate holds those, and the rest only shows what has changed."""


def gate_batch(
    metrics: Path,
    baseline: Path,
    init: bool,
    tolerance: float = 0,
    force: bool = False,
    ranges: Sequence[str] = (),
) -> tuple[bool, str]:
    """Return whether the batch saved at `metrics` passes, and a summary in Markdown.

    A rate may move from the `baseline` by `tolerance` percentage points, and any other metric by
    `tolerance` percent. With `ranges` such as "turns=9:11", here or in the baseline, the metrics
    are held to those instead. `init` writes the baseline instead of checking it, and `force` lets
    it move another kind of file out of the way.
    """
    if not 0 <= tolerance < math.inf:
        raise InputError(f"--tolerance must be 0 or more, not {tolerance}")
    batch, editables = load_metrics(metrics), saved_editables(metrics)
    recorded = None
    # The default baseline may well be a ladder's, and ranges can do without one.
    with suppress(InputError) if ranges or init else nullcontext():
        recorded = _load_baseline(baseline) if baseline.exists() else None
    ranges = ranges or (recorded.ranges if recorded else ())
    if ranges and tolerance:
        raise InputError("a gate with ranges has no use for --tolerance: leave it out")
    if init:
        return True, _record_baseline(batch, editables, ranges, baseline, force)

    edits = []
    if recorded:
        edits = describe_setting_changes(
            recorded.settings, batch.settings, recorded.editables, editables
        )
    if ranges:
        holds, table = judge_ranges(batch, ranges)
        return holds, "\n".join([*_heading(batch, holds, "", edits), *table])
    if not recorded:
        return (
            False,
            f"There is no baseline at {escape_markdown(baseline)}. Write one with `--init`.",
        )
    _check_same_deal(recorded, batch, baseline)
    return _judge_against_baseline(recorded, batch, tolerance, edits)


def _load_baseline(path: Path) -> _BatchBaseline:
    """Read a batch's baseline, or raise `InputError` if the file is damaged or of another kind."""
    data = read_json(path, "baseline", FORMAT)
    if data.get("kind") != "batch":
        raise InputError(f"{path}: is not a baseline of batch metrics; give another --baseline")
    return validate_stored(
        _BatchBaseline, data, path, "batch's baseline", "restore it, or use --init"
    )


def _record_baseline(
    batch: Metrics, editables: dict[str, str], ranges: Sequence[str], path: Path, force: bool
) -> str:
    """Write `batch` and any `ranges` as the baseline at `path`, and return a line that says so.

    `editables` are the game's numbers and cards in words. With `force`, another kind of file at
    `path` is moved aside rather than refused.
    """
    parse_ranges(batch, ranges)  # Refuse a bad range now, and not when the gate next runs.
    make_room_for_baseline(path, "rows_used", force)
    baseline = _BatchBaseline(
        editables=editables,
        ranges=list(ranges),
        settings=batch.settings,
        metrics=batch.metrics,
        cards_played=[name for name, card in batch.cards.items() if card.played],
        rows_used=[name for name, row in batch.rows.items() if row.decided],
    )
    write_file(path, json.dumps(baseline.model_dump(), indent=1) + "\n")
    content = counted(len(ranges), "range") + " and " if ranges else ""
    content += f"{len(batch.metrics)} metrics of {batch.games_and_seed}"
    return f"Wrote {path}: {content}. Commit it."


def _check_same_deal(recorded: _BatchBaseline, batch: Metrics, path: Path) -> None:
    """Raise `InputError` unless `batch` has the `_DEAL_SETTINGS` of the baseline `recorded`.

    `path` is that baseline's file, for the message.
    """
    for key in _DEAL_SETTINGS:
        if recorded.settings.get(key) != batch.settings.get(key):
            raise InputError(
                f"{path}: was made with {key} {recorded.settings.get(key)}, and this batch with "
                f"{batch.settings.get(key)}: simulate with the same, or start again with --init"
            )


def _judge_against_baseline(
    recorded: _BatchBaseline, batch: Metrics, tolerance: float, edits: Sequence[str]
) -> tuple[bool, str]:
    """Return whether the batch holds to the `recorded` baseline, and a summary in Markdown.

    It holds if every metric is within `tolerance`, and no metric, card or row has fallen out of
    use. `edits` are sentences on what the designer changed, for the summary.
    """
    moves = changes(recorded.metrics, batch.metrics)
    beyond = [name for name, change in moves.items() if not _is_within(change, tolerance)]
    lost = {
        "Metrics that are gone": [name for name in recorded.metrics if name not in moves],
        "Cards no longer played": [
            name for name in batch.unplayed if name in recorded.cards_played
        ],
        "Rows that no longer decide": [row for row in batch.idle_rows if row in recorded.rows_used],
    }
    losses = [f"{title}: {listed(names)}." for title, names in lost.items() if names]
    holds = not beyond and not losses
    lines = _heading(batch, holds, f" Tolerance {tolerance:g}.", [*edits, *losses])
    if any(change.amount for change in moves.values()):
        lines += ["| metric | baseline | now | change | gate | against chance |"]
        lines += ["|---|--:|--:|--:|---|---|"]
        lines += [_table_row(name, change, name in beyond) for name, change in moves.items()]
    else:
        lines.append(f"All {len(moves)} metrics equal the baseline.")
    if not holds:
        lines += ["", "If the change is meant, run the gate with `--init` and commit the baseline."]
    return holds, "\n".join(lines)


def _is_within(change: Change, tolerance: float) -> bool:
    """Return whether a rate moved by at most `tolerance` points, or a mean by that many percent."""
    scale = 1 if isinstance(change.before, Rate) else abs(change.before.value)
    return abs(change.amount) <= round(tolerance / 100 * scale, 9)


def _heading(batch: Metrics, holds: bool, remark: str, notes: Sequence[str]) -> list[str]:
    """Return a summary's first lines: the outcome, the batch with any `remark`, and the `notes`."""
    lines = [f"## Balance gate: {'held' if holds else 'FAILED'}", ""]
    lines += [escape_markdown(f"{batch.title}. {batch.games_and_seed}.{remark}"), ""]
    return [*lines, *(f"- {escape_markdown(note)}" for note in notes), ""] if notes else lines


def _table_row(name: str, change: Change, is_beyond: bool) -> str:
    """Return one metric's row of the Markdown table. `is_beyond` marks it as past tolerance."""
    cells = escape_markdown(metric_label(name)), *change_row(change)
    return f"| {' | '.join(cells)} | {'**beyond**' if is_beyond else 'held'} | {change.verdict} |"
