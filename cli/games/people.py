from pathlib import Path
from typing import Annotated

from typer import Option

from .. import options as o
from ..terminal import open_arena, output, show

_CHECKED = 500


def people(
    log: o.Log,
    ladder_file: o.LadderOption = None,
    results: Annotated[
        Path | None, Option(help="A saved tournament that rates the tiers. Default: play one.")
    ] = None,
    anonymous: Annotated[
        bool, Option("--anonymous", help="Leave people's names out of every output.")
    ] = False,
    check_games: Annotated[
        int, Option(min=0, help="How many of the log's games to play again, to check their moves.")
    ] = _CHECKED,
    moves_are: o.MovesAre = None,
    game: o.GameName = None,
    cards: o.Cards = None,
    options: o.Set = None,
    allow_stale: o.AllowStale = False,
    replace: o.Replace = None,
    boards: o.Boards = None,
    games: o.Games = None,
    seed: o.Seed = None,
    out: o.Out = Path("runs/people"),
    no_plots: o.NoPlots = False,
    workers: o.Workers = None,
    resume: o.Resume = False,
    scheduler: o.Scheduler = None,
) -> None:
    """Rate people from their games against the tiers, and find where they stall."""
    from ...evaluation.ladders import load_ladder
    from ...evaluation.people.builds import rated_fingerprints
    from ...evaluation.people.careers import read_careers
    from ...evaluation.people.report import survey_files
    from ...evaluation.people.request import on_boards_played, people_command, saved_tournament
    from ...evaluation.people.summary import survey_text
    from ...evaluation.people.survey import survey_people
    from ...evaluation.verdicts import play_tournament

    given = {
        "game": game,
        "cards": cards,
        "options": options,
        "replace": replace,
        "boards": o.split(boards),
    }
    given |= {"games": games, "seed": seed, "allow_stale": allow_stale or None}
    ladder, saved = (
        saved_tournament(results, ladder_file, **given)
        if results
        else (load_ladder(ladder_file, **given), None)
    )
    careers = read_careers(
        log, ladder.game, saved.players if saved else [*ladder.players],
        boards=ladder.boards if boards or saved else None,
        usual_board=ladder.boards[0] if len(ladder.boards) == 1 else None,
        check_games=check_games, moves_are=moves_are and moves_are.value, anonymous=anonymous,
        fingerprints=rated_fingerprints(ladder, saved),
    )  # fmt: skip
    command = people_command(
        log, careers.hidden, ladder=ladder_file, results=results, **given, anonymous=anonymous,
        check_games=None if check_games == _CHECKED else check_games,
        moves_are=moves_are and moves_are.value, no_plots=no_plots,
    )  # fmt: skip
    ladder = on_boards_played(ladder, careers)
    with open_arena(output(out, "people"), ladder.settings(), workers, resume, scheduler) as arena:
        tournament = saved or play_tournament(ladder, arena)
        survey = survey_people(careers, tournament, ladder.game, command)
        arena.out.write(survey_files(survey, careers.left_out, tournament.json(), not no_plots))
    show(f"{survey_text(survey)}\n\nWrote {out / ('people.json' if no_plots else 'report.html')}")
