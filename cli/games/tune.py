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
    seed: o.BatchSeed = 42,
    opening_plies: o.BatchOpening = None,
    no_tournament: Annotated[
        bool, Option("--no-tournament", help="Don't play the ladder under the new numbers.")
    ] = False,
    out: o.Out = Path("runs/tune"),
    workers: o.Workers = None,
    resume: o.Resume = False,
    scheduler: o.Scheduler = None,
) -> None:
    """Find the smallest change to a game's numbers that meets your targets, or exit with 1."""
    from ...evaluation.balance.setup import batch_command, load_setup
    from ...evaluation.tuning.goal import make_goal
    from ...evaluation.tuning.tuned_file import tuned_text
    from ...evaluation.tuning.tuning import run_tune

    deal = {"seed": seed, "opening_plies": opening_plies, "replace": replace}
    setup = load_setup(
        game, board, o.split(players), cards=cards, options=options, ladder=ladder, **deal
    )
    goal = make_goal(setup, targets or (), vary or (), games)
    asked = {"targets": targets, "vary": vary, "games": games, "no_tournament": no_tournament}
    with open_arena(output(out, "tune"), goal.settings(), workers, resume, scheduler) as arena:
        tuned = run_tune(
            goal, arena, batch_command(setup, True, "tune", **asked), not no_tournament
        )
    show(tuned_text(tuned, out))
    raise typer.Exit(0 if tuned.met else 1)
