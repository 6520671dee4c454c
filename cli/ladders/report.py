"""`ladderproof report`, which draws a saved run's page and pictures again."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from .. import options as o
from ..terminal import finish


def report(
    saved: o.Saved,
    out: Annotated[
        Path | None, Option(help="Write to this folder. Default: the run's own folder.")
    ] = None,
    anchor: o.Anchor = None,
    check: o.Check = False,
    colour_blind: o.ColourBlind = False,
) -> None:
    """Draw any run's report again from what it saved."""
    from ...evaluation.saved_runs import redraw_run

    verdict, text = redraw_run(saved, out, colour_blind, anchor)
    finish(verdict, text, check)
    if check and not verdict:
        raise typer.BadParameter(f"{saved} holds no tournament to check", param_hint="--check")
