"""`diff` of two batches, which shows what an edit to the cards or the table did to the game."""

import json
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from ...envs.core import InputError
from ...envs.io import OutputFolder
from ..presentation.drawing import INK, LINES, MUTED, RULE, plain_style, png
from ..presentation.pages import page
from ..presentation.wording import (
    change_row,
    columns,
    listed,
    margin_text,
    metric_label,
    metric_text,
    shortened,
)
from ..stats import CLEAR, Change, Estimate, Z, changes
from .edits import describe_setting_changes
from .metrics import Metrics, load_metrics
from .setup import saved_editables

FORMAT = 1
_MAX_PRINTED_CARDS = 20
_MAX_BARS = 60
_LONGEST_BAR = 20
"""The picture cuts a bar off at this many standard errors."""


def diff_batches(
    before: Path,
    after: Path,
    out: OutputFolder,
    command: str = "",
    sources: Mapping[str, str] | None = None,
    plots: bool = True,
) -> str:
    """Compare two saved batches, write diff.json to `out`, and return a summary.

    With `plots`, also write diff.png and diff.html, which shows the `command` that made it.
    `sources` gives the paths of the two runs, for diff.json to record.
    """
    old, new = load_metrics(before), load_metrics(after)
    if old.settings.get("game") != new.settings.get("game"):
        raise InputError(
            f"{before} is a batch of {old.settings.get('game')} and {after} of "
            f"{new.settings.get('game')}: compare two batches of one game"
        )
    if old.seating != new.seating:
        raise InputError(
            f"{before} is a batch for {old.seating} and {after} for {new.seating}, so their win "
            "rates mean different things: compare the boards with `simulate --boards`"
        )

    # Find what was edited, and what that moved.
    notes = describe_setting_changes(
        old.settings, new.settings, saved_editables(before), saved_editables(after)
    )
    notes += _describe_weight_changes(old, new) + _describe_gains_and_losses(old, new)
    if old.trace == new.trace:
        notes.append("Every game went the same way, move for move.")
    metric_changes = changes(old.metrics, new.metrics)
    play_changes = changes(_plays_per_game(old), _plays_per_game(new))
    moved_cards = {
        name: play_changes[name]
        for name in sorted(play_changes, key=lambda name: -abs(play_changes[name].errors))
        if play_changes[name].verdict == "moved"
    }

    # Write the files.
    files: dict[str, str | bytes] = {}
    if plots:
        with plain_style(metric_changes):
            files["diff.png"] = picture = png(_changes_figure(metric_changes))
        files["diff.html"] = page(
            "diff.html",
            sentence=_headline(metric_changes),
            command=command,
            picture=picture,
            clear=CLEAR,
            old=old,
            new=new,
            notes=notes,
            moved=metric_changes,
            cards=moved_cards,
        )
    data = {
        "format": FORMAT,
        **(sources or {}),
        "notes": notes,
        "metrics": {name: _change_data(change) for name, change in metric_changes.items()},
        "plays_per_game": {name: _change_data(change) for name, change in play_changes.items()},
    }
    files["diff.json"] = json.dumps(data, indent=1) + "\n"
    with out.locked():
        out.write(files, kind="diff")

    # Summarise for the terminal.
    lines = [
        f"Before: {old.title}. {old.games_and_seed}",
        f"After:  {new.title}. {new.games_and_seed}",
        *notes,
        "",
        _changes_table(
            "metric", {metric_label(name): change for name, change in metric_changes.items()}
        ),
    ]
    if moved_cards:
        printed = dict(list(moved_cards.items())[:_MAX_PRINTED_CARDS])
        lines += ["", _changes_table("plays per game", printed)]
    where = f"Report: {out.path / 'diff.html'}" if plots else f"Wrote {out.path / 'diff.json'}"
    return "\n".join([*lines, "", where])


def _plays_per_game(batch: Metrics) -> dict[str, Estimate]:
    """Return how often each card was played per game."""
    return {name: card.per_game for name, card in batch.cards.items()}


