"""The search along a lever for the setting that takes a target share from an opponent.

A *lever* makes a player (a `Setting`) from a *dial*, which runs from 0 (weakest) to 1 (strongest).
A *share* is the fraction of games won, with draws counted as half, and *logits* are its log odds.
The *referee* plays the matches, whose sizes are counted in games in each seat.

The search spends a budget of games in rounds of growing size. Each round is played at the best
guess so far, as QUEST does (Watson and Pelli, 1983).

It works in two quantities. A *position* is the log odds of the fraction of the way from the first
dial to the last, so that a setting very near either can be found. The *gap* is how far the
candidate has moved past its opponent, in logits: its lead if the search goes up the lever, and the
opponent's lead if it goes down. So the gap is expected to grow with the position.

The best guess is the posterior median of the `root` at which the gap meets its target, over curves

    gap(position) = target + drop × (exp(power × (position - root)) - 1)

Late rounds all fall near the root, so it matters little whether the true curve is one of these.
A lever may also jump, or dip as it rises. So a round that is clearly on one side of the target
rules out everything beyond it, which closes in on a crossing as bisection would.
"""

import math
import time
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from ...agents.core import Player
from ..stats import Estimate
from .levers import Lever, Setting
from .measuring import Referee, logit, share_of

_ROUND_FRACTIONS = (0.06, 0.06, 0.08, 0.1, 0.15, 0.25, 0.3)
"""The fraction of the budget that each round spends."""
_LEAST_ROUNDS = 3
"""Any rounds after this many are played only if the arena's deadline allows."""
_LEAST_GAMES, _MOST_FIRST_ROUND_GAMES = 4, 100
"""The fewest games a seat in any round, and the most in the first."""
_FURTHEST = math.log(1000)
"""Positions run from minus this to plus this."""
_NEAR_AN_END = math.log(10)
"""Past this position, either way, the search checks that the target is within the lever's reach."""
_CLEARLY = 1.4
"""A round rules positions out if it misses the target by this many of its 95% margins."""

_MOST_CHECKS = 10
"""How many guesses may be measured in full, after the budget, to meet a tolerance."""
_GOOD_MISS, _PASSABLE_MISS = 0.3, 0.6
"""As fractions of the tolerance: a miss that ends the checks, and one that will do if none does."""

_POWERS = np.array([0.3, 0.6, 1, 1.5, 2])
_DROPS = np.geomspace(0.1, 8, 16)
"""By how many logits the gap at the search's start may fall short of the target."""
_PRIOR_DEVIATION = 2
"""The standard deviation of the root about the first guess."""
_KNOWN_DEVIATION = 0.3
"""The standard deviation of the root about where it was before a patch."""
_CHANCE_OF_UPHEAVAL = 0.1
"""This part of patches change so much that the earlier root is no better than a first guess."""
_GRID_POINTS = 100
_LARGEST_GAP = 6
_MODEL_ERROR = 0.01
"""However long it was, a round at distance d counts as at most 1 / (this × d²) games."""


class Outcome(Enum):
    """How a search along a lever ended."""

    HIT = auto()
    """The setting takes the target share, as nearly as the budget or the tolerance asks."""
    STARTS_PAST = auto()
    """The lever is already past the target where the search starts."""
    ENDS_SHORT = auto()
    """The lever is still short of the target where the search ends."""
    JUMPS_PAST = auto()
    """The lever crosses the target, but no setting was found within the tolerance."""


@dataclass(frozen=True)
class Aim:
    """The result of a search: how it ended, and the nearest setting that it found."""

    outcome: Outcome
    dial: float
    setting: Setting


class _Round(NamedTuple):
    """One match of a search."""

    position: float
    share: float
    """The gap that it showed, as a share."""
    games: float
    """Over both seats."""


