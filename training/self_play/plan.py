"""The sizes of a self-play run, and the schedules of its learning and exploring.

A run ends by settling, in which its learning rate falls and its policy explores less, step by step.
A survey is what random play showed of one board, such as the length and the speed of a game.
"""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from ...agents.core import is_exact
from ...agents.networks import DenseNetwork
from ...envs.core import Game
from .playing import PlayConfig
from .settings import SETTLING_STEPS, SelfPlaySettings
from .survey import Survey, mean_move_seconds, two_seat_plies, wins_are_rare
from .symmetry.finding import MOST_MOVES
from .warm_start import positions_learned

NARROW, WIDE = 128, 256
"""A network has one of these numbers of channels, unless the user says."""
_FIT_SECONDS, _FIT_SECONDS_PER_BYTE = {NARROW: 4e-6, WIDE: 12e-6}, 15e-9
"""On a usual core, training on a position takes so long by channels, and more for its size."""
_WIDE_FROM_POSITIONS = 3_000_000
"""A narrow network learns more in the time, unless a wide one would get this many positions."""
_SLOW_PLAY_FACTOR, _SLOW_WIDE_FROM_POSITIONS = 3, 500_000
"""Where playing takes this many times as long as fitting, width costs little, and pays sooner."""
_GENERATIONS = 1000
"""A timed run aims for this many generations, since each is one step of policy improvement."""
_FEWEST_POSITIONS, _DEFAULT_POSITIONS, _MOST_POSITIONS = 1024, 4096, 16_384
"""These size a generation. The default is for a run with no time limit."""
_MOST_BYTES = 64 << 20
"""A generation's samples should take no more memory than this."""
_FEWEST_GAMES = 4
_PLAY_TO_FIT_RATIO, _MOST_REUSE = 2, 6
"""`reuse` is chosen so that playing takes this many times as long as fitting, up to a limit."""
_SYMMETRY_PART = 0.1
"""A timed run looks for symmetries only if that is sure to take no more than this part of it."""

_FASTEST_RATE, _SLOWEST_RATE = 0.05, 0.02
_SHORT_RUN_POSITIONS, _RATE_EXPONENT = 3_000_000, 0.3
"""Past this many positions, the first learning rate falls as this power of the run's length."""
_NOISY_RATE_FACTOR = 0.4
"""Luck and secrets make results noisy, so such a game learns more slowly."""
_LEAST_WARM_RATE_FACTOR, _LEAST_PATCHED_RATE_FACTOR = 0.15, 0.4
"""A run from a trained network keeps at least this part of the rate, and more after a patch."""
_LEAST_RATE_FACTOR = 0.03
"""The learning rate falls to this fraction of its first value."""
_SETTLING_FROM = 0.2
"""Settling begins after this part of a run."""

_LAMBDA, _NOISY_LAMBDA = 0.8, 0.55
"""Under luck or secrets, the network's own values say more than the rest of one game does."""
_LEAST_STAKES, _ANTICIPATION = 0.4, 0.5
"""With simultaneous moves, steps are sized for at least these stakes, and play looks so far on."""
_MAGNET_PULL = 1.5
"""With simultaneous moves, divergence from the magnet weighs so many times the stakes."""
_VALUE_LOSS_WEIGHT, _MIXING_VALUE_LOSS_WEIGHT, _CLOSE_VALUE_LOSS_WEIGHT = 30, 10, 3
"""The values are what is learned from the game. The policy only has to follow them."""


