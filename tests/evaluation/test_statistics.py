import numpy as np
import pytest

from ladderproof.evaluation.stats.intervals import gap_interval, mean_interval, share_interval
from ladderproof.evaluation.stats.moments import Moments
from ladderproof.evaluation.stats.ratings import Meeting, elo_gap, fit_ratings, pair_dispersion
from ladderproof.evaluation.stats.sequential import log_likelihood_ratio, sprt_bounds


def coverage(estimates, truth):
    return np.mean([estimate.low <= truth <= estimate.high for estimate in estimates])


# The first two sets of figures are from the tests of fastchess.
def test_elo_from_opening_pairs():
    elo = elo_gap([34, 54, 63, 64, 75])
    assert (elo.value, (elo.high - elo.low) / 2) == pytest.approx((55.58, 27.65), rel=0.01)


def test_the_sequential_tests_ratio_and_bounds():
    ratio = log_likelihood_ratio([223, 9863, 21279, 10037, 246], 0.5, 2.5)
    assert (ratio, *sprt_bounds(0.05)) == pytest.approx((-3.07, -2.94, 2.94), abs=0.01)


def test_a_joint_fit():
    meetings = [Meeting(0, 1, 30, 22.5), Meeting(1, 2, 30, 22.5), Meeting(0, 2, 30, 27)]
    assert fit_ratings(meetings, prior=0, seat_term=False).elo == pytest.approx(
        [190.85, 0, -190.85], abs=0.01
    )


def test_a_clean_sweep_stays_finite():
    fit = fit_ratings([Meeting(0, 1, 10**6, 10**6), Meeting(1, 0, 10**6, 0)])
    assert np.isfinite([*fit.elo, *fit.error, *elo_gap([0, 0, 0, 0, 50])]).all()
    assert fit.elo[0] > 1000
    assert 0.9 < share_interval([0, 0, 0, 0, 50]).low < 0.95


def test_groups_that_never_met_get_no_rating():
    with pytest.raises(ValueError, match="never met"):
        fit_ratings([Meeting(0, 1, 10, 5), Meeting(2, 3, 10, 5)])


@pytest.mark.parametrize("pairs", [20, 50, 400])
@pytest.mark.parametrize("share", [0.002, 0.03, 0.2, 0.5, 0.8, 0.9, 0.94, 0.97, 0.99, 1])
@pytest.mark.parametrize("together", [0, 0.5, 1])
def test_share_intervals_cover_the_truth(pairs, share, together):
    """`together` is how often the opening alone settles both games for one player."""
    apart = np.array([(1 - share) ** 2, 0, 2 * share * (1 - share), 0, share**2])
    chances = (1 - together) * apart + together * np.array([1 - share, 0, 0, 0, share])
    samples = np.random.default_rng(0).multinomial(pairs, chances, 2000).tolist()
    assert coverage(map(share_interval, samples), share) >= 0.93


@pytest.mark.parametrize(
    "chances", [(0.01, 0.98, 0.01), (0, 0.95, 0.05), (0.02, 0.7, 0.28), (0.3, 0.3, 0.4)]
)
def test_gap_intervals_cover_the_truth(chances):
    samples = np.random.default_rng(0).choice([-1, 0, 1], (2000, 50), p=chances)
    assert (
        coverage((gap_interval(Moments.of(row), 1) for row in samples), chances[2] - chances[0])
        >= 0.93
    )


def test_score_intervals_cover_the_truth_of_a_skewed_game():
    samples = np.random.default_rng(0).negative_binomial(4, 0.2, (3000, 50))
    assert coverage((mean_interval(Moments.of(row)) for row in samples), 16) >= 0.93


def test_rating_error_bars_cover_the_truth_and_find_the_first_move():
    random, truth, inside, seats = np.random.default_rng(0), np.array([-300, 0, 300]), [], []
    for _ in range(300):
        meetings = []
        for a, b in [(0, 1), (0, 2), (1, 2)]:
            gaps = truth[a] - truth[b] + 100, truth[b] - truth[a] + 100
            there, back = (random.random(50) < 1 / (1 + 10 ** (-gap / 400)) for gap in gaps)
            points = np.bincount(2 * there + 2 * ~back, minlength=5).tolist()
            spread = pair_dispersion(points, there.mean(), back.mean(), 50)
            meetings += [
                Meeting(a, b, 50, there.sum(), 0, spread),
                Meeting(b, a, 50, back.sum(), 0, spread),
            ]
        fit = fit_ratings(meetings)
        inside += list(abs(fit.elo - truth) <= fit.error)
        seats.append(fit.first_move[0])
    assert np.mean(inside) >= 0.93
    assert np.mean(seats) == pytest.approx(100, abs=10)


def test_repeats_of_one_game_prove_nothing():
    assert share_interval([0, 0, 0, 0, 50], distinct=1).low < 0.5
    assert mean_interval(Moments.of(np.array([7] * 50)), distinct=1).low < 0


def test_totals_stay_exact_past_64_bits():
    assert Moments.of(np.array([10**12] * 3)).squares == 3 * 10**24
