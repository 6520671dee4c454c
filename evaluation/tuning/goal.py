"""What `tune` is asked for: its targets, the numbers that may vary, and how many games to play.

A target is a range for one of the game's metrics. A search finds numbers that meet the targets, and
then the confirmation checks them on new games.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

from ...envs.core import MAX_GAMES, InputError, Seating, derive, prefix_errors
from ..balance.batch import Simulation
from ..balance.parameters import Parameter, check_distinct, find_parameter
from ..balance.setup import Setup
from ..balance.sides import DRAWS, SPREAD, has_spread, side_metrics
from ..balance.tally import WIN_KIND
from ..balance.targets import MetricTarget, parse_target
from ..ladders import check_max_games, ladder_command, typed_number
from ..running import Arena
from ..stats import Estimate, Z

MAX_PARAMETERS = 30
MIN_GAMES = 100
_MIN_DEFAULT_GAMES, _MAX_DEFAULT_GAMES = 400, 40_000
"""Without `--games`, the confirmation starts with a number of games between these."""
_PILOT_GAMES = 30
_DEFAULT_GROWTH = 16
"""By default, a confirmation may grow to this many times its first games."""
_MAX_RATE_DEVIATION = 0.5
"""No rate has a larger standard deviation than this, in one game."""
_SPREAD_MARGIN = 2.2
"""The interval of the sides' spread reaches about this far above it, over the root of the games."""


@dataclass(frozen=True)
class Goal:
    """A checked request to tune some parameters of a setup until its metrics meet the targets."""

    setup: Setup
    """Its `deal.games` is the number of games in the confirmation's first round."""
    targets: tuple[MetricTarget, ...]
    parameters: tuple[Parameter, ...]
    insets: tuple[float, ...]
    """The search aims this far inside each target, so that the confirmation can prove it."""
    max_games: int
    """The confirmation stops at this many games. A resumed run may raise the limit."""

    def settings(self) -> dict[str, Any]:
        """Return everything that decides the search, which a resumed run has to match."""
        targets = [f"{target.metric} {target}" for target in self.targets]
        ranges = [f"{each.name} {each.low:g}:{each.high:g}" for each in self.parameters]
        return self.setup.settings() | {"the targets": targets, "what may vary": ranges}


def make_goal(
    setup: Setup,
    targets: Sequence[str],
    vary: Sequence[str],
    games: int | None,
    max_games: int | None = None,
) -> Goal:
    """Return the goal that the options of `tune` describe, or raise `InputError`.

    A target reads like "turns=9:11", and an item of `vary` is NAME or NAME=LOW:HIGH. The
    confirmation starts with `games` and may grow to `max_games`, and None picks a default for
    either. This plays a few games, which show the game's metrics and how many games each target
    needs.
    """
    # Check the options.
    assert setup.ladder
    if not targets or not vary:
        raise InputError(
            "give a --target, such as turns=10, and a number to --vary. "
            f"`{ladder_command('options', setup.ladder.origin)}` lists the game's"
        )
    if len(vary) > MAX_PARAMETERS:
        raise InputError(f"--vary: {len(vary)} numbers are past the limit of {MAX_PARAMETERS}")
    if games is not None and not MIN_GAMES <= games <= MAX_GAMES:
        raise InputError(f"--games confirms the result: give {MIN_GAMES} or more, not {games}")
    check_max_games(max_games, least=games or MIN_GAMES)
    parameters = tuple(_parse_parameter(setup, text) for text in vary)
    check_distinct(parameters)

    # Match the targets to the metrics of a pilot batch.
    pilot = _pilot_metrics(setup)
    parsed_targets = tuple(_parse_target(text, pilot) for text in targets)
    _check_compatible(parsed_targets, setup.game.seating)
    deviations = {
        target: _standard_deviation(target, pilot[target.metric]) for target in parsed_targets
    }

    # By default, play enough games for each interval to be half as wide as its target.
    needed = max((2 * Z * sigma / target.scale) ** 2 for target, sigma in deviations.items())
    default_games = min(max(100 * round(needed / 100), _MIN_DEFAULT_GAMES), _MAX_DEFAULT_GAMES)
    games = games or min(default_games, max_games or default_games)
    insets = tuple(_inset(target, sigma, games) for target, sigma in deviations.items())
    return Goal(
        setup=replace(setup, deal=replace(setup.deal, games=games)),
        targets=parsed_targets,
        parameters=parameters,
        insets=insets,
        max_games=max_games or min(_DEFAULT_GROWTH * games, MAX_GAMES),
    )


