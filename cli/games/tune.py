"""`ladderproof tune`, which searches for the numbers that give a game the metrics asked for."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from .. import options as o
from ..option_groups import PlayOptions, RunOptions
from ..terminal import show


def tune(
    targets: Annotated[
        list[str] | None,
        Option(
            "--target",
            metavar="METRIC=VALUE",
            help="Aim for this metric, as in turns=10, turns=10+-0.5 or "
            "first_player_win_rate=48%:52%. With more than two seats, win_rate_spread=:10% evens "
            "them. Repeat it for more.",
        ),
    ] = None,
    vary: Annotated[
        list[str] | None,
        Option(
            metavar="NAME=LOW:HIGH",
            help="Let this number change: a rule's, a card's or a weight. Repeat it for more.",
        ),
    ] = None,
    players: o.Seats = None,
    board: o.Board = None,
    games: Annotated[
        int | None,
        Option(
            help="Confirm the result with this many games. The search plays about 6 times as "
            "many. Default: as many as the targets need."
        ),
    ] = None,
    max_games: Annotated[
        int | None,
        Option(
            help="While a target is still in doubt, add games up to this many. "
            "Default: 16 × --games."
        ),
    ] = None,
    seed: o.BatchSeed = 42,
    no_tournament: Annotated[
        bool,
        Option("--no-tournament", help="Don't check that the ladder holds under the new numbers."),
    ] = False,
    out: o.Out = Path("runs/tune"),
    no_plots: o.NoPlots = False,
    *,
    play: PlayOptions,
    run: RunOptions,
) -> None:
    """Find the smallest change to a game's numbers that meets your targets, or exit with 1."""
    from ...evaluation.balance.setup import batch_command
    from ...evaluation.ladders import further_games
    from ...evaluation.tuning.goal import make_goal
    from ...evaluation.tuning.tuned_file import tuned_text
    from ...evaluation.tuning.tuning import run_tune

    # Tuning changes the rules on purpose, so networks must play under other rules.
    allow_stale = play.allow_stale or "rules"
    setup = play.load_setup(board, o.split(players), seed=seed, allow_stale=allow_stale)
    goal = make_goal(setup, targets or (), vary or (), games, max_games)
    plots = not no_plots
    tune_command = partial(
        batch_command, setup, plots, "tune", targets=targets, vary=vary, no_tournament=no_tournament
    )
    with run.arena(out, "tune", goal.settings(), open_ended=True) as arena:
        this_command = tune_command(games=games, max_games=max_games)
        tuned = run_tune(goal, arena, this_command, not no_tournament, plots)
    more = further_games(tuned.games)
    play_on = tune_command(games=goal.setup.deal.games, max_games=more, out=out, resume=True)
    show(tuned_text(tuned, out, play_on, plots))
    raise typer.Exit(0 if tuned.met else 1)