def aim_lever(
    referee: Referee,
    lever: Lever,
    opponent: Player,
    target: float,
    *,
    start: float,
    end: float,
    first_guess: float,
    was_found_there: bool = False,
) -> Aim:
    """Search the dials from `start` to `end` for a player that scores `target` against `opponent`.

    `end` may be above `start` or below it. `first_guess` is a fraction of the way between them.
    If the player `was_found_there` before a patch, it takes clear results to move the search far.

    The search plays the referee's budget of games, and up to a quarter more at an end that seems
    not to reach the target. If the referee has a tolerance, the answer is then measured in a match
    of up to the whole budget, and corrected until it is within that.
    """
    search = _Search(referee, lever, opponent, target, start, end, first_guess, was_found_there)
    began, played = time.monotonic(), 0
    for number, games in enumerate(round_sizes(referee.deal.games, referee.most_games)):
        if number >= _LEAST_ROUNDS:
            seconds = games / played * (time.monotonic() - began)
            name = f"{referee.game.board} {referee.history.count}"
            if not referee.arena.deadline.allows(seconds, name):
                break
        played += games
        position = search.best_guess()
        share = referee.measure(search.player_at(position), opponent, games=games)
        search.record(position, share, games)
        if out_of_reach := search.check_reach():
            return out_of_reach
    if referee.tolerance is None:
        return search.result(Outcome.HIT, search.dial_at(search.best_guess()))
    return _meet_tolerance(search, referee.tolerance)


