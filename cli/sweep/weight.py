"""`ladderproof sweep weight`, which shows what each row of a table does to the games played."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .. import options as o
from ..option_groups import PlayOptions, RunOptions
from ..terminal import show


def weight(
    features: Annotated[
        list[str] | None,
        Argument(
            metavar="[FEATURE]...",
            help="Vary this row of the table. Several rows, or a pattern such as 'exposure_*', "
            "move together. With none, every row is ranked.",
        ),
    ] = None,
    table: Annotated[
        str | None,
        Option(
            "--table", "--player", help="Vary this table, by its name or file. Default: medium."
        ),
    ] = None,
    values: Annotated[
        str | None, Option(help="Try these weights, as a list or a range: 0,20,40 or 0:40:20.")
    ] = None,
    scales: Annotated[
        str | None,
        Option(help="Multiply the present weight by these factors, as in 0,1,2, instead."),
    ] = None,
    board: o.Board = None,
    games: Annotated[
        int,
        Option(
            help="Play this many games with each weight to measure the game, and as many in each "
            "seat to measure strength."
        ),
    ] = 200,
    seed: o.BatchSeed = 42,
    out: o.Out = Path("runs/sweep-weight"),
    no_plots: o.NoPlots = False,
    *,
    play: PlayOptions,
    run: RunOptions,
) -> None:
    """Vary one weight and plot every metric, or rank all rows by what they move."""
    from ...evaluation.sweeps.ranking import RowRanking
    from ...evaluation.sweeps.sweep import run_sweep
    from ...evaluation.sweeps.weight import WeightSweep
    from ...evaluation.sweeps.weight_trials import plan_trials

    setup = play.load_setup(board, [table] if table else None, games=games, seed=seed)
    rows = [row for names in features or () for row in o.split(names) or ()]
    trials = plan_trials(setup, rows, o.split(values), o.split(scales))
    sweep = WeightSweep(setup, trials) if rows else RowRanking(setup, trials)
    with run.arena(out, "sweep weight", sweep.run_settings()) as arena:
        summary = run_sweep(sweep, arena, plots=not no_plots)
    show(summary)
