"""Sharing a build's minutes out between its stages, from how fast the game was timed to be.

A build trains a table of feature weights, and then a network, Elite, as the top tier. It aims each
lower tier, which means tuning it to a wanted strength, and proves the ladder in a round robin. A
*side* is one player's moves in one game, and is the unit in which games are costed. `games` is the
game on each board, and `surveys` has what random play showed of each.
"""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pydantic import Field

from ...agents.core import Player, is_exact
from ...envs.core import Game, InputError, counted
from ...envs.io import StrictModel
from ...evaluation.calibration.descent import MOST_RUNGS, RATING_GAMES
from ...evaluation.play import FIRST_BLOCK, Deal, play_both_seats
from ...evaluation.presentation.wording import duration
from ..self_play.plan import FIT_SECONDS_PER_POSITION
from ..self_play.survey import Survey


class _Size(NamedTuple):
    """The games in each seat with which each tier is aimed, and with which the ladder is proved."""

    aiming: int
    proving: int


_SIMULATIONS = (100, 64, 48, 32, 16)
"""The searches that Elite may be given, the best first."""
_SIZES = (_Size(600, 300), _Size(450, 200), _Size(300, 150), _Size(200, 100), _Size(100, 50))
_SIZES_WITH_SEARCH = _SIZES[:2]
"""Elite gives up its search before the proof becomes smaller than these."""
_PROVING_PART, _HARD_PART = 0.3, 0.12
"""The most of the time that goes to aiming and proving, and to training a table."""
_FIXED_SECONDS = 8
"""The time to start workers, draw the report, and export."""
_START_SECONDS = 3
"""The time that a trainer needs before it learns anything."""
_LEAST_SELF_PLAY_GAMES = 1000
"""With fewer, Elite is little better than chance."""
_TIMING_SECONDS = 3
"""About how long Elite's search is timed for."""
_TIMED_COPIES = _TIMED_GAMES = 20
_MARGIN = 1.2
"""Estimates are multiplied by this, so that a build ends early rather than late."""
_FORWARD_PASS_SECONDS = 12e-6
_GOOD_GAME_LENGTH = 1.4
"""Good players' games are taken to last this many times as long as random ones."""
_USUAL_STEPS, _LEAST_STEPS = 400_000, 10_000
"""The steps of PPO for a table. With time for fewer than the least, no table is trained."""


class Proof(StrictModel):
    """The plan for all that follows training: Elite's simulations a move, and the games to play.

    `aiming` and `proving` count a matchup's games in each seat, in those two stages.
    """

    simulations: int = Field(ge=0, le=max(_SIMULATIONS))
    aiming: int = Field(ge=1, le=_SIZES[0].aiming)
    proving: int = Field(ge=1, le=_SIZES[0].proving)
    """This is only the plan. The time that is left after aiming decides."""


