from typing import Annotated

import typer
from typer import Argument, Option

from .. import options as o
from ..terminal import open_arena, show


def compare(
    a: Annotated[str, Argument(help="The challenger: a name or a file.")],
    b: Annotated[str, Argument(help="The player to beat.")],
    ladder_file: o.LadderOption = None,
    game: o.GameName = None,
    cards: o.Cards = None,
    options: o.Set = None,
    allow_stale: o.AllowStale = False,
    replace: o.Replace = None,
    boards: o.Boards = None,
    games: Annotated[int, Option(help="Give up after this many games a seat and board.")] = 10_000,
    elo0: Annotated[float, Option(help="A lead this small counts as none.")] = 0,
    elo1: Annotated[float, Option(help="A lead this large must not be missed.")] = 20,
    error: Annotated[float, Option(help="The chance of each wrong answer.")] = 0.05,
    seed: o.Seed = None,
    opening_plies: o.OpeningPlies = None,
    starts: o.Starts = None,
    check: Annotated[bool, Option("--check", help="Exit with 1 unless A is stronger.")] = False,
    workers: o.Workers = None,
    scheduler: o.Scheduler = None,
) -> None:
    """Say whether A is stronger than B, stopping as soon as that is known."""
    from ...evaluation.comparing.compare import compare, comparison_summary
    from ...evaluation.ladders import load_ladder

    ladder = load_ladder(
        ladder_file, game=game, players=[a, b if a != b else f"its copy={b}"],
        boards=o.split(boards), games=games, seed=seed, opening_plies=opening_plies,
        cards=cards, options=options, allow_stale=allow_stale, replace=replace, starts=starts,
    )  # fmt: skip
    with open_arena(None, workers=workers, scheduler=scheduler) as arena:
        comparison = compare(ladder, arena, elo0, elo1, error)
    show("\n".join(comparison_summary(comparison)))
    raise typer.Exit(int(check and comparison.outcome != "stronger"))
