"""`ladderproof diff`, which compares two saved runs."""

from pathlib import Path

from .. import options as o
from ..terminal import show


def diff(
    before: o.Saved,
    after: o.Saved,
    out: o.Out = Path("runs/diff"),
    no_plots: o.NoPlots = False,
    colour_blind: o.ColourBlind = False,
) -> None:
    """Show what changed between two tournaments, or two simulations."""
    from ...evaluation.saved_runs import diff_runs

    show(diff_runs(before, after, out, colour_blind, plots=not no_plots))
