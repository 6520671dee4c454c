"""`compare`, a sequential probability ratio test (SPRT) of whether A is stronger than B.

An *opening* is a random start that is played with A on each side, as `play/pairing.py` describes.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ...envs.core import InputError
from ..ladders import Ladder, stale_notes
from ..play import Series, games_of_pair
from ..presentation.wording import listed, percent, signed
from ..running import Arena
from ..stats import Estimate, elo_gap, win_rate_at_table
from ..stats.sequential import log_likelihood_ratio, sprt_bounds

_MIN_OPENINGS = 20
"""Between two looks at the evidence, the boards together play at least this many openings."""
_LOOK_DIVISOR = 10
"""Between two looks, the games also grow by at least one part in this many."""
_MAX_ELO = 800


@dataclass(frozen=True)
class Comparison:
    """The result of testing player A against player B, from A's point of view."""

    names: tuple[str, str]
    outcome: Literal["stronger", "not stronger", "undecided"]
    log_ratio: float
    """This is the log-likelihood ratio, which is positive if the games favour `elo1`."""
    bound: float
    """The test stops once `log_ratio` is this far from 0."""
    elo0: float
    elo1: float
    """The two hypotheses are that A leads by `elo0` Elo, and that it leads by `elo1`."""
    boards: list[Series]
    stale: Sequence[str] = ()
    """There is a warning for each player that was trained on another version of the game."""

    @property
    def games(self) -> int:
        """Return the number of games played, over all seats and all boards."""
        return sum(games_of_pair(series.game.seating) * series.games for series in self.boards)

    @property
    def elo(self) -> Estimate:
        """Return A's lead over B in Elo, with its interval.

        Tables of different sizes are independent, and each counts by its number of openings.
        """
        gaps = [elo_gap(counts, sides) for sides, counts in _counts_by_sides(self.boards).items()]
        if len(gaps) == 1:
            return gaps[0]
        values, lows, highs, samples = np.array(gaps).T
        weights = samples / samples.sum()
        below, above = (math.hypot(*weights * (ends - values)) for ends in (lows, highs))
        lead = float(weights @ values)
        return Estimate(lead, lead - below, lead + above, float(samples.sum()))


def _counts_by_sides(boards: Sequence[Series]) -> dict[int, list[float]]:
    """Return the number of openings in which A took each total of points, by the number of sides.

    Boards with equally many sides are added up, and one side counts as two. A repeated game is no
    new evidence, so each board's counts are scaled to its distinct games.
    """
    by_sides: dict[int, list[np.ndarray]] = {}
    for each in boards:
        counts = np.array(each.totals.points) * each.independent / each.games
        by_sides.setdefault(games_of_pair(each.game.seating), []).append(counts)
    return {sides: np.sum(counts, axis=0).tolist() for sides, counts in by_sides.items()}


def compare(
    ladder: Ladder, arena: Arena, elo0: float = 0, elo1: float = 20, error: float = 0.05
) -> Comparison:
    """Test whether the ladder's first player leads its second by `elo1` rather than by `elo0`.

    `error` is the chance of each wrong answer. The test gives up after the ladder's number of
    games, in each seat on each board.
    """
    if not -_MAX_ELO <= elo0 < elo1 <= _MAX_ELO:
        raise InputError(
            f"--elo0 must be below --elo1, both within ±{_MAX_ELO}, not {elo0} and {elo1}"
        )
    if not 0 < error < 0.5:
        raise InputError(f"--error is a chance between 0 and 0.5, not {error}")
    (a, player), (b, opponent) = ladder.players.items()
    boards = [Series(game, player, opponent, ladder.judging_deal) for game in ladder.games]
    _, bound = sprt_bounds(error)
    log_ratio, outcome = 0.0, "undecided"
    while outcome == "undecided" and (played := boards[0].games) < ladder.deal.games:
        # Play some more openings on every board.
        size = max(math.ceil(_MIN_OPENINGS / len(boards)), played // _LOOK_DIVISOR)
        size = min(size, ladder.deal.games - played)
        batches = [series.batch(size, (a, b)) for series in boards]
        arena.run(batches)
        for series, batch in zip(boards, batches, strict=True):
            series.add(batch)

        # Stop if the evidence has crossed a bound.
        by_sides = _counts_by_sides(boards).items()
        log_ratio = sum(log_likelihood_ratio(own, elo0, elo1, sides) for sides, own in by_sides)
        if abs(log_ratio) >= bound:
            outcome = "stronger" if log_ratio > 0 else "not stronger"
    stale = stale_notes(ladder.players, ladder.games)
    return Comparison((a, b), outcome, log_ratio, bound, elo0, elo1, boards, stale)


def _win_rate_lines(comparison: Comparison) -> list[str]:
    """Return a line of A's plain win rates on the boards with over two sides, if there are any."""
    (a, b), rates = comparison.names, []
    for series in comparison.boards:
        game = series.game
        if (sides := game.seating.side_count) > 2:
            where = "" if game.board == "default" else f" on {game.board_name(game.board)}"
            win_rate = percent(win_rate_at_table(series.share.value, sides))
            rates.append(f"{win_rate}{where} (even: {percent(1 / sides)})")
    return [f"At a table of {b}, {a} wins {listed(rates)}."] if rates else []


def comparison_summary(comparison: Comparison) -> list[str]:
    """Return the lines that tell a user the outcome, the lead in Elo and the test's figures."""
    (a, b), elo = comparison.names, comparison.elo
    elo0, elo1 = comparison.elo0, comparison.elo1
    advice = [series.advice for series in comparison.boards]
    fix = advice[-1] if all(advice) else "raise --games"
    answer = {
        "stronger": f"{a} is stronger than {b}.",
        "not stronger": f"{a} is not stronger than {b}"
        + (f": {b} is the stronger." if elo.high < 0 else f" by {elo1:g} Elo or more."),
        "undecided": f"Undecided whether {a} is stronger than {b}: {fix}.",
    }[comparison.outcome]
    shares = (
        f"{series.game.board_name(series.game.board)} {percent(series.share.value)}"
        for series in comparison.boards
    )
    return [
        answer,
        f"After {comparison.games:,} games, {a} is {signed(elo.value, 0)} Elo "
        f"({signed(elo.low, 0)} to {signed(elo.high, 0)}). Its share: {', '.join(shares)}.",
        *_win_rate_lines(comparison),
        f"SPRT of {elo0:g} against {elo1:g} Elo: log-likelihood ratio {comparison.log_ratio:.2f}, "
        f"bounds ±{comparison.bound:.2f}.",
        *comparison.stale,
    ]
