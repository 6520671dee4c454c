"""The page and the files of `people`, the command that rates people from a log of their games."""

from typing import Any

import numpy as np

from ...envs.io import Output
from ..presentation.pages import page
from . import summary
from .log import LeftOut
from .survey_file import PEOPLE, BoardSurvey, PeopleSurvey
from .tables import stall_tries

TOURNAMENT = "tournament.json"
_SHOWN_PEOPLE = 200
_CHART_MARGIN_ELO = 20


def _board_view(survey: PeopleSurvey, board: BoardSurvey) -> dict[str, Any]:
    """Return the values that the page's template needs for one board.

    One of them, `across`, is a function from an Elo rating to a percentage of the chart's width.
    """
    people = summary.busiest(survey, board, _SHOWN_PEOPLE)
    marks = [tier.rating.value for tier in board.tiers if not tier.probe]
    values = [*marks, *(end for person in people for end in (person.low, person.high))]
    ends = min(values, default=0) - _CHART_MARGIN_ELO, max(values, default=0) + _CHART_MARGIN_ELO
    return {
        "board": board,
        "headline": summary.headline(board),
        "findings": summary.findings(board),
        "tiers": summary.shown_tiers(board),
        "has_rivals": summary.has_rivals(board),
        "people": people,
        "marks": marks,
        "across": lambda elo: round(float(np.interp(elo, ends, (0, 100))), 1),
    }


def people_html(survey: PeopleSurvey) -> str:
    """Return the survey's report as a page that needs no other file."""
    views = [_board_view(survey, board) for board in survey.boards]
    rivals = filter(summary.has_rivals, survey.boards)
    tries = sorted({stall_tries(board.seating) for board in rivals})
    return page("people.html", survey=survey, views=views, words=summary, tries=tries)


def survey_files(
    survey: PeopleSurvey, left_out: LeftOut, results: str, plots: bool = True
) -> dict[str, Output]:
    """Return the contents of the output folder's files by name, with the page only if `plots`.

    `left_out` has the log's unused rows, and `results` is the tiers' tournament as JSON text.
    """
    return {
        **({"report.html": people_html(survey)} if plots else {}),
        **({"left-out.csv": left_out.csv()} if left_out.rows else {}),
        TOURNAMENT: results,
        "people.csv": survey.csv(),
        PEOPLE: survey.json(),
    }
