"""The public functions that play a tournament from Python.

A *ladder* is a game's difficulty tiers, weakest first. Its tournament plays each against every
other, and it *graduates* if that proves what it claims, such as that each tier beats the one
below.
"""

from pathlib import Path
from typing import Any

from ..envs.io import OutputFolder
from .ladders import Ladder, load_ladder
from .reports.outputs import play_and_write_tournament
from .running import Arena
from .verdicts import Verdict, findings, headline, judge, play_tournament


def run_tournament(
    ladder: Ladder | str | Path | None = None,
    *,
    out: str | Path | None = None,
    workers: int | None = None,
    **settings: Any,
) -> Verdict:
    """Play a ladder's tournament, and return its verdict.

    `ladder` is a loaded ladder, the path of a ladder file, or None for the built-in one.
    `settings`, such as `games=100`, go to `load_ladder`, so a loaded ladder takes none. If `out` is
    given, the results and the report are written to that folder. `workers` is the number of
    processes that play.
    """
    if not isinstance(ladder, Ladder):
        ladder = load_ladder(ladder, **settings)
    elif settings:
        raise TypeError(f"pass {', '.join(settings)} to load_ladder, since this ladder is loaded")
    folder = None if out is None else OutputFolder(Path(out), "tournament")
    with Arena(folder, ladder.settings(), workers=workers) as arena:
        if folder is None:
            return judge(play_tournament(ladder, arena))
        verdict, _ = play_and_write_tournament(ladder, arena)
        return verdict


def assert_graduated(ladder: Ladder | str | Path | None = None, **settings: Any) -> Verdict:
    """Call `run_tournament` and return its verdict, for use in a test.

    Raise `AssertionError`, with the reasons, unless the ladder graduates.
    """
    __tracebackhide__ = True
    verdict = run_tournament(ladder, **settings)
    if not verdict.graduated:
        reasons = [finding.text for finding in findings(verdict) if finding.kind != "aside"]
        raise AssertionError("\n".join([headline(verdict), *reasons]))
    return verdict
