"""A tournament's folder: writing it, and drawing it again from saved results."""

import math
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from ...envs.core.errors import InputError
from ...envs.core.game import Game
from ...envs.io.documents import lined_json
from ...envs.io.writing import write_files
from ...envs.registry import BUILT_IN, make_game
from ..ladders.ladder import Ladder
from ..ladders.run_record import (
    FORMAT,
    RUN_FILE,
    game_from_record,
    ladder_record,
    load_run,
    tournament_command,
)
from ..play.game_log import LOG, GameLog
from ..running.folder import held_folder
from ..stats.intervals import Estimate
from ..verdicts.results import RESULTS, Results, load_results
from ..verdicts.verdict import Verdict, judge
from .verdict_file import verdict_data

DRAWN = ("score_diff.png", "win_rate.png", "calibration.png", "report.html")


def estimate_data(estimate: Estimate) -> dict[str, float | None]:
    """An end that can't be known is null."""
    named = zip(("value", "low", "high"), estimate, strict=False)
    return {key: round(value, 6) if math.isfinite(value) else None for key, value in named}


def drawn_files(
    verdict: Verdict, game: Game | None, run: Mapping[str, Any], colour_blind: bool = False
) -> dict[str, str | bytes]:
    from .heatmap_picture import heatmap_png
    from .heatmaps import tournament_heatmaps
    from .report import report_html

    heatmaps = tournament_heatmaps(verdict.results, colour_blind)
    pictures = {f"{name}.png": heatmap_png(heatmap) for name, heatmap in heatmaps.items()}
    if "calibration" in run:
        from .calibration_plot import before_and_after_png

        pictures["calibration.png"] = before_and_after_png(run["calibration"])
    return {**pictures, "report.html": report_html(verdict, heatmaps, game, run, pictures)}


def write_tournament(
    verdict: Verdict,
    ladder: Ladder,
    folder: Path,
    *,
    plots: bool = True,
    colour_blind: bool = False,
    extras: Mapping[str, Any] | None = None,
    log: GameLog | None = None,
) -> None:
    """`extras` joins the run's record, and so the report."""
    run = {
        "format": FORMAT,
        "command": tournament_command(ladder),
        "code": ladder.game.source_digest,
    }
    run |= {**ladder_record(ladder, folder), **(extras or {})}
    files: dict[str, str | bytes] = {
        RUN_FILE: lined_json(run),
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


def game_of(results: Results, run: Mapping[str, Any], folder: Path) -> Game:
    """The game that gave `results`, or InputError if it is gone or has changed."""
    name = results.data["game"]
    if name in BUILT_IN and make_game(name).options() == results.data["game_options"]:
        game = make_game(name)
    elif run:
        game = game_from_record(run, folder)
    else:
        raise InputError(f"{folder}: has no {RUN_FILE} to say where the game {name!r} is")
    then = results.data["game_version"], results.data["game_options"], run.get("code", "")
    if (game.version, game.options(), game.source_digest) != then:
        raise InputError(f"{name}'s rules have changed since these games; run the tournament again")
    return game


def redraw(saved: Path, out: Path, colour_blind: bool, say: Callable[[str], None]) -> Verdict:
    """The pictures and the report, from saved results and with no game played."""
    results, folder = load_results(saved), saved if saved.is_dir() else saved.parent
    verdict, run = judge(results), load_run(folder)
    with held_folder(out):
        try:
            files = drawn_files(verdict, game_of(results, run, folder), run, colour_blind)
        except InputError as error:
            say(f"The report will have no games to step through: {error}")
            files = drawn_files(verdict, None, run, colour_blind)
        write_files({out / name: content for name, content in files.items()})
    return verdict