@dataclass(frozen=True)
class Plan:
    """The sizes and the schedule of one run. The fields' names are keys in a checkpoint."""

    games: int
    """Each generation plays this many games on each board."""
    reuse: float
    """Each position is trained on this many times."""
    channels: int
    learning_rate: float
    """The run starts at this rate."""
    uses_symmetry: bool
    settle_at: Sequence[int]
    """The run takes a step of settling at each of these generations. A timed run adds to them."""

    def settled_fraction(self, generation: int) -> float:
        """Return how far the settling has got by this generation, from 0 to 1."""
        return bisect_right(self.settle_at, generation) / SETTLING_STEPS

    def learning_rate_at(self, generation: int) -> float:
        """Return the learning rate of this generation."""
        return self.learning_rate * max(1 - self.settled_fraction(generation), _LEAST_RATE_FACTOR)

    def play_config(
        self, generation: int, game: Game, survey: Survey, value_spread: float
    ) -> PlayConfig:
        """Return how this generation is played on the board of `game`, which `survey` describes.

        The config's `alpha` and `beta`, which weigh the target policy's entropy and its divergence
        from the present one, are multiples of `value_spread`. That is the usual standard deviation
        of a position's action values, so one schedule suits games of any scale.
        """
        plies, settled = max(survey.plies, 1), self.settled_fraction(generation)
        config = PlayConfig(
            alpha=0,
            beta=value_spread,
            return_lambda=_LAMBDA if is_exact(game) else _NOISY_LAMBDA,
            move_cap=int(max(200, 3 * plies)),
            draws_count_leads=wins_are_rare(survey),
        )
        if game.keeps_secrets:
            # The policy is itself the player, so it ends the sharper, the more moves its slips add
            # up over. Its steps must shrink, or bluffing and calling would chase each other in
            # circles.
            length = two_seat_plies(game, plies)
            first_alpha, last_alpha = 0.9 / length**0.25, 0.25 / length**0.5
            scale, damping = value_spread, max(1, 5 * math.sqrt(generation) / length)
            pull = 0.0
            if game.simultaneous:
                # At an equilibrium the moves of a mix are worth the same, however much is at stake.
                scale = max(value_spread, _LEAST_STAKES / math.sqrt(length))
                config = config._replace(anticipation=_ANTICIPATION / scale)
                pull = _MAGNET_PULL * scale
            beta = scale * damping / (2 if follows_closely(game) else 1) + pull
            config = config._replace(beta=beta, magnet_part=pull / beta)
        else:
            # The policy stays soft, so that it goes on exploring and can guide a search. Each game
            # begins as weak players would play it, for some part of its length.
            first_alpha, last_alpha = 0.8, 0.5
            config = config._replace(
                sharpness=6.0,
                opening_plies=max(1, int(0.15 * plies)),
                loose_plies=int(2 * plies),
                discount=1 - 0.1 / max(plies, 20),
            )
        return config._replace(
            alpha=value_spread * first_alpha * (last_alpha / first_alpha) ** settled
        )


def follows_closely(game: Game) -> bool:
    """Return whether the policy is fitted more closely, and in longer steps, than is usual.

    With secrets the policy is itself the player, and its small steps are easily lost in the noise
    of fitting the values. Two opponents who take turns keep the usual way, so that the command in
    a network's file still gives that network.
    """
    return game.simultaneous or (game.hidden_information and not game.seating.is_duel)


def value_loss_weight(game: Game) -> float:
    """Return how many times as much the loss of the values counts as that of the policy."""
    if game.simultaneous:
        return _MIXING_VALUE_LOSS_WEIGHT
    return _CLOSE_VALUE_LOSS_WEIGHT if follows_closely(game) else _VALUE_LOSS_WEIGHT


def settling_steps_due(part_done: float) -> int:
    """Return how many steps of settling a run should have taken after this part of its length."""
    settled = (part_done - _SETTLING_FROM) / (1 - _SETTLING_FROM)
    return min(max(round(settled * SETTLING_STEPS), 0), SETTLING_STEPS)


def settling_from(generation: int) -> list[int]:
    """Return the steps of a settling that begins at this generation, and ends at twice it."""
    return [
        generation + math.ceil(generation * (step + 0.5) / SETTLING_STEPS)
        for step in range(SETTLING_STEPS)
    ]


