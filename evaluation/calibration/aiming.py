"""Finding the weakening at which a player loses by a given step, in a fixed number of games.

Each round is played at the best guess so far, as QUEST does (Watson and Pelli, 1983). The guess
is the middle of a posterior over curves gap(T) = g + (step - g) × (T / T*) ^ p. Late rounds all
fall near T*, so it matters little whether the true curve is one of them.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ...agents.core import Player
from ...envs.core import derive
from ..play import duel
from .design import logit
from .tier_search import Gauge

_ROUNDS = (0.06, 0.06, 0.08, 0.1, 0.15, 0.25, 0.3)
"""The part of the games in each."""
_LOG_HEATS = np.linspace(np.log(0.02), np.log(200), 300)
_FIRST = 0.7
_POWERS = np.array([0.3, 0.6, 1, 1.5, 2])
_DROPS = np.geomspace(0.1, 8, 16)
"""By how many logits the player at its best is better than wanted."""


def aim_temperature(
    gauge: Gauge, upper: Player, at: Callable[[float], Player], step: float
) -> float | None:
    """`upper` is to lead `at(T)` by `step` logits. None if it does so even at the lowest T."""
    rounds: list[tuple[float, int, float]] = []
    guess = float(np.log(_FIRST))
    for part in _ROUNDS:
        gauge.asked += 1
        seed, games = (
            derive(gauge.deal.seed, f"aim {gauge.asked}"),
            max(round(part * gauge.deal.games), 4),
        )
        heat = float(f"{np.exp(guess):.3g}")
        played = duel(gauge.game, upper, at(heat), replace(gauge.deal, seed=seed, games=games))
        gauge.arena.run([played])
        share = played.share("a", "b").value
        if heat < 0.1 and logit(share) > step:
            return None
        rounds.append((np.log(heat), 2 * games, share))
        guess = _best_guess(rounds, step)
    return float(f"{np.exp(guess):.3g}")


def _best_guess(rounds: list[tuple[float, int, float]], step: float) -> float:
    roots, powers, drops = np.meshgrid(_LOG_HEATS, _POWERS, _DROPS, indexing="ij", sparse=True)
    belief = -((roots - np.log(_FIRST)) ** 2) / 8
    for heat, games, share in rounds:
        gaps = (step + drops * np.expm1(powers * (heat - roots))).clip(-6, 6)
        # The curves may be wrong far from where the search now stands.
        trusted = games / (1 + 0.01 * games * (heat - rounds[-1][0]) ** 2)
        belief = belief + trusted * (share * gaps - np.logaddexp(0, gaps))
    odds = np.exp(belief - belief.max()).sum(axis=(1, 2)).cumsum()
    return float(_LOG_HEATS[np.searchsorted(odds, odds[-1] / 2)])
