"""A survey's page, and the files of its folder."""

from typing import Any

import numpy as np

from ...envs.io import Output
from ..presentation.pages import page
from . import summary
from .log import LeftOut
from .survey_file import PEOPLE, BoardSurvey, PeopleSurvey
from .walls import STALL_TRIES

TOURNAMENT = "tournament.json"
_SHOWN_PEOPLE = 200


def _view(survey: PeopleSurvey, board: BoardSurvey) -> dict[str, Any]:
    people = summary.busiest(survey, board, _SHOWN_PEOPLE)
    marks = [tier.rating.value for tier in board.tiers if not tier.probe]
    values = [*marks, *(end for person in people for end in (person.low, person.high))]
    ends = min(values, default=0) - 20, max(values, default=0) + 20
    return {
        "board": board,
        "headline": summary.headline(board),
        "findings": summary.findings(board),
        "tiers": summary.played_tiers(board),
        "people": people,
        "marks": marks,
        "across": lambda elo: round(float(np.interp(elo, ends, (0, 100))), 1),
    }


def people_html(survey: PeopleSurvey) -> str:
    views = [_view(survey, board) for board in survey.boards]
    return page("people.html", survey=survey, views=views, words=summary, tries=STALL_TRIES)


def survey_files(
    survey: PeopleSurvey, left_out: LeftOut, results: str, plots: bool = True
) -> dict[str, Output]:
    return {
        **({"report.html": people_html(survey)} if plots else {}),
        **({"left-out.csv": left_out.csv()} if left_out.rows else {}),
        TOURNAMENT: results,
        "people.csv": survey.csv(),
        PEOPLE: survey.json(),
    }
