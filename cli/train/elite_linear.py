"""`ladderproof train elite-linear`, which evolves an Elite that is made of two tables."""

from pathlib import Path
from typing import Annotated

from typer import Option

from .. import options as o
from . import shared


def elite_linear(
    out: o.Out = Path("runs/elite-linear"),
    start: shared.Start = None,
    seed: shared.Seed = None,
    boards: o.Boards = None,
    generations: shared.Generations = None,
    games: Annotated[
        int | None,
        Option(help="Play this many games for each candidate, opponent, board and seat."),
    ] = None,
    game: o.GameName = None,
) -> None:
    """Evolve two tables and a switch point, and write elite-linear.toml.

    By default it takes 100 generations of 64 games, or 40 of 8 in a game with no compiled engine.
    It starts from --start, or else from a shipped Hard if there is one.
    """
    flags = dict(locals(), boards=o.split(boards))
    from ...training.evolution.elite_linear import EliteLinearSettings, train_elite_linear

    settings = EliteLinearSettings.from_flags(**flags)
    shared.run_trainer(train_elite_linear, game, settings, out)
