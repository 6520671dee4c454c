"""The size of a self-play run's generations, and the schedules of its learning and exploring.

A run ends by settling, during which its learning rate falls and its policy explores less. A survey
is what random play showed of one board, such as the length and the speed of a game.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from .playing import PlayConfig
from .settings import SelfPlaySettings
from .survey import Survey, wins_are_rare

FIT_SECONDS_PER_POSITION = 25e-6
"""Training on one position takes about this many seconds, on a usual core."""
_GENERATIONS = 1000
"""A timed run aims for this many generations, since each is one step of policy improvement."""
_FEWEST_POSITIONS, _DEFAULT_POSITIONS, _MOST_POSITIONS = 1024, 4096, 16_384
"""These size a generation. The default is for a run with no time limit."""
_MOST_BYTES = 64 << 20
"""A generation's samples should take no more memory than this."""
_FEWEST_GAMES = 4
_PLAY_TO_FIT_RATIO = 12
"""`reuse` is chosen so that playing takes about this many times as long as fitting."""
_MOST_REUSE = 4
_LEAST_RATE_FACTOR = 0.03
"""The learning rate falls to this fraction of its first value."""


@dataclass(frozen=True)
class Plan:
    """The sizes and the schedule of one run. The fields' names are keys in a checkpoint."""

    games: int
    """Each generation plays this many games on each board."""
    reuse: float
    """Each position is trained on this many times."""
    settle_from: int | None
    """From this generation until twice it, the learning rate falls and the policy sharpens.

    In a timed run, it is None until half of the time has gone.
    """

    def settled_fraction(self, generation: int) -> float:
        """Return how far the settling has got: 0 until `settle_from`, and 1 from twice that."""
        return min(max(generation / (self.settle_from or math.inf) - 1, 0), 1)

    def learning_rate_factor(self, generation: int) -> float:
        """Return the fraction of the first learning rate that this generation trains at."""
        return max(1 - self.settled_fraction(generation), _LEAST_RATE_FACTOR)

    def play_config(
        self, generation: int, survey: Survey, value_spread: float, hidden_information: bool
    ) -> PlayConfig:
        """Return how this generation is played on the board that `survey` describes.

        The config's `alpha` and `beta`, which weigh the target policy's entropy and its divergence
        from the present one, are multiples of `value_spread`. That is the usual standard deviation
        of a position's action values, so one schedule suits games of any scale.
        """
        plies = max(survey.plies, 1)
        if hidden_information:
            # The policy is itself the player, so it ends the sharper, the more moves its slips add
            # up over. Its steps must shrink, or bluffing and calling would chase each other in
            # circles.
            first_alpha, last_alpha = 0.9 / plies**0.25, 0.25 / plies**0.5
            beta = max(1, 5 * math.sqrt(generation) / plies)
            sharpness, opening_plies, discount = 1.0, 1, 1.0
        else:
            # The policy stays soft, so that it goes on exploring and can guide a search.
            first_alpha, last_alpha = 0.8, 0.5
            beta = 1
            sharpness, opening_plies = 3.0, max(1, int(0.15 * plies))
            discount = 1 - 0.1 / max(plies, 20)
        alpha_decay = (last_alpha / first_alpha) ** self.settled_fraction(generation)
        return PlayConfig(
            alpha=value_spread * first_alpha * alpha_decay,
            beta=value_spread * beta,
            sharpness=sharpness,
            opening_plies=opening_plies,
            discount=discount,
            move_cap=int(max(200, 3 * plies)),
            draws_count_leads=wins_are_rare(survey),
        )


def make_plan(settings: SelfPlaySettings, surveys: Sequence[Survey], workers: int) -> Plan:
    """Return a plan with the sizes that the settings give, and defaults for those they leave open.

    The defaults suit the game's speed, the time limit and the number of `workers`. A slow game gets
    small generations, and learns from each position several times.
    """
    plies = sum(survey.plies for survey in surveys)
    positions, reuse = _DEFAULT_POSITIONS, 1
    if settings.seconds:
        play_seconds = sum(survey.plies * survey.seconds for survey in surveys) / plies
        reuse = min(
            max(round(play_seconds / FIT_SECONDS_PER_POSITION / _PLAY_TO_FIT_RATIO), 1), _MOST_REUSE
        )
        positions_in_run = (
            workers * settings.seconds / (play_seconds + reuse * FIT_SECONDS_PER_POSITION)
        )
        positions = min(max(positions_in_run / _GENERATIONS, _FEWEST_POSITIONS), _MOST_POSITIONS)
    positions = min(positions, _MOST_BYTES / max(survey.position_bytes for survey in surveys))
    halfway = None if settings.seconds else math.ceil((settings.generations or 0) / 2)
    return Plan(
        games=settings.games or max(round(positions / plies), _FEWEST_GAMES),
        reuse=settings.reuse or reuse,
        settle_from=settings.settle_from or halfway,
    )
