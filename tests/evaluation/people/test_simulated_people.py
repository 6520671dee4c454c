"""Known strengths are covered, and planted walls found. PEOPLE_TRIALS=200 gives the docs' table."""

import os

import numpy as np
import pytest
from simulated_people import TIERS, crowd, simulate

from ladderproof.evaluation.people.opponents import Opponents
from ladderproof.evaluation.people.survey import survey_board
from ladderproof.evaluation.stats import population
from ladderproof.evaluation.stats.intervals import Z
from ladderproof.evaluation.stats.placing import OpponentRatings, PeopleGames, rate_people
from ladderproof.evaluation.stats.ratings import Meeting, fit_ratings

TRIALS = int(os.environ.get("PEOPLE_TRIALS", 5))
EVEN = np.array([-300.0, -100, 100, 300])
EXACT = OpponentRatings(EVEN, np.zeros(4), 0, 0)
FIRST_MOVE = 30


def tournament(true, seed, games=50):
    """The scale as a small round robin finds it, errors and all."""
    dice = np.random.default_rng(seed)
    chances = 1 / (1 + 10 ** ((true[None] - true[:, None] - FIRST_MOVE) / 400))
    fit = fit_ratings(
        [Meeting(i, j, games, dice.binomial(games, p)) for (i, j), p in np.ndenumerate(chances)]
    )
    error = Z * 174 / np.sqrt((games * chances * (1 - chances)).sum())
    return OpponentRatings(fit.elo, fit.error, fit.first_move[0], error)


def trial(seed, shape="bell", ladder=EVEN, extra=0, people=200):
    strengths = crowd(people, seed, shape)
    games = simulate(strengths, ladder + extra, FIRST_MOVE, seed)
    names = [*map(str, range(people))]
    board, rated = survey_board(games, names, tournament(ladder, seed), Opponents(TIERS), TIERS)
    covered = [(p.games, p.low <= strengths[int(p.person)] <= p.high) for p in rated]
    return board, np.array(covered)


def walls(board):
    return [step.upper for step in board.steps if step.wall]


@pytest.mark.parametrize("shape", ["bell", "wide", "two groups"])
def test_intervals_cover_the_truth_and_no_wall_is_invented(shape):
    boards, covered = zip(*(trial(seed, shape) for seed in range(TRIALS)), strict=True)
    games, inside = np.concatenate(covered).T
    false = sum(bool(walls(board)) for board in boards)
    flagged = sum(any(t.finding in ("harder", "easier") for t in b.tiers) for b in boards)
    few, many = inside[games <= 3].mean(), inside[games >= 20].mean()
    print(f"{shape}: {inside.mean():.1%}, {few:.1%} up to 3 games, {many:.1%} from 20;", end=" ")
    print(f"walls in {false} and surprises in {flagged} of {TRIALS}")
    assert inside.mean() >= 0.93
    assert false <= TRIALS / 20


@pytest.mark.parametrize(
    ("ladder", "extra", "wall"),
    [
        (EVEN, [0, 0, 300, 300], "hard"),
        (EVEN, [0, 0, 0, 300], "elite"),
        (np.array([-450.0, -250, 250, 450]), 0, "hard"),
    ],
    ids=["hard for people", "elite for people", "in the ladder"],
)
def test_a_planted_wall_is_found(ladder, extra, wall):
    boards = [trial(seed, ladder=ladder, extra=np.array(extra))[0] for seed in range(TRIALS)]
    found = sum(walls(board) == [wall] for board in boards)
    print(f"{wall} alone in {found} of {TRIALS}")
    assert found >= 0.8 * TRIALS


def test_the_prediction_can_fail():
    board, _ = trial(0, extra=np.array([0, 0, 300, 0]), people=400)
    hard = board.tiers[2]
    assert hard.finding == "harder" and hard.share.high < hard.predicted
    assert board.steps[1].felt.value == pytest.approx(500, abs=75)


def one_person(opponent, *points):
    zeros = np.zeros(len(points), int)
    return PeopleGames(zeros, zeros + opponent, np.arange(len(points)) % 2, np.array(points, float))


def test_a_clean_sweep_is_finite_and_leaves_room_above():
    (few,), (many,) = (rate_people(one_person(3, *[1] * games), 1, EXACT) for games in (3, 200))
    assert few[1] < 300 < few[0] < many[0] and few[2] - few[1] > 800
    assert 900 < many[1] < many[2] < 2000


def test_no_number_of_games_beats_the_doubt_about_the_tier():
    games = one_person(1, *[1, 1, 0, 0] * 2500)
    ((value, low, high),) = rate_people(games, 1, EXACT._replace(error=np.full(4, 60)))
    assert value == pytest.approx(-100, abs=3)
    assert (high - low) / 2 == pytest.approx(60.5, abs=1)


def test_a_forecast_uses_only_earlier_games_however_they_are_cut(monkeypatch):
    points = [1, 0, 1, 1, 0.5, 0, 1]
    whole = population.forecasts(one_person(1, *points, 1), EXACT)
    monkeypatch.setattr(population, "_BLOCK", 3)
    assert population.forecasts(one_person(1, *points, 0), EXACT) == pytest.approx(whole)
    assert whole[1] > whole[0] > 0.5
