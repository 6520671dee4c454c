from pathlib import Path
from typing import Annotated

from typer import Option

from .. import options as o
from ..terminal import open_arena, output, show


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
    cards: o.Cards = None,
    options: o.Set = None,
    allow_stale: o.AllowStale = False,
    replace: o.Replace = None,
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
    from ...evaluation.comparing.blend_file import sweep_record
    from ...evaluation.comparing.blend_plot import blend_text, write_blend_sweep
    from ...evaluation.comparing.blend_sweep import parse_amounts, sweep_blend, sweep_ends
    from ...evaluation.ladders import load_ladder

    wanted = parse_amounts(amounts, points)
    ends = sweep_ends(
        start,
        end,
        ladder_file,
        game=game,
        cards=cards,
        options=options,
        allow_stale=allow_stale,
        replace=replace,
    )
    ladder = load_ladder(
        ladder_file, game=game, players=ends, boards=o.split(boards), games=games,
        seed=seed, opening_plies=opening_plies,
        cards=cards, options=options, allow_stale=allow_stale, replace=replace,
    )  # fmt: skip
    settings = ladder.settings() | {"amounts": wanted}
    with open_arena(output(out, "sweep blend"), settings, workers, resume, scheduler) as arena:
        sweep = sweep_record(sweep_blend(ladder, wanted, arena), ladder, not no_plots)
        write_blend_sweep(sweep, arena.out, not no_plots)
    show(f"{blend_text(sweep)}\n\nWrote {out / ('sweep.json' if no_plots else 'report.html')}")
