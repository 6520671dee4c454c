"""`gate`, `compare` and `sweep blend`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from . import options as o
from .running import open_arena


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
    game: o.GameName = None,
    players: o.Players = None,
    boards: o.Boards = None,
    games: o.Games = None,
    seed: o.Seed = None,
    opening_plies: o.OpeningPlies = None,
    workers: o.Workers = None,
    scheduler: o.Scheduler = None,
) -> None:
    """Hold a ladder to a committed baseline, and print a summary in Markdown."""
    if metrics:
        from ..evaluation.balance.batch_gate import gate_batch

        if ladder_file or accept:
            raise typer.BadParameter("takes no ladder and no --accept", param_hint="--metrics")
        passed, markdown = gate_batch(metrics, baseline, init, tolerance)
    else:
        from ..evaluation.gates.gate import run_gate
        from ..evaluation.gates.review import Thresholds
        from ..evaluation.ladders.ladder_file import load_ladder

        ladder = load_ladder(
            ladder_file, game=game, players=o.split(players), boards=o.split(boards), games=games,
            seed=seed, opening_plies=opening_plies,
        )  # fmt: skip
        thresholds = Thresholds(win_rate_threshold, score_diff_threshold)
        with open_arena(None, workers=workers, scheduler=scheduler) as arena:
            passed, markdown = run_gate(
                ladder, baseline, arena, init=init, accept=accept or (), force=force,
                thresholds=thresholds,
            )  # fmt: skip
    print(markdown)
    raise typer.Exit(0 if passed else 1)


def compare(
    a: Annotated[str, Argument(help="The challenger: a name or a file.")],
    b: Annotated[str, Argument(help="The player to beat.")],
    ladder_file: o.LadderOption = None,
    game: o.GameName = None,
    boards: o.Boards = None,
    games: Annotated[int, Option(help="Give up after this many games a seat and board.")] = 10_000,
    elo0: Annotated[float, Option(help="A lead this small counts as none.")] = 0,
    elo1: Annotated[float, Option(help="A lead this large must not be missed.")] = 20,
    error: Annotated[float, Option(help="The chance of each wrong answer.")] = 0.05,
    seed: o.Seed = None,
    opening_plies: o.OpeningPlies = None,
    check: Annotated[bool, Option("--check", help="Exit with 1 unless A is stronger.")] = False,
    workers: o.Workers = None,
    scheduler: o.Scheduler = None,
) -> None:
    """Say whether A is stronger than B, stopping as soon as that is known."""
    from ..evaluation.comparing.compare import compare, comparison_summary
    from ..evaluation.ladders.ladder_file import load_ladder

    ladder = load_ladder(
        ladder_file, game=game, players=[a, b if a != b else f"its copy={b}"],
        boards=o.split(boards), games=games, seed=seed, opening_plies=opening_plies,
    )  # fmt: skip
    with open_arena(None, workers=workers, scheduler=scheduler) as arena:
        comparison = compare(ladder, arena, elo0, elo1, error)
    print("\n".join(comparison_summary(comparison)))
    raise typer.Exit(int(check and comparison.outcome != "stronger"))


def blend(
    start: Annotated[
        str | None, Option("--from", help="The table at 0. Default: the second-best table tier.")
    ] = None,
    end: Annotated[
        str | None, Option("--to", help="The table at 1. Default: the ladder's top table tier.")
    ] = None,
    amounts: Annotated[
        str | None, Option(help="A list or a range: 0,0.1,0.5 or 0:1:0.05. Default: denser near 0.")
    ] = None,
    points: Annotated[int | None, Option(help="This many amounts, evenly from 0 to 1.")] = None,
    ladder_file: o.LadderOption = None,
    game: o.GameName = None,
    boards: o.Boards = None,
    games: Annotated[int, Option(help="Games a seat, against each end.")] = 200,
    seed: o.Seed = None,
    opening_plies: o.OpeningPlies = None,
    out: o.Out = Path("runs/sweep"),
    no_plots: o.NoPlots = False,
    workers: o.Workers = None,
    resume: o.Resume = False,
    scheduler: o.Scheduler = None,
) -> None:
    """Map the gap between two tables by playing blends of them against both."""
    from ..evaluation.comparing.blend_plot import write_sweep
    from ..evaluation.comparing.blend_sweep import (
        curve_sentence,
        parse_amounts,
        sweep_blend,
        sweep_ends,
    )
    from ..evaluation.ladders.ladder_file import load_ladder

    wanted = parse_amounts(amounts, points)
    ends = sweep_ends(start, end, ladder_file, game)
    ladder = load_ladder(
        ladder_file, game=game, players=ends, boards=o.split(boards), games=games,
        seed=seed, opening_plies=opening_plies,
    )  # fmt: skip
    settings = ladder.settings() | {"amounts": wanted}
    with open_arena(out, settings, workers, resume, scheduler) as arena:
        curves = sweep_blend(ladder, wanted, arena)
        write_sweep(curves, ladder, out, not no_plots)
    for curve in curves:
        print(curve_sentence(curve, *ladder.players))
    print(f"\nWrote {out / ('sweep.json' if no_plots else 'sweep.png')}")


def register(app: typer.Typer, train: typer.Typer, sweep: typer.Typer) -> None:
    app.command()(gate)
    app.command()(compare)
    sweep.command()(blend)
