"""What `simulate` writes and prints."""

import shlex
from pathlib import Path

from ...envs.io.writing import write_files
from ..presentation.pages import page
from ..presentation.wording import columns, label, listed
from .metrics import METRICS, Metrics
from .setup import Setup, setup_files

_PICTURES = ("metrics.png", "rows.png", "cards.png", "report.html")


def write_batch(setup: Setup, batch: Metrics, out: Path, plots: bool = True) -> None:
    files = {METRICS: batch.json_text(), **setup_files(setup)}
    if plots:
        from .batch_plots import batch_pictures

        pictures = batch_pictures(batch)
        notes = setup.game.feature_notes
        files |= pictures
        files["report.html"] = page("batch.html", batch=batch, pictures=pictures, notes=notes)
    write_files({out / name: content for name, content in files.items()})
    # An earlier run's pictures would pass for this one's.
    for name in set(_PICTURES) - files.keys():
        (out / name).unlink(missing_ok=True)


def batch_text(batch: Metrics, out: Path) -> str:
    figures = [(label(name), f.text(), f.interval) for name, f in batch.metrics.items()]
    lines = [f"{batch.title}. {batch.deal}", ""]
    lines += [columns([("metric", "value", "95% interval"), *figures], "<>>"), ""]
    if batch.cards:
        played = f"Cards played: {len(batch.cards) - len(batch.unplayed)} of {len(batch.cards)}."
        lines.append(played + f" Never played: {listed(batch.unplayed)}." * bool(batch.unplayed))
    if weighted := sum(any(row.weights) for row in batch.rows.values()):
        used = f"Rows that decided a move: {weighted - len(batch.idle_rows)} of {weighted}."
        lines.append(used + f" Never did: {listed(batch.idle_rows)}." * bool(batch.idle_rows))
    odd = (
        f"{kind} {', '.join(str(g.number) for g in games)}"
        for kind, games in batch.odd_games.items()
    )
    longest = batch.odd_games["longest"][0].number
    lines.append(f"Odd games: {'; '.join(odd)}.")
    lines.append(f"To read one: ladderproof replay {shlex.quote(str(out))} --number {longest}")
    return "\n".join(lines)
