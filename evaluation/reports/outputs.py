"""A tournament's folder, with every file in it."""

from pathlib import Path
from typing import Any

from ...envs.core import Game
from ...envs.io import lined_json, write_files
from ..ladders import RUN_FILE, Ladder, RunRecord, tournament_command
from ..play import LOG, GameLog
from ..running import Arena
from ..verdicts import RESULTS, Verdict, judge, play_tournament
from .sections import accuracy_section
from .terminal import tournament_text
from .verdict_file import verdict_data

DRAWN = ("score_diff.png", "win_rate.png", "calibration.png", "report.html")


def drawn_files(
    verdict: Verdict, game: Game | None, run: RunRecord | None, colour_blind: bool = False
) -> dict[str, str | bytes]:
    from .heatmap_picture import heatmap_png
    from .heatmaps import tournament_heatmaps
    from .report import report_html

    heatmaps = tournament_heatmaps(verdict.results, colour_blind)
    pictures = {f"{name}.png": heatmap_png(heatmap) for name, heatmap in heatmaps.items()}
    if run and run.calibration:
        from .calibration_plot import before_and_after_png

        pictures["calibration.png"] = before_and_after_png(run.calibration)
    return {**pictures, "report.html": report_html(verdict, heatmaps, game, run, pictures)}


def write_tournament(
    verdict: Verdict,
    ladder: Ladder,
    folder: Path,
    *,
    plots: bool = True,
    colour_blind: bool = False,
    log: GameLog | None = None,
    **record: Any,
) -> str:
    """`record` joins the run's record, and so the report. Returns what to tell the terminal."""
    run = RunRecord.of(ladder, folder, **{"command": tournament_command(ladder), **record})
    files: dict[str, str | bytes] = {
        RUN_FILE: lined_json(run.data()),
        "verdict.json": lined_json(verdict_data(verdict)),
        "results.csv": verdict.results.csv(),
        **(drawn_files(verdict, ladder.game, run, colour_blind) if plots else {}),
        RESULTS: verdict.results.json(),
    }
    write_files({folder / name: content for name, content in files.items()})
    if log:
        log.finish()
    for name in {*DRAWN, *([] if log else [LOG])} - files.keys():
        (folder / name).unlink(missing_ok=True)  # It would show an earlier run.
    return tournament_text(verdict, run, folder, plots)


def hold_tournament(
    ladder: Ladder, arena: Arena, accuracy: bool = False, game_log: bool = False, **style: bool
) -> tuple[Verdict, str]:
    """Play and judge a ladder, into the arena's folder. `style` goes to `write_tournament`."""
    assert arena.folder
    log = GameLog(arena.folder, arena.settings) if game_log else None
    section = accuracy_section(ladder) if accuracy else None
    verdict = judge(play_tournament(ladder, arena, log))
    return verdict, write_tournament(
        verdict, ladder, arena.folder, log=log, accuracy=section, **style
    )
