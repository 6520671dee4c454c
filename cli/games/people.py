"""`ladderproof people`, which rates people from a log of their games against the tiers."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Option

from .. import options as o
from ..option_groups import JudgingOptions, RunOptions
from ..terminal import show

_DEFAULT_CHECKED_GAMES = 500


def people(
    log: o.Log,
    results: Annotated[
        Path | None,
        Option(help="Rate the tiers by this saved tournament. Default: a new one is played."),
    ] = None,
    anonymous: Annotated[
        bool, Option("--anonymous", help="Leave people's names out of every output.")
    ] = False,
    check_games: Annotated[
        int, Option(min=0, help="Replay this many of the log's games, to check their moves.")
    ] = _DEFAULT_CHECKED_GAMES,
    moves_are: o.MovesAre = None,
    games: o.Games = None,
    out: o.Out = Path("runs/people"),
    no_plots: o.NoPlots = False,
    *,
    play: JudgingOptions,
    run: RunOptions,
) -> None:
    """Rate people from their games against the tiers, and find where they stall."""
    from ...evaluation.ladders import load_ladder
    from ...evaluation.people.builds import rated_fingerprints
    from ...evaluation.people.careers import read_careers
    from ...evaluation.people.report import survey_files
    from ...evaluation.people.request import (
        on_boards_played,
        people_command,
        saved_tournament,
        tiers_of_dial,
    )
    from ...evaluation.people.summary import survey_text
    from ...evaluation.people.survey import survey_people
    from ...evaluation.verdicts import play_tournament

    settings = play.ladder_arguments() | {"games": games, "allow_stale": play.allow_stale or None}
    ladder_file = settings.pop("path")
    if results:
        ladder, saved = saved_tournament(results, ladder_file, **settings)
    else:
        ladder, saved = load_ladder(ladder_file, **settings), None
    notation = moves_are and moves_are.value
    careers = read_careers(
        log,
        ladder.game,
        saved.players if saved else [*ladder.players],
        tiers=tiers_of_dial(ladder, saved),
        boards=ladder.boards if play.boards or saved else None,
        usual_board=ladder.boards[0] if len(ladder.boards) == 1 else None,
        check_games=check_games,
        moves_are=notation,
        anonymous=anonymous,
        fingerprints=rated_fingerprints(ladder, saved),
    )
    command = people_command(
        log,
        careers.real_names,
        ladder=ladder_file,
        results=results,
        **settings,
        anonymous=anonymous,
        check_games=None if check_games == _DEFAULT_CHECKED_GAMES else check_games,
        moves_are=notation,
        no_plots=no_plots,
    )
    ladder = on_boards_played(ladder, careers)
    if games and ladder.max_games:  # No claim is judged here, so none is played on.
        ladder = replace(ladder, max_games=games)
    with run.arena(out, "people", ladder.settings()) as arena:
        tournament = saved or play_tournament(ladder, arena)
        survey = survey_people(careers, tournament, ladder.game, command)
        files = survey_files(survey, careers.left_out, tournament.json(), not no_plots)
        arena.out.write(files, kind="people")
    show(f"{survey_text(survey)}\n\nWrote {out / ('people.json' if no_plots else 'report.html')}")
