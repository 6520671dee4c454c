from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .. import options as o
from ..terminal import show


def export(
    out: Annotated[Path, Option("--out", help="The file to write, or a folder to write into.")],
    source: Annotated[
        str | None,
        Argument(
            metavar="[SOURCE]",
            help="A shipped name, a table file, a player of --ladder, or a training run's "
            "folder. Default: every tier of the ladder.",
        ),
    ] = None,
    to: Annotated[
        str | None,
        Option(
            help="typescript, csharp, gdscript, json, onnx or toml. Default: what --out ends in."
        ),
    ] = None,
    game: o.GameName = None,
    ladder: o.LadderOption = None,
    players: Annotated[
        str | None, Option(help="Only these players of the ladder, with commas: easy,medium")
    ] = None,
    options: o.Set = None,
    positions: Annotated[
        int | None, Option(help="Positions in the vectors, for each board. Default: about 16.")
    ] = None,
) -> None:
    """Export tiers as code for a client, as JSON, as ONNX, or as a table."""
    from ...training.exporting import export_source

    picked = o.split(players)
    names, files = export_source(source, game, ladder, to, out, positions, options, picked)
    show(f"Exported {', '.join(names)} to {' and '.join(map(str, files))}")
