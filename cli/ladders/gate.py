from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from .. import options as o
from ..terminal import open_arena, show


def gate(
    ladder_file: o.LadderFile = None,
    baseline: Annotated[Path, Option(help="The committed baseline.")] = Path("baseline.json"),
    init: Annotated[
        bool, Option("--init", help="Record everything, replacing any baseline.")
    ] = False,
    accept: Annotated[
        list[str] | None, Option(metavar="PLAYER", help="Record one player's intended change.")
    ] = None,
    force: Annotated[bool, Option("--force", help="Accept even if a claim breaks.")] = False,
    win_rate_threshold: Annotated[float, Option(help="Percentage points a cell may move.")] = 0,
    score_diff_threshold: Annotated[float, Option(help="Points a cell may move.")] = 0,
    metrics: Annotated[
        Path | None, Option(help="Hold this simulation's metrics, and not a ladder.")
    ] = None,
    tolerance: Annotated[float, Option(help="With --metrics: how far a metric may move.")] = 0,
    ranges: Annotated[
        list[str] | None,
        Option(
            "--range",
            metavar="METRIC=LOW:HIGH",
            help="With --metrics: hold to a range, such as first_player_win_rate=45%:55% or "
            "impact=:8%.",
        ),
    ] = None,
    game: o.GameName = None,
    players: o.Players = None,
    cards: o.Cards = None,
    options: o.Set = None,
    allow_stale: o.AllowStale = False,
    replace: o.Replace = None,
    boards: o.Boards = None,
    games: o.Games = None,
    seed: o.Seed = None,
    opening_plies: o.OpeningPlies = None,
    starts: o.Starts = None,
    move_cap: o.MoveCap = None,
    until_decided: o.UntilDecided = None,
    max_games: o.MaxGames = None,
    workers: o.Workers = None,
    scheduler: o.Scheduler = None,
) -> None:
    """Hold a ladder to a committed baseline, and print a summary in Markdown."""
    if metrics:
        from ...evaluation.gates.batch_gate import gate_batch

        if ladder_file or accept:
            raise typer.BadParameter("takes no ladder and no --accept", param_hint="--metrics")
        passed, markdown = gate_batch(metrics, baseline, init, tolerance, force, ranges or ())
    elif ranges:
        raise typer.BadParameter("needs --metrics, a simulation's folder", param_hint="--range")
    else:
        from ...evaluation.gates.gate import run_gate
        from ...evaluation.gates.review import Thresholds
        from ...evaluation.ladders import load_ladder

        ladder = load_ladder(
            ladder_file, game=game, players=o.split(players), boards=o.split(boards), games=games,
            seed=seed, opening_plies=opening_plies, move_cap=move_cap,
            until_decided=until_decided, max_games=max_games,
            cards=cards, options=options, allow_stale=allow_stale, replace=replace, starts=starts,
        )  # fmt: skip
        thresholds = Thresholds(win_rate_threshold, score_diff_threshold)
        with open_arena(None, workers=workers, scheduler=scheduler) as arena:
            passed, markdown = run_gate(
                ladder, baseline, arena, init=init, accept=accept or (), force=force,
                thresholds=thresholds,
            )  # fmt: skip
    show(markdown)
    raise typer.Exit(0 if passed else 1)
