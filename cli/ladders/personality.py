"""`ladderproof personality`, which adds a player with a style of its own to a ladder."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from .. import options as o
from ..option_groups import ComputeOptions
from ..terminal import show


def personality(
    name: Annotated[str, Argument(help="Give it this name, by which your game will ask for it.")],
    ladder: Annotated[Path, Option(help="Add it to this ladder file, which `build` wrote.")],
    like: Annotated[str, Option(help="Make it as strong as this tier.")],
    more: Annotated[
        list[str] | None,
        Option(
            help="Give it more of this feature, metric or move. In a move's name, * stands for any "
            "text. Repeat it for more."
        ),
    ] = None,
    less: Annotated[list[str] | None, Option(help="Give it less of this, likewise.")] = None,
    until: Annotated[
        int | None,
        Option(
            min=1, max=100_000, help="Keep the style to this many moves of the game, by all seats."
        ),
    ] = None,
    games: Annotated[
        int, Option(min=2, max=100_000, help="Play each match with this many games in each seat.")
    ] = 500,
    seed: o.Seed = None,
    out: o.Out = Path("runs/personality"),
    *,
    compute: ComputeOptions,
) -> None:
    """Add a player that has a style of its own, and the strength of one of the tiers."""
    from ...evaluation.ladders import load_ladder
    from ...evaluation.personalities.making import Wish
    from ...evaluation.personalities.run import REPORT, add_personality, check_wish

    wish = Wish(name, like, more or (), less or (), until, games)
    check_wish(wish, loaded := load_ladder(ladder, seed=seed))
    with compute.unsaved_arena() as arena:
        made = add_personality(wish, loaded, ladder, arena, out)
    show(f"{made.text()}\n\nReport: {out / REPORT}")
    if made.shortfalls:
        raise typer.Exit(1)
    show(f"Added {name} to {ladder}. To put it in your client:\n  {made.export_command}")
