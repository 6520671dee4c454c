"""Tournaments from Python."""

from pathlib import Path
from typing import Any

from ..envs.io import OutputFolder
from .ladders import Ladder, load_ladder
from .reports.outputs import hold_tournament
from .running import Arena
from .verdicts import Verdict, findings, headline, judge, play_tournament


def run_tournament(
    ladder: Ladder | str | Path | None = None,
    *,
    out: str | Path | None = None,
    workers: int | None = None,
    **settings: Any,
) -> Verdict:
    """Play a ladder and judge it. `settings` go to `load_ladder`; `out` gets all the files."""
    if not isinstance(ladder, Ladder):
        ladder = load_ladder(ladder, **settings)
    elif settings:
        raise TypeError(f"pass {', '.join(settings)} to load_ladder, since this ladder is loaded")
    folder = None if out is None else OutputFolder(Path(out), "tournament")
    with Arena(folder, ladder.settings(), workers=workers) as arena:
        return (
            hold_tournament(ladder, arena)[0] if folder else judge(play_tournament(ladder, arena))
        )


def assert_graduated(ladder: Ladder | str | Path | None = None, **settings: Any) -> Verdict:
    """`run_tournament` for a test: fails, in the verdict's words, unless the ladder is proved."""
    __tracebackhide__ = True
    verdict = run_tournament(ladder, **settings)
    if not verdict.graduated:
        reasons = [finding.text for finding in findings(verdict) if finding.kind != "aside"]
        raise AssertionError("\n".join([headline(verdict), *reasons]))
    return verdict
