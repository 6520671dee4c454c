"""What `simulate` writes and prints."""

import shlex
from pathlib import Path

from ...envs.io import OutputFolder
from ..presentation.pages import page
from ..presentation.wording import columns, interval_text, label, listed, metric_text
from ..running import Arena
from .batch import Batch
from .metrics import METRICS, Metrics, summarise
from .setup import Setup, setup_files


def write_batch(setup: Setup, batch: Metrics, out: OutputFolder, plots: bool = True) -> None:
    files = setup_files(setup, out.path, plots)
    if plots:
        from .batch_plots import batch_pictures

        pictures, notes = batch_pictures(batch), setup.game.feature_notes
        files |= pictures
        files["report.html"] = page("batch.html", batch=batch, pictures=pictures, notes=notes)
    out.write({**files, METRICS: batch.json_text()})


def batch_text(batch: Metrics, out: Path) -> str:
    figures = [(label(name), metric_text(f), interval_text(f)) for name, f in batch.metrics.items()]
    lines = [f"{batch.title}. {batch.extent}", ""]
    lines += [columns([("metric", "value", "95% interval"), *figures], "<>>"), ""]
    if batch.cards:
        played = f"Cards played: {len(batch.cards) - len(batch.unplayed)} of {len(batch.cards)}."
        lines.append(
            f"{played} Never played: {listed(batch.unplayed)}." if batch.unplayed else played
        )
    if weighted := sum(any(row.weights) for row in batch.rows.values()):
        used = f"Rows that decided a move: {weighted - len(batch.idle_rows)} of {weighted}."
        lines.append(f"{used} Never did: {listed(batch.idle_rows)}." if batch.idle_rows else used)
    odd = (
        f"{kind} {', '.join(str(g.number) for g in games)}"
        for kind, games in batch.odd_games.items()
    )
    longest = batch.odd_games["longest"][0].number
    lines.append(f"Odd games: {'; '.join(odd)}.")
    lines.append(f"To read one: ladderproof replay {shlex.quote(str(out))} --number {longest}")
    return "\n".join(lines)


def report_batch(setup: Setup, arena: Arena, plots: bool = True) -> str:
    """Play the batch, write its files, and return a summary."""
    arena.run([batch := Batch(setup)])
    metrics = summarise(setup, batch.tally)
    write_batch(setup, metrics, arena.out, plots)
    out = arena.out.path
    return f"{batch_text(metrics, out)}\nWrote {out / ('report.html' if plots else METRICS)}"
