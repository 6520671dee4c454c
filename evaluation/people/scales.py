"""The scale on which people are rated at each kind of table, from the tiers' own tournament.

- Against rivals, it is the tournament's Elo. Above two sides, a person who is level with a tier
  wins what that tier wins in their seat at a table of itself.
- With partners, the person is only a part of their team, and the tier is the rest. A team is taken
  to be as strong as the sum of its seats, so each tier's rating is divided by the size of a team.
- With one side, a person has only successes and failures, so the tiers are rated by theirs too.
"""

from collections.abc import Sequence
from itertools import product

import numpy as np
import scipy

from ...envs.core import Board
from ..stats import ELO, Handicaps, Meeting, OpponentRatings, Z, fit_ratings
from ..verdicts import Results, ratings, seat_advantages


def ladder_scale(results: Results, boards: Sequence[Board]) -> OpponentRatings:
    """Return the players' ratings and the worth of each seat, in Elo, with their errors.

    They are fitted over these `boards`, which all have the same seating.
    """
    seating = results.seating(boards[0])
    if seating.side_count == 1:
        return _scale_of_success(results, boards)
    fit, team_size = ratings(results, boards), seating.seats / seating.side_count
    elo, error = fit.elo / team_size, fit.error / team_size
    if seating.side_count > 2:
        return OpponentRatings(elo, error, 0, 0, _seat_handicaps(results, boards))

    information, seats = 0.0, product(enumerate(results.players), repeat=2)
    for (board_index, board), ((i, first), (j, second)) in product(enumerate(boards), seats):
        chance = 1 / (1 + np.exp((fit.elo[j] - fit.elo[i] - fit.first_move[board_index]) / ELO))
        information += results.distinct(board, (first, second)) * chance * (1 - chance)
    # The first move's worth is uncertain both from sampling and from differing between boards.
    first_move_error = np.hypot(Z * ELO / np.sqrt(information), Z * fit.first_move.std())
    return OpponentRatings(elo, error, float(fit.first_move.mean()), float(first_move_error))


def _seat_handicaps(results: Results, boards: Sequence[Board]) -> Handicaps:
    """Return what each of more than two sides needs to win half the games, from its win rate."""
    sides = results.seating(boards[0]).side_count
    rates, margins = np.full(sides, 1 / sides), np.zeros(sides)
    if results.tiers:
        intervals = np.array(
            [[side.win_rate[:3] for side in seat_advantages(results, board)] for board in boards]
        )
        values, lows, highs = intervals.mean(axis=0).T
        margins = (highs - lows) / 2
        # A side that never won, or always did, is kept within its interval and short of certainty.
        rates = values.clip(margins / 2, 1 - margins / 2)
    by_side = -ELO * scipy.special.logit(rates)
    error = ELO * margins / (rates * (1 - rates))
    return Handicaps(np.tile(by_side, (len(results.players), 1)), error)


def _scale_of_success(results: Results, boards: Sequence[Board]) -> OpponentRatings:
    """Rate the players of a game with one side, by how often each succeeds beside each partner.

    The game beside a partner is a *task*, which is rated as a further player that wins whenever the
    side fails. A game for one has a single task.
    """
    names, meetings = results.players, []
    count, is_alone = len(names), results.seating(boards[0]).seats == 1
    tasks = [count if is_alone else count + partner for partner in range(count)]
    for cell in results.data["cells"]:
        if cell["board"] in boards:
            player, partner = cell["first"], cell["second"]
            games = results.distinct(cell["board"], (player, partner))
            successes = games * cell["wins"] / cell["games"]
            task = tasks[names.index(partner)]
            meetings.append(Meeting(names.index(player), task, games, successes))
    fit = fit_ratings(meetings, seat_term=False)
    elo = fit.elo - fit.elo[:count].mean()
    handicaps = Handicaps((elo[tasks] - elo[:count])[:, None], fit.error[tasks].mean(keepdims=True))
    return OpponentRatings(elo[:count], fit.error[:count], 0, 0, handicaps)
