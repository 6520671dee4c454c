from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .. import options as o
from ..terminal import open_arena, output, show


def number(
    numbers: Annotated[
        list[str],
        Argument(
            metavar="NAME[=VALUES]...",
            help="A rule's number, a card's or a weight, as in actions=1:5 or Undercut.attack=2,4. "
            "Two make a heatmap.",
        ),
    ],
    game: o.GameName = None,
    players: o.Seats = None,
    cards: o.Cards = None,
    options: o.Set = None,
    allow_stale: o.AllowStale = False,
    replace: o.Replace = None,
    board: o.Board = None,
    ladder: o.LadderOption = None,
    games: Annotated[int, Option(help="Games for each setting.")] = 500,
    seed: o.BatchSeed = 42,
    opening_plies: o.BatchOpening = None,
    out: o.Out = Path("runs/sweep-number"),
    no_plots: o.NoPlots = False,
    workers: o.Workers = None,
    resume: o.Resume = False,
    scheduler: o.Scheduler = None,
) -> None:
    """Vary any number and plot every metric, or vary two and draw heatmaps."""
    from ...evaluation.balance.setup import load_setup
    from ...evaluation.tuning.number_sweep import plan_grid, sweep_grid

    deal = {"games": games, "seed": seed, "opening_plies": opening_plies, "replace": replace}
    setup = load_setup(
        game,
        board,
        o.split(players),
        cards=cards,
        options=options,
        allow_stale=allow_stale or "rules",
        ladder=ladder,
        **deal,
    )
    grid, folder = plan_grid(setup, numbers), output(out, "sweep number")
    with open_arena(folder, grid.settings(), workers, resume, scheduler) as arena:
        text = sweep_grid(grid, arena, plots=not no_plots)
    show(f"{text}\nWrote {out / ('sweep.json' if no_plots else 'report.html')}")