def _headline(metric_changes: Mapping[str, Change]) -> str:
    """Return the page's first sentence, which names the metrics that moved beyond chance."""
    moved = [
        metric_label(name) for name, change in metric_changes.items() if change.verdict == "moved"
    ]
    return f"Moved: {listed(moved, 4)}." if moved else "No metric moved beyond chance."


def _describe_weight_changes(old: Metrics, new: Metrics) -> list[str]:
    """Return a sentence for each weight that differs between the two batches' tables."""
    notes = []
    for name in (name for name in old.rows if name in new.rows):
        pairs = list(zip(old.rows[name].weights, new.rows[name].weights, strict=False))
        seats = [f"{new.seating.seat_name(seat)} player" for seat in range(len(pairs))]
        if len(set(pairs)) == 1:
            seats = ["both seats" if len(pairs) == 2 else "every seat"]
        for seat, (before, after) in zip(seats, pairs, strict=False):
            if before != after and before is not None and after is not None:
                notes.append(f"Weight of {name}, {seat}: from {before:g} to {after:g}.")
    return notes


def _describe_gains_and_losses(old: Metrics, new: Metrics) -> list[str]:
    """Return sentences that list the cards and metrics that only one batch has or plays."""
    groups = {
        "Cards added": [name for name in new.cards if name not in old.cards],
        "Cards removed": [name for name in old.cards if name not in new.cards],
        "No longer played": [
            name for name in new.unplayed if name in old.cards and old.cards[name].played
        ],
        "Metrics only before": [name for name in old.metrics if name not in new.metrics],
        "Metrics only after": [name for name in new.metrics if name not in old.metrics],
    }
    return [f"{title}: {listed(names)}." for title, names in groups.items() if names]


def _change_data(change: Change) -> dict[str, Any]:
    """Return one change as JSON data for diff.json."""
    return {
        "before": change.before.value,
        "after": change.after.value,
        "change": change.amount,
        "margin": round(change.margin, 6) if math.isfinite(change.margin) else None,
        "verdict": change.verdict,
    }


def _changes_table(heading: str, named_changes: Mapping[str, Change]) -> str:
    """Return a text table with a row for each change. `heading` heads the column of names."""
    rows = [
        (name, *change_row(change), margin_text(change), change.verdict)
        for name, change in named_changes.items()
    ]
    return columns([(heading, "before", "after", "change", "95%", ""), *rows], "<>>>><")


def _changes_figure(metric_changes: Mapping[str, Change]) -> Figure:
    """Draw a bar for each metric, whose length is its change in standard errors."""
    shown = dict(list(metric_changes.items())[:_MAX_BARS])
    figure = Figure((9, 1.3 + 0.28 * len(shown)), layout="constrained")
    axes = figure.subplots()
    sizes = [max(-_LONGEST_BAR, min(_LONGEST_BAR, change.errors)) for change in shown.values()]
    colours = [LINES[0] if change.verdict == "moved" else MUTED for change in shown.values()]
    axes.axvspan(-Z, Z, color=RULE, alpha=0.5, lw=0)
    axes.barh(range(len(shown)), sizes, 0.6, color=colours)
    axes.axvline(0, color=INK, lw=0.8)
    reach = 1.1 * max([CLEAR + 1, *map(abs, sizes)])
    axes.set(xlim=(-reach, reach), ylim=(len(shown) - 0.4, -0.6))
    axes.set_xlabel("change in standard errors; the grey band is what chance gives 19 times in 20")
    axes.set_yticks(range(len(shown)), [shortened(metric_label(name)) for name in shown])
    values = [
        f"{metric_text(change.before)} → {metric_text(change.after)}" for change in shown.values()
    ]
    axes.secondary_yaxis("right").set_yticks(range(len(shown)), values)
    figure.suptitle("What moved, from before to after", fontweight="bold")
    return figure
