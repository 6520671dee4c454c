from pathlib import Path
from typing import Annotated

from typer import Argument

from ..terminal import show


def history(
    folder: Annotated[Path, Argument(help="An --out folder, or a folder of them.")] = Path("runs"),
) -> None:
    """Line up the runs under a folder, with their dates, labels, outcomes and weights."""
    from ...evaluation.reports.history import history_text

    show(history_text(folder))
