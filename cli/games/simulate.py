from pathlib import Path
from typing import Annotated

from typer import Context, Option

from .. import options as o
from ..terminal import open_arena, output, show


def simulate(
    context: Context,
    game: o.GameName = None,
    players: o.Seats = None,
    cards: o.Cards = None,
    options: o.Set = None,
    allow_stale: o.AllowStale = False,
    replace: o.Replace = None,
    board: o.Board = None,
    ladder: o.LadderOption = None,
    games: Annotated[
        int, Option(help="Games to play. Default: 100, or 1,000 with --impact.", show_default=False)
    ] = 100,
    impact: Annotated[
        bool,
        Option("--impact", help="Measure each card's worth too, on as many paired deals for each."),
    ] = False,
    seed: o.BatchSeed = 42,
    opening_plies: o.BatchOpening = None,
    out: o.Out = Path("runs/simulate"),
    no_plots: o.NoPlots = False,
    workers: o.Workers = None,
    resume: o.Resume = False,
    scheduler: o.Scheduler = None,
) -> None:
    """Play a batch of games and report the game's balance."""
    from ...evaluation.balance.batch_report import report_batch
    from ...evaluation.balance.impact import Experiment
    from ...evaluation.balance.setup import load_setup

    source = context.get_parameter_source("games")
    games = 1000 if impact and source and source.name == "DEFAULT" else games
    deal = {"games": games, "seed": seed, "opening_plies": opening_plies, "replace": replace}
    setup = load_setup(
        game,
        board,
        o.split(players),
        cards=cards,
        options=options,
        allow_stale=allow_stale or (impact and "rules"),
        ladder=ladder,
        **deal,
    )
    experiment = Experiment(setup) if impact else None
    with open_arena(output(out, "simulate"), setup.settings(), workers, resume, scheduler) as arena:
        text = report_batch(setup, arena, not no_plots, experiment)
    show(text)
