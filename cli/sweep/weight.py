from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .. import options as o
from ..terminal import open_arena, output, show


def weight(
    features: Annotated[
        list[str] | None,
        Argument(
            metavar="[FEATURE]...",
            help="The row to vary. Several, or a pattern such as 'exposure_*', move together. "
            "With none, every row is ranked.",
        ),
    ] = None,
    game: o.GameName = None,
    table: Annotated[
        str | None, Option("--table", "--player", help="A name or a file. Default: medium.")
    ] = None,
    values: Annotated[str | None, Option(help="Weights to try: 0,20,40 or 0:40:20")] = None,
    scales: Annotated[str | None, Option(help="Or factors on the weight as it is: 0,1,2")] = None,
    cards: o.Cards = None,
    options: o.Set = None,
    allow_stale: o.AllowStale = False,
    replace: o.Replace = None,
    board: o.Board = None,
    ladder: o.LadderOption = None,
    games: Annotated[
        int, Option(help="Games a trial for the metrics, and as many in each seat for strength.")
    ] = 200,
    seed: o.BatchSeed = 42,
    opening_plies: o.BatchOpening = None,
    out: o.Out = Path("runs/sweep-weight"),
    no_plots: o.NoPlots = False,
    workers: o.Workers = None,
    resume: o.Resume = False,
    scheduler: o.Scheduler = None,
) -> None:
    """Vary one weight and plot every metric, or rank all rows by what they move."""
    from ...evaluation.balance.setup import load_setup
    from ...evaluation.balance.sweep_report import write_sweep
    from ...evaluation.balance.weight_sweep import plan_sweep, run_sweep, sweep_settings

    deal = {"games": games, "seed": seed, "opening_plies": opening_plies, "replace": replace}
    setup = load_setup(
        game,
        board,
        [table] if table else None,
        cards=cards,
        options=options,
        allow_stale=allow_stale,
        ladder=ladder,
        **deal,
    )
    rows = [row for names in features or () for row in o.split(names) or ()]
    trials = plan_sweep(setup, rows, o.split(values), o.split(scales))
    with open_arena(
        output(out, "sweep weight"), sweep_settings(setup, trials), workers, resume, scheduler
    ) as arena:
        played = run_sweep(setup, trials, arena)
        text = write_sweep(setup, *played, arena.out, ranking=not rows, plots=not no_plots)
    show(f"{text}\nWrote {out / ('sweep.json' if no_plots else 'report.html')}")
