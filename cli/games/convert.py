"""`ladderproof convert`, which moves a table or a card list between TOML and spreadsheets."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .. import options as o
from ..terminal import show


def convert(
    source: Annotated[
        str,
        Argument(
            help="Copy this table or card list. It may be a file, a shipped table's name, or "
            "'cards' for the built-in card list."
        ),
    ],
    target: Annotated[Path, Argument(help="Write it to this .toml, .csv, .tsv or .xlsx file.")],
    game: Annotated[
        str | None, Option(help="Say which game the table is for, if it does not say so itself.")
    ] = None,
    force: o.Force = False,
) -> None:
    """Copy a table or a card list to another kind of file."""
    from ...agents import conversion

    show(f"Wrote {target}: {conversion.convert(source, target, game, force)}")
