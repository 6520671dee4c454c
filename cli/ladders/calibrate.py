"""`ladderproof calibrate`, which designs tiers between two players that the user already has."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from .. import options as o
from ..option_groups import JudgingOptions, RunOptions
from ..terminal import show


def calibrate(
    start: Annotated[
        str | None,
        Option("--from", help="Keep this player as the weakest tier. Default: the ladder's first."),
    ] = None,
    end: Annotated[
        str | None,
        Option(
            "--to",
            help="Keep this player as the strongest tier. Default: hard, or your ladder's last.",
        ),
    ] = None,
    step: Annotated[
        str | None,
        Option(
            help="Have each tier take this share, in percent, from the one below. Give one for "
            "all steps, as in 70, or one for each, as in 65,70,75."
        ),
    ] = None,
    tiers: Annotated[
        int | None,
        Option(help="Space this many tiers evenly, both ends included, in place of --step."),
    ] = None,
    names: Annotated[
        str | None,
        Option(help="Give the tiers these names, weakest first, as in easy,medium,hard,elite."),
    ] = None,
    pin: Annotated[
        str | None, Option(help="Keep these tiers as they are. List them weakest first.")
    ] = None,
    tolerance: Annotated[
        float, Option(help="Let a step miss its target by this many percentage points.")
    ] = 3,
    variety: Annotated[
        int | None, Option(help="Have every tier vary this many of its first moves, such as 8.")
    ] = None,
    against: Annotated[
        str | None,
        Option(
            help="Aim the lowest tiers at this stand-in for people, such as a table from `fit`."
        ),
    ] = None,
    loses: Annotated[
        str | None,
        Option(
            help="Have the lowest tiers lose these shares to --against, as in 70 or 70,50,30. "
            "Default: 70."
        ),
    ] = None,
    per_seat: Annotated[
        bool,
        Option(
            "--per-seat",
            help="Calibrate each new tier separately for each seat, if the sides are unequal.",
        ),
    ] = False,
    games: Annotated[
        int | None,
        Option(
            help="Confirm each step with this many games in each seat. Default: 1,000, or 2,000 "
            "for tables in a compiled game."
        ),
    ] = None,
    max_games: o.MaxGames = None,
    anchor: o.Anchor = None,
    out: o.Out = Path("runs/calibrated"),
    no_plots: o.NoPlots = False,
    *,
    play: JudgingOptions,
    run: RunOptions,
) -> None:
    """Design a ladder between two players, with steps of the size you ask for."""
    from ...evaluation.calibration.request import make_request, request_settings
    from ...evaluation.calibration.run import calibrate
    from ...evaluation.reports.terminal import saved_notes

    request = make_request(
        start,
        end,
        step=step,
        tiers=tiers,
        pins=o.split(pin) or (),
        tolerance=tolerance,
        games=games,
        variety=variety,
        per_seat=per_seat,
        against=against,
        loses=loses,
        names=o.split(names) or (),
        max_games=max_games,
        anchor=anchor,
        **play.ladder_arguments(),
    )
    settings = request_settings(request)
    with run.arena(out, "calibrate", settings, open_ended=True, history=True) as arena:
        done = calibrate(request, arena, not no_plots)
    show(f"{done.text()}{saved_notes(done.verdict, out)}\n\nLadder: {out / 'ladder.toml'}")
    if not no_plots:
        show(f"Report: {out / 'report.html'}")
    raise typer.Exit(0 if done.succeeded else 1)
