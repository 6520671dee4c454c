"""`ladderproof history`, which lists past runs."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from ..terminal import show


def history(
    folder: Annotated[
        Path, Argument(help="List the runs in this folder and in the folders under it.")
    ] = Path("runs"),
) -> None:
    """Line up the runs under a folder, with their dates, labels, outcomes and weights."""
    from ...evaluation.reports.history import history_text

    show(history_text(folder))
