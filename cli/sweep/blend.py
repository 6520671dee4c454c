"""`ladderproof sweep blend`, which shows how strength grows from one table to another."""

from pathlib import Path
from typing import Annotated

from typer import Option

from .. import options as o
from ..option_groups import MatchOptions, RunOptions
from ..terminal import show


def blend(
    start: Annotated[
        str | None,
        Option("--from", help="Blend from this table, at 0. Default: the second-best table tier."),
    ] = None,
    end: Annotated[
        str | None,
        Option("--to", help="Blend towards this table, at 1. Default: the top table tier."),
    ] = None,
    amounts: Annotated[
        str | None,
        Option(
            help="Try these amounts, as a list or a range: 0,0.1,0.5 or 0:1:0.05. "
            "Default: a spread that is denser near 0."
        ),
    ] = None,
    points: Annotated[
        int | None, Option(help="Try this many amounts, spaced evenly from 0 to 1.")
    ] = None,
    games: Annotated[
        int, Option(help="Play this many games in each seat against each of the two tables.")
    ] = 200,
    out: o.Out = Path("runs/sweep"),
    no_plots: o.NoPlots = False,
    *,
    play: MatchOptions,
    run: RunOptions,
) -> None:
    """Map the gap between two tables by playing blends of them against both."""
    from ...evaluation.sweeps.blend import BlendSweep, blend_amounts, choose_ends
    from ...evaluation.sweeps.sweep import run_sweep

    wanted = blend_amounts(amounts, points)
    ends = choose_ends(start, end, **play.ladder_arguments())
    sweep = BlendSweep(play.load_ladder(players=ends, games=games), wanted)
    with run.arena(out, "sweep blend", sweep.run_settings()) as arena:
        summary = run_sweep(sweep, arena, plots=not no_plots)
    show(summary)
