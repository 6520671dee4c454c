"""`ladderproof export`, which writes tiers in a form that a game's client can run."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .. import options as o
from ..terminal import show


def export(
    out: Annotated[Path, Option("--out", help="Write to this file, or into this folder.")],
    source: Annotated[
        str | None,
        Argument(
            metavar="[SOURCE]",
            help="Export only this: a shipped player, a table's file, a player of --ladder, or a "
            "training run's folder. Default: every tier of the ladder.",
        ),
    ] = None,
    to: Annotated[
        str | None,
        Option(
            help="Export as typescript, csharp, gdscript, json, onnx or toml. "
            "Default: the ending of --out decides."
        ),
    ] = None,
    game: o.GameName = None,
    ladder: o.LadderOption = None,
    players: o.Players = None,
    options: o.Set = None,
    positions: Annotated[
        int | None,
        Option(
            help="Put this many positions of each board in the test vectors, with which you check "
            "the client. Default: about 16."
        ),
    ] = None,
) -> None:
    """Export tiers as code for a client, as JSON, as ONNX, or as a table."""
    from ...training.exporting import export_source

    picked = o.split(players)
    names, files = export_source(source, game, ladder, to, out, positions, options, picked)
    show(f"Exported {', '.join(names)} to {' and '.join(map(str, files))}")
