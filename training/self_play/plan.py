"""How large a generation is, and how each is played."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from .self_play import Regime
from .settings import SelfPlaySettings
from .survey import Survey, wins_are_rare

_GENERATIONS = 1000
"""To aim for, since each is one step of improvement."""
_FEWEST, _USUAL, _MOST = 1024, 4096, 16_384
"""Positions in a generation."""
_MOST_BYTES = 64 << 20
FIT_SECONDS = 25e-6
"""For one position, on a usual core."""


@dataclass(frozen=True)
class Plan:
    games: int
    reuse: float
    settle_from: int | None
    """None until half of the time has gone."""

    def settled(self, generation: int) -> float:
        """From 0 to 1."""
        return min(max(generation / (self.settle_from or math.inf) - 1, 0), 1)

    def rate(self, generation: int) -> float:
        """The part of the learning rate."""
        return max(1 - self.settled(generation), 0.03)

    def regime(self, generation: int, survey: Survey, spread: float, hidden: bool) -> Regime:
        """α and β follow `spread`, the usual difference between a position's action values.

        Without secrets the policy stays soft, so that it goes on exploring and can guide a search.
        With them it is the player, and ends the sharper the more moves its slips add up over. Its
        steps must also shrink, or bluffing and calling would chase each other in circles.
        """
        plies = max(survey.plies, 1)
        first, last = (0.8, 0.5) if not hidden else (0.9 / plies**0.25, 0.25 / plies**0.5)
        return Regime(
            alpha=spread * first * (last / first) ** self.settled(generation),
            beta=spread * (max(1, 5 * math.sqrt(generation) / plies) if hidden else 1),
            greed=1.0 if hidden else 3.0,
            opening=1 if hidden else max(1, int(0.15 * plies)),
            discount=1.0 if hidden else 1 - 0.1 / max(plies, 20),
            cap=int(max(200, 3 * plies)),
            draws_count_leads=wins_are_rare(survey),
        )


def make_plan(settings: SelfPlaySettings, surveys: Sequence[Survey], workers: int) -> Plan:
    """A slow game gets small generations, and learns from each position several times."""
    plies = sum(survey.plies for survey in surveys)
    positions, reuse = _USUAL, 1
    if settings.seconds:
        playing = sum(survey.plies * survey.seconds for survey in surveys) / plies
        reuse = min(max(round(playing / FIT_SECONDS / 12), 1), 4)
        in_all = workers * settings.seconds / (playing + reuse * FIT_SECONDS)
        positions = min(max(in_all / _GENERATIONS, _FEWEST), _MOST)
    positions = min(positions, _MOST_BYTES / max(survey.position_bytes for survey in surveys))
    halfway = None if settings.seconds else -(-(settings.generations or 0) // 2)
    return Plan(
        settings.games or max(round(positions / plies), 4),
        settings.reuse or reuse,
        settings.settle_from or halfway,
    )
