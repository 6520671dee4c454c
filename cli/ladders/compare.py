"""`ladderproof compare`, a sequential test of whether one player is stronger than another."""

from typing import Annotated

import typer
from typer import Argument, Option

from ..option_groups import ComputeOptions, JudgingOptions
from ..terminal import show


def compare(
    a: Annotated[str, Argument(help="Name the challenger, as a player's name or a file.")],
    b: Annotated[str, Argument(help="Name the player that it must beat.")],
    games: Annotated[
        int, Option(help="Give up after this many games in each seat, on each board.")
    ] = 10_000,
    elo0: Annotated[
        float, Option(help="Count a lead of this many Elo points, or fewer, as no lead.")
    ] = 0,
    elo1: Annotated[
        float,
        Option(help="Play enough to detect a lead of this many Elo points. 20 wins about 53%."),
    ] = 20,
    error: Annotated[
        float, Option(help="Accept this chance of finding a false lead, or of missing a real one.")
    ] = 0.05,
    check: Annotated[bool, Option("--check", help="Exit with 1 unless A is stronger.")] = False,
    *,
    play: JudgingOptions,
    compute: ComputeOptions,
) -> None:
    """Say whether A is stronger than B, stopping as soon as that is known."""
    from ...evaluation.comparing.compare import compare, comparison_summary

    ladder = play.load_ladder(players=[a, b if a != b else f"its copy={b}"], games=games)
    with compute.unsaved_arena() as arena:
        comparison = compare(ladder, arena, elo0, elo1, error)
    show("\n".join(comparison_summary(comparison)))
    raise typer.Exit(1 if check and comparison.outcome != "stronger" else 0)
