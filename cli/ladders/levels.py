"""`ladderproof levels`, which measures a ladder's dial and its chance of winning for the export."""

from pathlib import Path
from typing import Annotated

from typer import Option

from .. import options as o
from ..option_groups import ComputeOptions
from ..terminal import show


def levels(
    ladder: Annotated[Path, Option(help="Measure the tiers of this ladder file.")],
    games: Annotated[
        int,
        Option(
            min=1,
            max=100_000,
            help="Play each level against its two tiers this often in each seat. The chance of "
            "winning gets 25 times as many games.",
        ),
    ] = 400,
    seed: o.Seed = None,
    *,
    compute: ComputeOptions,
) -> None:
    """Measure the levels between the tiers, and calibrate the chance of winning."""
    from ...agents.levels import LEVELS_FILE
    from ...envs.core import InputError
    from ...envs.core.commands import command_line
    from ...envs.io import write_output
    from ...evaluation.ladders import load_ladder
    from ...evaluation.levels import measure_levels

    loaded = load_ladder(ladder, seed=seed)
    if not loaded.tiers:
        raise InputError(f"{ladder}: has no tier: remove  probe = true  from a player")
    with compute.unsaved_arena() as arena:
        measured = measure_levels(loaded, games, arena)
    write_output(path := ladder.with_name(LEVELS_FILE), measured.file_text())
    export = command_line("export", ladder=ladder, out=ladder.with_name("export"))
    show(f"{measured.text()}\n\nWrote {path}. To put it in your client:\n  {export}")