def _parse_target(text: str, pilot: dict[str, Estimate]) -> MetricTarget:
    """Parse a `--target`. A spread from 0 has no lower end, so that none is too even."""
    target = parse_target(text, pilot, "--target")
    return replace(target, low=-math.inf) if target.metric == SPREAD and target.low <= 0 else target


def _inset(target: MetricTarget, sigma: float, games: int) -> float:
    """Return how far inside `target` to aim, so that a confirmation of `games` can prove it.

    `sigma` is the metric's standard deviation in one game.
    """
    if target.metric == SPREAD and math.isinf(target.low):
        return min(_SPREAD_MARGIN / math.sqrt(games), target.high / 2)
    return min(Z * sigma / math.sqrt(games), target.scale / 2) or target.scale / 2


def _pilot_metrics(setup: Setup) -> dict[str, Estimate]:
    """Play a few games of `setup`, with a seed of their own, and return their metrics."""
    deal = replace(setup.deal, games=_PILOT_GAMES, seed=derive(setup.deal.seed, "pilot"))
    with Arena(workers=1) as arena:
        pilot = Simulation(replace(setup, deal=deal), count_usage=False)
        arena.run([pilot])
    return pilot.metrics().metrics


def _standard_deviation(target: MetricTarget, pilot: Estimate) -> float:
    """Return the standard deviation of the target's metric in one game, or 0 if it is unknown.

    `pilot` is the metric's estimate from a few games. A rate is given the largest possible, 0.5.
    """
    if target.is_rate:
        return _MAX_RATE_DEVIATION
    return pilot.margin / Z * math.sqrt(pilot.samples) if math.isfinite(pilot.margin) else 0


def _parse_parameter(setup: Setup, text: str) -> Parameter:
    """Return the parameter that a `--vary` option (NAME or NAME=LOW:HIGH) names, with its range."""
    with prefix_errors(f"--vary {text}"):
        name, _, range_text = text.rpartition("=") if "=" in text else (text, "", ":")
        parameter = find_parameter(setup, name)
        if range_text.count(":") != 1:
            example = f"{parameter.name}={parameter.low:g}:{parameter.high:g}"
            raise InputError(f"write NAME=LOW:HIGH, as in {example}")
        defaults = parameter.low, parameter.high
        low, high = (
            parameter.checked(typed_number(part)) if part.strip() else default
            for part, default in zip(range_text.split(":"), defaults, strict=True)
        )
        if low >= high:
            raise InputError("the range leaves no choice: put a lower number first")
    return replace(parameter, low=low, high=high)


def _check_compatible(targets: Sequence[MetricTarget], seating: Seating) -> None:
    """Raise `InputError` if a metric has two targets, or the targets can't all be met.

    They can't if they ask the rates of wins and draws to add up to over 100%, or those of all the
    sides to add up to less.
    """
    for one, other in combinations(targets, 2):
        if one.metric == other.metric:
            raise InputError(f"--target: {one.metric} is named twice: give it one range, LOW:HIGH")
    win_kinds = {target.metric for target in targets if target.metric.startswith(WIN_KIND)}
    sides = {*side_metrics(seating)}
    for exclusive in (sides | {DRAWS} if seating.is_duel else sides, {*win_kinds, DRAWS}):
        group = [target for target in targets if target.metric in exclusive]
        if sum(max(target.low, 0) for target in group) > 1:
            names = " and ".join(target.metric for target in group)
            raise InputError(f"--target: {names} can't add up to over 100%: lower one")
    highs = [target.high for target in targets if target.metric in sides]
    if has_spread(seating) and len(highs) == len(sides) and sum(highs) < 1:
        raise InputError("--target: the sides' win rates always add up to 100%: raise one")
