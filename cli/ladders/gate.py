"""`ladderproof gate`, which fails CI when a ladder or a game's metrics leave their baseline."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from .. import options as o
from ..option_groups import ComputeOptions, JudgingOptions
from ..terminal import show


def gate(
    ladder_file: o.LadderFile = None,
    baseline: Annotated[
        Path, Option(help="Compare with the results in this file, which you commit.")
    ] = Path("baseline.json"),
    init: Annotated[
        bool, Option("--init", help="Record today's results as the baseline, replacing any other.")
    ] = False,
    accept: Annotated[
        list[str] | None,
        Option(metavar="PLAYER", help="Record a change that you meant to make to this player."),
    ] = None,
    force: Annotated[
        bool, Option("--force", help="Record the change even if it breaks a claim.")
    ] = False,
    win_rate_threshold: Annotated[
        float, Option(help="Let a matchup's win rate move by this many percentage points.")
    ] = 0,
    score_diff_threshold: Annotated[
        float, Option(help="Let a matchup's mean score difference move by this many points.")
    ] = 0,
    metrics: Annotated[
        Path | None,
        Option(help="Check the metrics in this `simulate` folder, in place of playing a ladder."),
    ] = None,
    tolerance: Annotated[
        float, Option(help="With --metrics, let each metric move by this much.")
    ] = 0,
    ranges: Annotated[
        list[str] | None,
        Option(
            "--range",
            metavar="METRIC=LOW:HIGH",
            help="With --metrics, require a metric to stay in a range, such as "
            "first_player_win_rate=45%:55% or impact=:8%.",
        ),
    ] = None,
    players: o.Players = None,
    games: o.Games = None,
    until_decided: o.UntilDecided = None,
    max_games: o.MaxGames = None,
    *,
    play: JudgingOptions,
    compute: ComputeOptions,
) -> None:
    """Hold a ladder to a committed baseline, and print a summary in Markdown."""
    play = play.with_ladder_argument(ladder_file)
    if metrics:
        from ...evaluation.gates.batch_gate import gate_batch

        if play.ladder or accept:
            raise typer.BadParameter("takes no ladder and no --accept", param_hint="--metrics")
        passed, markdown = gate_batch(metrics, baseline, init, tolerance, force, ranges or ())
    elif ranges:
        raise typer.BadParameter("needs --metrics, a simulation's folder", param_hint="--range")
    else:
        from ...evaluation.gates.gate import run_gate
        from ...evaluation.gates.review import Thresholds

        ladder = play.load_ladder(
            players=o.split(players), games=games, until_decided=until_decided, max_games=max_games
        )
        with compute.unsaved_arena() as arena:
            passed, markdown = run_gate(
                ladder,
                baseline,
                arena,
                init=init,
                accept=accept or (),
                force=force,
                thresholds=Thresholds(win_rate_threshold, score_diff_threshold),
            )
    show(markdown)
    raise typer.Exit(0 if passed else 1)
