"""`ladderproof sweep number`, which shows how a game's balance follows one or two numbers."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .. import options as o
from ..option_groups import PlayOptions, RunOptions
from ..terminal import show


def number(
    numbers: Annotated[
        list[str],
        Argument(
            metavar="NAME[=VALUES]...",
            help="Vary this number of a rule, a card or a table, as in actions=1:5 or "
            "Undercut.attack=2,4. Two numbers make a heatmap.",
        ),
    ],
    players: o.Seats = None,
    board: o.Board = None,
    games: Annotated[int, Option(help="Play this many games for each setting.")] = 500,
    seed: o.BatchSeed = 42,
    out: o.Out = Path("runs/sweep-number"),
    no_plots: o.NoPlots = False,
    *,
    play: PlayOptions,
    run: RunOptions,
) -> None:
    """Vary any number and plot every metric, or vary two and draw heatmaps."""
    from ...evaluation.sweeps.number import NumberSweep
    from ...evaluation.sweeps.sweep import run_sweep

    # The sweep changes the rules on purpose, so networks must play under other rules.
    allow_stale = play.allow_stale or "rules"
    setup = play.load_setup(
        board, o.split(players), games=games, seed=seed, allow_stale=allow_stale
    )
    sweep = NumberSweep(setup, numbers)
    with run.arena(out, "sweep number", sweep.run_settings()) as arena:
        summary = run_sweep(sweep, arena, plots=not no_plots)
    show(summary)