def round_sizes(budget: int, most: int = 0) -> list[int]:
    """Return each round's games in each seat. They add up to about `budget`, or to `most`."""
    sizes = [max(round(part * budget), _LEAST_GAMES) for part in _ROUND_FRACTIONS]
    # The first guesses are far off, so a large budget buys more of them, not longer ones.
    while sizes[0] > _MOST_FIRST_ROUND_GAMES:
        sizes[:1] = [sizes[0] // 2, sizes[0] - sizes[0] // 2]
    while sum(sizes) + (further := math.ceil(_ROUND_FRACTIONS[-1] * sum(sizes))) <= most:
        sizes.append(further)
    return sizes


def _meet_tolerance(search: "_Search", tolerance: float) -> Aim:
    """Measure one best guess after another, and return the one whose share is nearest the target.

    Each gets a match of up to the whole budget. `tolerance` is the miss that is allowed, as a
    share. The result's outcome says whether any guess came near enough.
    """
    referee, passable = search.referee, _PASSABLE_MISS * tolerance
    misses: dict[float, float] = {}
    # Many dials can give one player, as where a lever counts simulations.
    by_fingerprint: dict[str, Estimate] = {}
    for _ in range(_MOST_CHECKS):
        position = search.best_guess()
        player = search.player_at(position)
        fingerprint = player.fingerprint(referee.game)
        if fingerprint not in by_fingerprint:
            by_fingerprint[fingerprint] = referee.measure(
                player, search.opponent, mark=search.target, near=passable
            )
        share = by_fingerprint[fingerprint]
        misses[position] = abs(share.value - search.target)
        if misses[position] <= _GOOD_MISS * tolerance:
            break
        search.record(position, share, share.samples)
        if out_of_reach := search.check_reach():
            return out_of_reach
    nearest = min(misses, key=misses.__getitem__)
    outcome = Outcome.HIT if misses[nearest] <= passable else Outcome.JUMPS_PAST
    return search.result(outcome, search.dial_at(nearest))


class _Search:
    """One search under way: its rounds so far, and the positions that are not yet ruled out."""

    def __init__(
        self,
        referee: Referee,
        lever: Lever,
        opponent: Player,
        target: float,
        start: float,
        end: float,
        first_guess: float,
        was_found_there: bool,
    ) -> None:
        """Begin with no rounds. The arguments are those of `aim_lever`."""
        self.referee, self.lever, self.opponent, self.target = referee, lever, opponent, target
        self._start, self._end, self._first_position = start, end, logit(first_guess)
        self._was_found_there = was_found_there
        self._rounds: list[_Round] = []
        self._lowest, self._highest = -_FURTHEST, _FURTHEST
        self._checked_ends: set[Outcome] = set()

    def dial_at(self, position: float) -> float:
        """Return the lever's dial at a position, rounded so that it reads well in a file."""
        return round(self._start + (self._end - self._start) * share_of(position), 5)

    def player_at(self, position: float) -> Player:
        """Return the candidate that the lever makes at a position."""
        return self.lever(self.dial_at(position)).player

    def result(self, outcome: Outcome, dial: float) -> Aim:
        """Return the result of a search that ends at this dial."""
        return Aim(outcome, dial, self.lever(dial))

    def _as_gap(self, share: float) -> float:
        """Return the candidate's `share` on a search up the lever, and else its opponent's."""
        return share if self._end >= self._start else 1 - share

    def _overshoot(self, share: float) -> float:
        """Return how far the candidate's share is past the target. It is negative if short."""
        return self._as_gap(share) - self._as_gap(self.target)

    def record(self, position: float, share: Estimate, games: float) -> None:
        """Add a round in which the candidate at `position` took `share`, in `games` in each seat.

        If it clearly missed the target, rule out the positions that would miss by more.
        """
        # The gain in a single seat is noisy enough to stray outside 0 to 1.
        gap_share = min(max(self._as_gap(share.value), 0), 1)
        self._rounds.append(_Round(position, gap_share, 2 * games))
        overshoot = self._overshoot(share.value)
        if overshoot > _CLEARLY * share.margin:
            self._highest = position
        elif overshoot < -_CLEARLY * share.margin:
            self._lowest = position

    def check_reach(self) -> Aim | None:
        """Return a failed result if no dial of the search can meet the target, and otherwise None.

        If the latest round was near the start or the end, and suggests that the target lies beyond
        it, this plays a match at that very dial. Each of the two is tried only once.
        """
        latest, near_an_end = self._rounds[-1], _NEAR_AN_END
        if self._was_found_there:  # That place was within reach, however near an end it is.
            near_an_end = max(near_an_end, abs(self._first_position) + _KNOWN_DEVIATION)
        is_past = latest.share > self._as_gap(self.target)
        if is_past and latest.position < -near_an_end:
            failure, dial, sign = Outcome.STARTS_PAST, self._start, 1
        elif not is_past and latest.position > near_an_end:
            failure, dial, sign = Outcome.ENDS_SHORT, self._end, -1
        else:
            return None
        if failure in self._checked_ends:
            return None
        self._checked_ends.add(failure)
        games = max(self.referee.deal.games // 4, _LEAST_GAMES)
        player = self.lever(dial).player
        share = self.referee.measure(player, self.opponent, games=games, mark=self.target)
        slack = _PASSABLE_MISS * (self.referee.tolerance or 0)
        return self.result(failure, dial) if sign * self._overshoot(share.value) > slack else None

    def best_guess(self) -> float:
        """Return the position at which to play next: the posterior median of the root."""
        if not self._rounds:
            return self._first_position
        # A coarse grid finds where the posterior lies, and a fine one over that finds its middle.
        roots = np.linspace(self._lowest, self._highest, _GRID_POINTS)
        first, last = np.searchsorted(self._cumulative_posterior(roots), [0.001, 0.999])
        low, high = roots[max(first - 1, 0)], roots[min(last + 1, _GRID_POINTS - 1)]
        roots = np.linspace(low, high, _GRID_POINTS)
        median = float(roots[np.searchsorted(self._cumulative_posterior(roots), 0.5)])
        # Stay off a bound that is ruled out, or a jump would be neared only from that side.
        inset = 0.1 * (self._highest - self._lowest)
        if self._lowest > -_FURTHEST and self._highest < _FURTHEST and inset < 0.1:
            return min(max(median, self._lowest + inset), self._highest - inset)
        return median

    def _log_prior(self, roots: np.ndarray) -> np.ndarray:
        """Return the log of each root's density before any round, but for a constant."""
        squares = (roots - self._first_position) ** 2
        wide = -squares / (2 * _PRIOR_DEVIATION**2)
        if not self._was_found_there:
            return wide
        narrow = -squares / (2 * _KNOWN_DEVIATION**2)
        return np.logaddexp(
            wide + math.log(_CHANCE_OF_UPHEAVAL / _PRIOR_DEVIATION),
            narrow + math.log((1 - _CHANCE_OF_UPHEAVAL) / _KNOWN_DEVIATION),
        )

    def _cumulative_posterior(self, grid: np.ndarray) -> np.ndarray:
        """Return, for each position of a rising grid, the chance that the root is no higher."""
        roots, powers, drops = np.meshgrid(grid, _POWERS, _DROPS, indexing="ij", sparse=True)
        target_gap = logit(self._as_gap(self.target))
        log_posterior = self._log_prior(roots)
        for played in self._rounds:
            if not self._lowest <= played.position <= self._highest:
                continue
            gaps = target_gap + drops * np.expm1(powers * (played.position - roots))
            gaps = gaps.clip(-_LARGEST_GAP, _LARGEST_GAP)
            # The curves may be wrong far from where the search now stands.
            distance = played.position - self._rounds[-1].position
            weight = played.games / (1 + _MODEL_ERROR * played.games * distance**2)
            log_posterior = log_posterior + weight * (played.share * gaps - np.logaddexp(0, gaps))
        cumulative = np.exp(log_posterior - log_posterior.max()).sum(axis=(1, 2)).cumsum()
        return cumulative / cumulative[-1]