def mean_fit_seconds(surveys: Sequence[Survey], channels: int) -> float:
    """Return about how long a `NARROW` or `WIDE` network takes to train on a position, once."""
    position_bytes = fmean(survey.position_bytes for survey in surveys)
    return _FIT_SECONDS[channels] + _FIT_SECONDS_PER_BYTE * position_bytes


def make_plan(
    settings: SelfPlaySettings,
    game: Game,
    surveys: Sequence[Survey],
    workers: int,
    start: DenseNetwork | None = None,
) -> Plan:
    """Return a plan with the sizes that the settings give, and defaults for those they leave open.

    The defaults suit the game's speed, the time limit and the number of `workers`. A slow game gets
    small generations, and learns from each position several times. A short run gets a narrow
    network and a high learning rate. A run that goes on from the network `start` keeps at least
    that one's width.
    """
    plies = sum(survey.plies for survey in surveys)
    play_seconds = mean_move_seconds(surveys)
    uses_symmetry = not settings.no_symmetry
    least_channels = start.describe()["channels"] if start else 0
    if settings.seconds:
        core_seconds = workers * settings.seconds
        is_wide = least_channels > NARROW or _width_pays(surveys, core_seconds)
        channels = WIDE if is_wide else NARROW
        fit_seconds = mean_fit_seconds(surveys, channels)
        reuse = min(max(round(play_seconds / fit_seconds / _PLAY_TO_FIT_RATIO), 1), _MOST_REUSE)
        positions_in_run = core_seconds / (play_seconds + (settings.reuse or reuse) * fit_seconds)
        positions = min(max(positions_in_run / _GENERATIONS, _FEWEST_POSITIONS), _MOST_POSITIONS)
        search_seconds = len(surveys) * MOST_MOVES * play_seconds
        uses_symmetry &= search_seconds <= _SYMMETRY_PART * settings.seconds
    else:
        channels, reuse, positions = WIDE, 1, _DEFAULT_POSITIONS
        generation = settings.games * plies if settings.games else positions
        positions_in_run = (settings.generations or 1) * generation
    positions = min(positions, _MOST_BYTES / max(survey.position_bytes for survey in surveys))
    fixed_steps = settling_from(settings.settle_from) if settings.settle_from else []
    return Plan(
        games=settings.games or max(round(positions / plies), _FEWEST_GAMES),
        reuse=settings.reuse or reuse,
        channels=settings.channels or max(channels, least_channels),
        learning_rate=settings.learning_rate or _first_learning_rate(game, positions_in_run, start),
        uses_symmetry=uses_symmetry,
        settle_at=fixed_steps if settings.settle_at is None else sorted(settings.settle_at),
    )


def _width_pays(surveys: Sequence[Survey], core_seconds: float) -> bool:
    """Return whether a wide network would learn more than a narrow one, in so much time."""
    play_seconds, fit_seconds = mean_move_seconds(surveys), mean_fit_seconds(surveys, WIDE)
    is_slow = play_seconds >= _SLOW_PLAY_FACTOR * fit_seconds
    positions = core_seconds / (play_seconds + fit_seconds)
    return positions >= (_SLOW_WIDE_FROM_POSITIONS if is_slow else _WIDE_FROM_POSITIONS)


def _first_learning_rate(game: Game, positions: float, start: DenseNetwork | None) -> float:
    """Return the rate at which to start a run of so many `positions`, from the network `start`.

    A rate that suits a new network would undo more of a trained one than a short run can mend.
    """
    total, least_factor = positions, _LEAST_WARM_RATE_FACTOR
    # On another board, most of what the network knew has to be learned again.
    if start and start.knows(game.board):
        total += positions_learned(start)
        if start.staleness(game):
            least_factor = _LEAST_PATCHED_RATE_FACTOR
    rate = _FASTEST_RATE * min(_SHORT_RUN_POSITIONS / total, 1) ** _RATE_EXPONENT
    rate = max(rate, _SLOWEST_RATE) * (1 if is_exact(game) else _NOISY_RATE_FACTOR)
    return float(f"{rate * max(positions / total, least_factor):.2g}")
