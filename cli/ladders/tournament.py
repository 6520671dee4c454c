"""`ladderproof tournament`, which plays a round robin or a gauntlet, and judges the ladder."""

from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option

from .. import options as o
from ..option_groups import JudgingOptions, RunOptions
from ..terminal import finish


def tournament(
    ladder_file: o.LadderFile = None,
    players: o.Players = None,
    probes: Annotated[
        str | None,
        Option(
            help="Also measure blends of the top two table tiers, at amounts such as 0.1,0.25. "
            "0 is the lower tier, and 1 the upper."
        ),
    ] = None,
    gauntlet: Annotated[
        str | None,
        Option(
            metavar="NAME_OR_FILE", help="Play only this player's games, against all the others."
        ),
    ] = None,
    games: o.Games = None,
    until_decided: o.UntilDecided = None,
    max_games: o.MaxGames = None,
    accuracy: Annotated[
        bool, Option("--accuracy", help="Also measure each player against perfect play.")
    ] = False,
    game_log: Annotated[
        bool, Option("--game-log", help="Also write every game's moves to games.jsonl.")
    ] = False,
    timing: Annotated[
        bool, Option("--timing", help="Also time each player's moves, one position at a time.")
    ] = False,
    anchor: o.Anchor = None,
    check: o.Check = False,
    out: o.Out = Path("runs/tournament"),
    no_plots: o.NoPlots = False,
    colour_blind: o.ColourBlind = False,
    *,
    play: JudgingOptions,
    run: RunOptions,
) -> None:
    """Play a round robin, draw the heatmaps and give the verdict."""
    from ...evaluation.reports.outputs import play_and_write_tournament

    if gauntlet is not None:
        _refuse_round_robin_flags(
            {
                "--check": check,
                "--until-decided": until_decided,
                "--max-games": max_games,
                "--accuracy": accuracy,
            }
        )
        until_decided = False
    ladder = play.with_ladder_argument(ladder_file).load_ladder(
        players=o.split(players),
        probes=o.split(probes),
        gauntlet=gauntlet,
        games=games,
        until_decided=until_decided,
        max_games=max_games,
        anchor=anchor,
    )
    outputs = {"game_log": game_log, "no_plots": no_plots, "timing": timing}
    with run.arena(out, "tournament", ladder.settings() | {"game log": game_log}) as arena:
        if gauntlet is None:
            verdict, summary = play_and_write_tournament(
                ladder, arena, accuracy=accuracy, colour_blind=colour_blind, **outputs
            )
        else:
            from ...evaluation.comparing.gauntlet_report import run_gauntlet

            verdict, summary = None, run_gauntlet(ladder, arena, **outputs)
    finish(verdict, summary, check)


def _refuse_round_robin_flags(values: dict[str, object]) -> None:
    """Raise `BadParameter` if any flag in `values`, {flag: its value}, was given.

    These flags need a round robin's verdict, and a gauntlet (one player against the rest) has none.
    """
    for flag, value in values.items():
        if value:
            raise BadParameter(
                f"{flag} is for a round robin: leave it out. To play on until one player is known "
                "to be the stronger, use `ladderproof compare`",
                param_hint="--gauntlet",
            )
