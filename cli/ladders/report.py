from pathlib import Path
from typing import Annotated

from typer import Option

from .. import options as o
from ..terminal import finish


def report(
    saved: o.Saved,
    out: Annotated[Path | None, Option(help="Where to write. Default: beside the results.")] = None,
    check: o.Check = False,
    colour_blind: o.ColourBlind = False,
) -> None:
    """Draw the heatmaps and the report again from saved results."""
    from ...evaluation.reports.replay import redraw

    finish(*redraw(saved, out, colour_blind), check)
