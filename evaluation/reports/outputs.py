"""The writing of a tournament's folder, with every file in it."""

import logging
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from ...agents.core import Player
from ...envs.core import Game, InputError
from ...envs.io import Output, OutputFolder, lined_json
from ..ladders import RUN_FILE, Ladder, RunRecord, tournament_command
from ..play import LOG, GameLog
from ..running import Arena
from ..verdicts import (
    RESULTS,
    Verdict,
    judge,
    move_times,
    play_tournament,
    real_start_games,
    sampled_rows,
)
from .sections import accuracy_section
from .terminal import tournament_text, training_text
from .verdict_file import retrain_data, verdict_data


def drawn_files(
    verdict: Verdict,
    load: Callable[[], tuple[Game, Mapping[str, Player]]],
    run: RunRecord | None,
    folder: Path,
    colour_blind: bool = False,
) -> dict[str, str | bytes]:
    """Return the contents of a tournament's pictures and its HTML page, by file name.

    `load` gives the game, and the players by name. If it fails, a warning is logged and the page
    has no games to step through. `folder` holds the results, and the page's commands name it.
    """
    from .heatmap_picture import heatmap_png
    from .heatmaps import tournament_heatmaps
    from .report import report_html

    heatmaps = tournament_heatmaps(verdict.results, colour_blind)
    pictures = {f"{name}.png": heatmap_png(heatmap) for name, heatmap in heatmaps.items()}
    if run and run.calibration and run.calibration.before:
        from .calibration_plot import before_and_after_png

        pictures["calibration.png"] = before_and_after_png(run.calibration)
    try:
        game, players = load()
        page = report_html(verdict, game, run, folder, players, colour_blind)
    except InputError as error:  # The game is gone, or fails when it is drawn.
        logging.getLogger(__name__).warning(f"The report has no games to step through: {error}")
        page = report_html(verdict, None, run, folder, {}, colour_blind)
    return {**pictures, "report.html": page}


def write_tournament(
    verdict: Verdict,
    ladder: Ladder,
    folder: OutputFolder,
    *,
    plots: bool = True,
    colour_blind: bool = False,
    log: GameLog | None = None,
    arena: Arena | None = None,
    **record: Any,
) -> str:
    """Write a judged tournament's files to `folder`, and return the text for the terminal.

    `record` gives further fields of the `RunRecord`, and so sections of the report. Without
    `plots`, there are no pictures and no page. `log` is finished, and written with the rest.

    This first plays a few games with no random opening moves, to report how much each tier's play
    varies, and a few more to count its obvious mistakes unless the results have those. They run on
    the workers of `arena` if that is given.
    """
    real_start = real_start_games(verdict, ladder, arena) or None
    if not verdict.believability:
        with nullcontext(arena) if arena else Arena(workers=1) as workers:
            record["obvious"] = sampled_rows(verdict.results, ladder, workers) or None
    run = RunRecord.of(ladder, folder.path, real_start=real_start, **record)
    files: dict[str, Output] = {
        RUN_FILE: lined_json(run.data()),
        "verdict.json": lined_json(verdict_data(verdict, run)),
        "results.csv": verdict.results.csv(),
    }
    if plots:
        files |= drawn_files(
            verdict, lambda: (ladder.game, ladder.players), run, folder.path, colour_blind
        )
    if log:
        files[LOG] = log.finish()
    files[RESULTS] = verdict.results.json()
    folder.write(files, kind="tournament")
    return tournament_text(verdict, run, folder.path, plots)


def write_training(
    ladder: Ladder, folder: OutputFolder, *, plots: bool = True, **record: Any
) -> str:
    """Write the files of a training run with no tournament, and return the terminal's text.

    `record` gives fields of the `RunRecord`, and must include `training`. Without `plots`, there is
    no HTML page.
    """
    from .report import training_html

    run = RunRecord.of(ladder, folder.path, **record)
    assert run.training
    files = {"report.html": training_html(run)} if plots else {}
    files |= {"verdict.json": lined_json(retrain_data(run)), RUN_FILE: lined_json(run.data())}
    folder.write(files, kind="training")
    where = f"Report: {folder.path / 'report.html'}" if plots else ""
    return f"{training_text(run.training)}\n\n{where}".rstrip()


def play_and_write_tournament(
    ladder: Ladder,
    arena: Arena,
    *,
    accuracy: bool = False,
    game_log: bool = False,
    no_plots: bool = False,
    colour_blind: bool = False,
    timing: bool = False,
) -> tuple[Verdict, str]:
    """Play and judge a ladder, write its files to the arena's folder, and return (verdict, text).

    The text is for the terminal. The keywords are the flags of `tournament`: `accuracy` also
    measures each player against perfect play, `game_log` writes every game to a file, and `timing`
    times each player's moves.
    """
    command = tournament_command(
        ladder,
        accuracy=accuracy,
        game_log=game_log,
        no_plots=no_plots,
        colour_blind=colour_blind,
        timing=timing,
    )
    log = GameLog(arena.out.path, arena.settings) if game_log else None
    section = accuracy_section(ladder) if accuracy else None
    verdict = judge(play_tournament(ladder, arena, log))
    return verdict, write_tournament(
        verdict,
        ladder,
        arena.out,
        plots=not no_plots,
        colour_blind=colour_blind,
        log=log,
        arena=arena,
        accuracy=section,
        command=command,
        timing=move_times(ladder) if timing else None,
    )
