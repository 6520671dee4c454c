from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from .. import options as o
from ..terminal import open_arena, output, show


def tune(
    targets: Annotated[
        list[str] | None,
        Option(
            "--target",
            metavar="METRIC=VALUE",
            help="What to reach: turns=10, turns=10+-0.5 or first_player_win_rate=48%:52%.",
        ),
    ] = None,
    vary: Annotated[
        list[str] | None,
        Option(
            metavar="NAME=LOW:HIGH", help="A number that may move: a rule's, a card's or a weight."
        ),
    ] = None,
    game: o.GameName = None,
    players: o.Seats = None,
    cards: o.Cards = None,
    options: o.Set = None,
    allow_stale: o.AllowStale = False,
    replace: o.Replace = None,
    board: o.Board = None,
    ladder: o.LadderOption = None,
    games: Annotated[
        int | None,
        Option(
            help="Games that confirm the result. The search plays about 6 times as many. "
            "Default: by the targets."
        ),
    ] = None,
    max_games: Annotated[
        int | None,
        Option(help="The most that confirm it while a target is open. Default: 16 × --games."),
    ] = None,
    seed: o.BatchSeed = 42,
    opening_plies: o.BatchOpening = None,
    no_tournament: Annotated[
        bool, Option("--no-tournament", help="Don't play the ladder under the new numbers.")
    ] = False,
    out: o.Out = Path("runs/tune"),
    no_plots: o.NoPlots = False,
    workers: o.Workers = None,
    resume: o.Resume = False,
    scheduler: o.Scheduler = None,
) -> None:
    """Find the smallest change to a game's numbers that meets your targets, or exit with 1."""
    from ...envs.core import MAX_GAMES
    from ...evaluation.balance.setup import batch_command, load_setup
    from ...evaluation.tuning.goal import make_goal
    from ...evaluation.tuning.tuned_file import tuned_text
    from ...evaluation.tuning.tuning import run_tune

    deal = {"seed": seed, "opening_plies": opening_plies, "replace": replace}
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
    goal = make_goal(setup, targets or (), vary or (), games, max_games)
    asked = {"targets": targets, "vary": vary, "no_tournament": no_tournament}
    command = partial(batch_command, setup, not no_plots, "tune", **asked)
    folder = output(out, "tune")
    with open_arena(folder, goal.settings(), workers, resume, scheduler, open_ended=True) as arena:
        line = command(games=games, max_games=max_games)
        tuned = run_tune(goal, arena, line, not no_tournament, not no_plots)
    more = min(4 * tuned.games, MAX_GAMES)
    play_on = command(games=goal.setup.deal.games, max_games=more, out=out, resume=True)
    show(tuned_text(tuned, out, play_on, not no_plots))
    raise typer.Exit(0 if tuned.met else 1)
