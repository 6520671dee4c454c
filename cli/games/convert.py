from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..terminal import show


def convert(
    source: Annotated[
        str, Argument(help="A table or a card list; a shipped table's name; or 'cards'.")
    ],
    target: Annotated[Path, Argument(help="The file to write: .toml, .csv, .tsv or .xlsx.")],
    game: Annotated[str | None, Option(help="The game, if the table does not name it.")] = None,
    force: Annotated[bool, Option("--force", help="Replace the target if it is there.")] = False,
) -> None:
    """Copy a table or a card list to another kind of file."""
    from ...agents import conversion

    show(f"Wrote {target}: {conversion.convert(source, target, game, force)}")
