"""`ladderproof simulate`, which plays many games with fixed players to measure the game."""

from pathlib import Path
from typing import Annotated

from typer import BadParameter, Context, Option

from .. import options as o
from ..option_groups import PlayOptions, RunOptions
from ..terminal import show

_DEFAULT_IMPACT_GAMES = 1000


def simulate(
    context: Context,
    players: o.Seats = None,
    board: o.Board = None,
    boards: Annotated[
        str | None,
        Option(
            help='Play each of these boards. Those named like "aggro vs control" make a table of '
            "matchups, and a game that has such boards plays them all by default."
        ),
    ] = None,
    games: Annotated[
        int,
        Option(
            help="Play this many games. Default: 100, or 1,000 with --impact.", show_default=False
        ),
    ] = 100,
    impact: Annotated[
        bool,
        Option(
            "--impact",
            help="Also measure what each card is worth, by playing the same deals with and "
            "without it.",
        ),
    ] = False,
    seed: o.BatchSeed = 42,
    out: o.Out = Path("runs/simulate"),
    no_plots: o.NoPlots = False,
    *,
    play: PlayOptions,
    run: RunOptions,
) -> None:
    """Play a batch of games and report the game's balance."""
    from ...evaluation.balance.batch_report import report_batch
    from ...evaluation.balance.pieces.impact import ImpactExperiment
    from ...evaluation.matchups.run import matchups_settings, report_matchups

    if board is not None and boards is not None:
        raise BadParameter("name the boards once: one with --board, or several with --boards")
    games_source = context.get_parameter_source("games")
    if impact and games_source and games_source.name == "DEFAULT":
        games = _DEFAULT_IMPACT_GAMES
    # Measuring a card changes the rules on purpose, so networks must play under other rules.
    allow_stale = play.allow_stale or (impact and "rules")
    setup = play.load_setup(
        board,
        o.split(players),
        boards=o.split(boards),
        all_pairings=not impact,
        games=games,
        seed=seed,
        allow_stale=allow_stale,
    )
    if len(setup.boards) > 1:
        if impact:
            raise BadParameter("--impact measures cards on one board: name it with --board")
        with run.arena(out, "simulate", matchups_settings(setup)) as arena:
            summary = report_matchups(setup, arena, not no_plots)
    else:
        experiment = ImpactExperiment(setup) if impact else None
        with run.arena(out, "simulate", setup.settings()) as arena:
            summary = report_batch(setup, arena, not no_plots, experiment)
    show(summary)