@dataclass(frozen=True)
class Costs:
    """What one side of one game costs, summed over the boards, in seconds on one core."""

    plain: float
    """For a network that does not search."""
    simulation: float
    """What each simulation a move adds. It is infinite where Elite is not to search."""

    def seconds(self, proof: Proof, tiers: int, workers: int) -> float:
        """Return the expected wall-clock seconds to aim, prove and export so many `tiers`."""
        # Each rung meets two others, and each tier is aimed with a fifth more games for checks.
        aiming_games = 2 * proof.aiming
        plain_sides = 8 * RATING_GAMES * (MOST_RUNGS + 2) + 2.4 * aiming_games * (tiers - 1)
        # Elite searches while it is rated and aimed at, and the next tier a third as much.
        searching_sides = 5 * RATING_GAMES + aiming_games + 2 * aiming_games / 3
        work = plain_sides * self.plain + searching_sides * self._search(proof.simulations)
        simulations = [proof.simulations, proof.simulations // 3, *[0] * (tiers - 2)]
        return _MARGIN * work / workers + self.proving_seconds(simulations, proof.proving, workers)

    def proving_seconds(self, simulations: Sequence[int], games: int, workers: int) -> float:
        """Return the expected wall-clock seconds for the round robin, its report and the export.

        `simulations` has each tier's simulations a move, and `games` is the games in each matchup.
        """
        tiers = len(simulations)
        one_side_each = tiers * self.plain + self._search(sum(simulations))
        # Each tier also plays itself again, and looks for blunders one position at a time.
        sides_each = 2 * tiers * games + 2 * FIRST_BLOCK + 40 * tiers
        return _FIXED_SECONDS + _MARGIN * sides_each * one_side_each / workers

    def games_in(self, seconds: float, simulations: Sequence[int], workers: int) -> int:
        """Return the most games a matchup with which the round robin takes at most `seconds`.

        `simulations` has each tier's simulations a move. The result stays within the limits of
        `_SIZES`, even if the fewest take too long.
        """
        most, fewest = _SIZES[0].proving, _SIZES[-1].proving
        for games in range(most, fewest, -25):
            if self.proving_seconds(simulations, games, workers) <= seconds:
                return games
        return fewest

    def best_proof(self, seconds: float, tiers: int, workers: int) -> Proof:
        """Return the plan with the most search, and then the most games, that fits in `seconds`.

        If none fits, return the smallest.
        """
        choices = [(count, size) for count in _SIMULATIONS for size in _SIZES_WITH_SEARCH]
        choices += [(0, size) for size in _SIZES]
        proofs = [Proof(simulations=count, **size._asdict()) for count, size in choices]
        fitting = (proof for proof in proofs if self.seconds(proof, tiers, workers) <= seconds)
        return next(fitting, proofs[-1])

    def _search(self, simulations: int) -> float:
        """Return the seconds that so many simulations a move add to a side.

        With none it is 0, even where `simulation` is infinite.
        """
        return simulations * self.simulation if simulations else 0


class Budget(StrictModel):
    """What a build sets aside for its other stages. Training Elite gets the rest of the time."""

    hard_steps: int = Field(ge=0)
    """The steps of PPO for a table, or 0 if there is to be none."""
    proving_seconds: float = Field(ge=0)


def is_worth_searching(game: Game) -> bool:
    """Return whether Elite should search: the game has no luck or secrets, and can be copied.

    With luck or secrets a simulation sees one future of many, and gains little for its cost.
    """
    return is_exact(game) and not game.copy_fault


def guessed_costs(games: Sequence[Game], surveys: Sequence[Survey]) -> Costs:
    """Return the costs that random play suggests, for planning before any network exists."""
    plain = simulation = 0
    for game, survey in zip(games, surveys, strict=True):
        moves = _GOOD_GAME_LENGTH * survey.plies / 2
        move_seconds = survey.seconds + _FORWARD_PASS_SECONDS
        plain += moves * move_seconds
        if is_worth_searching(game):
            simulation += moves * (move_seconds + _copy_seconds(game))
        else:
            simulation = math.inf
    return Costs(plain, simulation)


def _copy_seconds(game: Game) -> float:
    """Return the seconds that it takes to copy the first position, as each simulation must."""
    batch = game.batch()
    positions = batch.start([0]) * _TIMED_COPIES
    batch.movers(positions)
    began = time.perf_counter()
    # A host copies only when it is next asked something.
    batch.movers(batch.copy(positions, range(_TIMED_COPIES)))
    return (time.perf_counter() - began) / _TIMED_COPIES


def timed_costs(games: Sequence[Game], elite: Player, deal: Deal) -> Costs:
    """Return the costs as measured by playing the trained `elite` against itself for some seconds.

    `deal` gives those games' seed, random opening and move cap.
    """

    def side_seconds(game: Game, player: Player, count: int) -> float:
        """Return the mean seconds for one side, over 2 × `count` games of `player` with itself."""
        agents, began = [player.agent(game)] * 2, time.perf_counter()
        play_both_seats(
            game, agents, Deal(count, deal.seed, deal.opening_plies, move_cap=deal.move_cap)
        )
        return (time.perf_counter() - began) / (4 * count)

    plain = simulation = 0
    for game in games:
        # This first game only loads the compiled kernels.
        side_seconds(game, elite.adjusted("simulations", 2 if is_worth_searching(game) else 0), 1)
        unsearched = side_seconds(game, elite.adjusted("temperature", 0.3), _TIMED_GAMES)
        plain += unsearched
        if not is_worth_searching(game):
            simulation = math.inf
            continue
        # Few games or a small search would make a simulation look dearer than it is.
        count = min(max(int(_TIMING_SECONDS / (4 * FIRST_BLOCK * unsearched)), 2), 32)
        searched = side_seconds(game, elite.adjusted("simulations", count), FIRST_BLOCK)
        simulation += searched / (count + 1)
    return Costs(plain, simulation)


def plan_budget(
    games: Sequence[Game],
    surveys: Sequence[Survey],
    seconds: float,
    spent: float,
    tiers: int,
    workers: int,
) -> tuple[Budget, str]:
    """Return the budget for a build of `seconds`, of which `spent` are gone, and the plan in words.

    Raises InputError, with the minutes that would do, if the game is too slow for that time.
    """
    # Set time aside for aiming and proving.
    costs, left = guessed_costs(games, surveys), seconds - spent
    proof = costs.best_proof(_PROVING_PART * left, tiers, workers)
    proving_seconds = costs.seconds(proof, tiers, workers)

    # Give a table its part, if the game has features. A step of PPO is a move by each side.
    plies = sum(survey.plies for survey in surveys)
    move_seconds = sum(survey.plies * survey.seconds for survey in surveys) / plies
    step_seconds = 2 * (move_seconds + _FORWARD_PASS_SECONDS) / workers
    steps = min(int(_HARD_PART * left / step_seconds), _USUAL_STEPS) if games[0].features else 0
    steps = steps // 1000 * 1000 if steps >= _LEAST_STEPS else 0
    hard_seconds = _START_SECONDS + steps * step_seconds if steps else 0

    # Elite gets the rest, which must be enough to learn something.
    game_seconds = plies * (move_seconds + FIT_SECONDS_PER_POSITION) / workers
    elite_seconds = left - proving_seconds - hard_seconds
    least = max(_LEAST_SELF_PLAY_GAMES * game_seconds, _START_SECONDS)
    timing = (
        f"A move takes {duration(move_seconds)}, and a random game {plies / len(games):,.0f} moves"
    )
    cores = counted(workers, "core")
    if elite_seconds < least:
        needed = math.ceil(_MARGIN * (spent + proving_seconds + least) / (1 - _HARD_PART) / 60)
        raise InputError(
            f"{games[0].name} is too slow for --minutes {seconds / 60:g} on {cores}. "
            f"{timing}. So the smallest proof of a ladder takes {duration(proving_seconds)}, and "
            f"the least training {duration(least)}. Give --minutes {needed} or more, name fewer "
            "--boards, or make the rules quicker"
        )

    rough_games = float(f"{elite_seconds / game_seconds:.1g}")
    stages = [f"a table {duration(hard_seconds)}"] if steps else []
    stages.append(f"Elite {duration(elite_seconds)} (about {rough_games:,.0f} games)")
    stages.append(f"calibrating and proving {duration(proving_seconds)}")
    text = f"{timing}.\nThe plan, on {cores}: {'; '.join(stages)}."
    if games[0].features and not steps:
        text += " There is no time for a table, so every tier is a network."
    return Budget(hard_steps=steps, proving_seconds=proving_seconds), text
