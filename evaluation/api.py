"""Tournaments from Python."""

from pathlib import Path
from typing import Any

from .ladders.ladder import Ladder
from .ladders.ladder_file import load_ladder
from .reports.outputs import write_tournament
from .running.arena import Arena
from .verdicts.findings import findings, headline
from .verdicts.tournament import play_tournament
from .verdicts.verdict import Verdict, judge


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
    folder = None if out is None else Path(out)
    with Arena(folder, ladder.settings(), workers=workers) as arena:
        verdict = judge(play_tournament(ladder, arena))
        if folder:
            write_tournament(verdict, ladder, folder)
    return verdict


def assert_graduated(ladder: Ladder | str | Path | None = None, **settings: Any) -> Verdict:
    """`run_tournament` for a test: fails, in the verdict's words, unless the ladder is proved."""
    __tracebackhide__ = True
    verdict = run_tournament(ladder, **settings)
    if not verdict.graduated:
        reasons = [finding.text for finding in findings(verdict) if finding.kind != "aside"]
        raise AssertionError("\n".join([headline(verdict), *reasons]))
    return verdict
