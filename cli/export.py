"""`export`: take tiers home to a game's client."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .options import GameName, LadderOption
from .terminal import note


def export(
    out: Annotated[Path, Option("--out", help="The file to write, or a folder to write into.")],
    source: Annotated[
        str | None,
        Argument(
            metavar="[SOURCE]",
            help="A shipped name, a table file, a player of --ladder, or a training run's "
            "folder. Default: every table tier of the ladder.",
        ),
    ] = None,
    to: Annotated[
        str | None,
        Option(help="typescript, json, onnx or toml. Default: what --out ends in."),
    ] = None,
    game: GameName = None,
    ladder: LadderOption = None,
) -> None:
    """Export tiers as TypeScript or JSON with conformance vectors, as ONNX, or as a table."""
    from ..evaluation.ladders import exporting

    is_run = source is not None and exporting.is_run_folder(source, game, ladder)
    to = exporting.choose_format(to, out, "toml" if is_run else "typescript")
    if source is not None and is_run:
        from ..training.ppo.export import export_run

        table, rules = export_run(Path(source))
        players, left_out = {"hard": table}, []
    else:
        players, rules, left_out = exporting.find_players(source, game, ladder)
    files = exporting.export(players, rules, to, out)
    if left_out:
        note(f"Left out, since they are no weights tables: {', '.join(left_out)}")
    print(f"Exported {', '.join(players)} to {' and '.join(map(str, files))}")
