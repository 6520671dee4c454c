from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from .. import options as o
from ..terminal import open_arena, output, show


def calibrate(
    start: Annotated[
        str | None, Option("--from", help="The weakest tier. Default: the ladder's first.")
    ] = None,
    end: Annotated[
        str | None, Option("--to", help="The strongest. Default: hard, or your ladder's last.")
    ] = None,
    step: Annotated[
        str | None, Option(help="Each tier's share against the one below: 70, or 65,70,75.")
    ] = None,
    tiers: Annotated[
        int | None, Option(help="Space this many tiers evenly instead, both ends included.")
    ] = None,
    names: Annotated[
        str | None, Option(help="What to call the tiers, weakest first: easy,medium,hard,elite")
    ] = None,
    pin: Annotated[str | None, Option(help="Tiers to keep as they are, weakest first.")] = None,
    tolerance: Annotated[float, Option(help="Points of share that a step may be off by.")] = 3,
    variety: Annotated[
        int | None, Option(help="Have every tier vary its first so many moves, such as 8.")
    ] = None,
    against: Annotated[
        str | None, Option(help="A stand-in for your players, such as a table from `fit`.")
    ] = None,
    loses: Annotated[
        str | None,
        Option(help="What the lowest tiers lose to --against: 70, or 70,50,30. Default: 70."),
    ] = None,
    per_seat: Annotated[
        bool, Option("--per-seat", help="Set each new tier apart for each seat, for unequal sides.")
    ] = False,
    ladder_file: o.LadderOption = None,
    game: o.GameName = None,
    cards: o.Cards = None,
    options: o.Set = None,
    allow_stale: o.AllowStale = False,
    replace: o.Replace = None,
    boards: o.Boards = None,
    games: Annotated[
        int | None, Option(help="Games a seat to confirm with. Default: 1,000 or 2,000.")
    ] = None,
    seed: o.Seed = None,
    opening_plies: o.OpeningPlies = None,
    starts: o.Starts = None,
    move_cap: o.MoveCap = None,
    max_games: o.MaxGames = None,
    forfeit: Annotated[
        bool, Option("--forfeit", help="Count a failing player's game as lost, and go on.")
    ] = False,
    anchor: o.Anchor = None,
    out: o.Out = Path("runs/calibrated"),
    no_plots: o.NoPlots = False,
    workers: o.Workers = None,
    resume: o.Resume = False,
    scheduler: o.Scheduler = None,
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
        path=ladder_file,
        game=game,
        boards=o.split(boards),
        games=games,
        seed=seed,
        opening_plies=opening_plies,
        variety=variety,
        per_seat=per_seat,
        against=against,
        loses=loses,
        cards=cards,
        options=options,
        allow_stale=allow_stale,
        replace=replace,
        names=o.split(names) or (),
        starts=starts,
        move_cap=move_cap,
        max_games=max_games,
        forfeit=forfeit or None,
        anchor=anchor,
    )
    with open_arena(
        output(out, "calibrate", history=True),
        request_settings(request),
        workers,
        resume,
        scheduler,
        open_ended=True,
    ) as arena:
        done = calibrate(request, arena, not no_plots)
    show(f"{done.text()}{saved_notes(done.verdict, out)}\n\nLadder: {out / 'ladder.toml'}")
    if not no_plots:
        show(f"Report: {out / 'report.html'}")
    raise typer.Exit(0 if done.succeeded else 1)
