"""Sharing a build's minutes out between its stages, from how fast the game was timed to be.

A build trains a table of feature weights, and then a network, Elite, as the top tier. It aims each
lower tier, which means tuning it to a wanted strength, and proves the ladder in a round robin. A
*side* is one player's moves in one game, and is the unit in which games are costed. `games` is the
game on each board, and `surveys` has what random play showed of each.
"""

import math
import time
from collections.abc import Sequence
from dataclasses import astuple, dataclass, field
from typing import NamedTuple

from pydantic import Field

from ...agents.core import Player, is_exact
from ...envs.core import Game, InputError, counted
from ...envs.io import StrictModel
from ...evaluation.believability import USUAL_WATCHED_GAMES, survey_part
from ...evaluation.calibration.ascent import BEGINNER_AIMING_FACTOR, ROOM_GAMES
from ...evaluation.play import FIRST_BLOCK, Deal, play_both_seats
from ...evaluation.presentation.wording import duration
from ..self_play.plan import FIT_SECONDS_PER_POSITION
from ..self_play.survey import Survey
from .rule_costs import RuleCosts, time_rules


class _Size(NamedTuple):
    """The games in each seat with which each tier is aimed, and with which the ladder is proved."""

    aiming: int
    proving: int
    watching: int
    """Each tier plays the novice this often."""


_SIMULATIONS = (100, 64, 48, 32, 16)
"""The searches that Elite may be given, the best first."""
_SIZES = (
    _Size(600, 300, 150),
    _Size(450, 200, 100),
    _Size(300, 150, 100),
    _Size(200, 100, 60),
    _Size(100, 50, 40),
    _Size(40, 25, 15),
)
_SIZES_WITH_SEARCH = _SIZES[:5]
"""Elite gives up its search before the proof becomes smaller than these."""
_PROVING_PART, _HARD_PART = 0.36, 0.12
"""The most of the time that goes to aiming and proving, and to training a table."""
_FIXED_SECONDS = 8
"""The time to start workers, draw the report, and export."""
_SURVEY_SIDES = 3000
"""About how many sides are played in a full survey of rare moves."""
_SEARCH_BOT_PART, _FEWEST_SEARCH_BOT_GAMES = 0.1, 5
"""The search bot gets this part of the time for aiming and proving, if that is enough games."""
LANDMARK_GAMES = 50
"""Each tier plays each of the bots that place the ladder at most this often in each seat."""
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
    watching: int = Field(default=USUAL_WATCHED_GAMES, ge=1, le=_SIZES[0].watching)
    """Each tier plays the novice this often in each seat."""
    search_bot: int = Field(default=0, ge=0, le=LANDMARK_GAMES)
    """Each tier plays the search bot this often in each seat, which is never if it is too slow."""


@dataclass(frozen=True)
class Costs:
    """What one side of one game costs, summed over the boards, in seconds on one core."""

    plain: float
    """For a network that does not search."""
    simulation: float
    """What each simulation a move adds. It is infinite where Elite is not to search."""
    rules: RuleCosts = field(default_factory=RuleCosts)
    """What the work that rests on the rules alone costs."""

    def seconds(self, proof: Proof, tiers: int, workers: int) -> float:
        """Return the expected wall-clock seconds to aim, prove and export so many `tiers`."""
        rules, part = self.rules, survey_part(proof.watching)
        tier = self.plain + rules.look
        manners = part * (_SURVEY_SIDES * self.plain + rules.trials)
        # Each tier is aimed with a third more games for checks, and then measures the room.
        room_games = 2 * min(ROOM_GAMES, proof.aiming)
        easy = 2.7 * BEGINNER_AIMING_FACTOR * proof.watching * (tier + rules.novice)
        others = 2 * tier * (2.7 * proof.aiming * (tiers - 2) + 2 * room_games * tiers)
        work = manners + easy + others + 2 * room_games * self._search(proof.simulations)
        simulations = [proof.simulations, *[0] * (tiers - 1)]
        return _MARGIN * work / workers + self.proving_seconds(simulations, proof, workers)

    def proving_seconds(self, simulations: Sequence[int], proof: Proof, workers: int) -> float:
        """Return the expected wall-clock seconds for the tournament, its report and the export.

        `simulations` has each tier's simulations a move.
        """
        tiers, rules = len(simulations), self.rules
        one_side_each = tiers * (self.plain + rules.look) + self._search(sum(simulations))
        # Each tier also plays itself again and the novice, and looks for blunders one at a time.
        sides_each = 2 * tiers * proof.proving + 2 * FIRST_BLOCK + 2 * proof.watching + 40 * tiers
        watching = 2 * proof.watching * tiers * (rules.novice + rules.review)
        survey = survey_part(proof.watching) * _SURVEY_SIDES * self.plain
        search_bot = 2 * proof.search_bot * tiers * rules.search_bot
        work = sides_each * one_side_each + watching + survey + search_bot
        return _FIXED_SECONDS + _MARGIN * work / workers

    def games_in(
        self, seconds: float, simulations: Sequence[int], proof: Proof, workers: int
    ) -> int:
        """Return the most games a matchup with which the tournament takes at most `seconds`.

        `simulations` has each tier's simulations a move. The result stays within the limits of
        `_SIZES`, even if the fewest take too long.
        """
        most, fewest = _SIZES[0].proving, _SIZES[-1].proving
        for games in range(most, fewest, -25):
            sized = proof.model_copy(update={"proving": games})
            if self.proving_seconds(simulations, sized, workers) <= seconds:
                return games
        return fewest

    def best_proof(self, seconds: float, tiers: int, workers: int) -> Proof:
        """Return the plan with the most search, and then the most games, that fits in `seconds`.

        If none fits, return the smallest.
        """
        bot_games = 0
        if self.rules.search_bot:
            affordable = _SEARCH_BOT_PART * seconds * workers / (2 * tiers * self.rules.search_bot)
            if affordable >= _FEWEST_SEARCH_BOT_GAMES:
                bot_games = min(int(affordable), LANDMARK_GAMES)
        choices = [(count, size) for count in _SIMULATIONS for size in _SIZES_WITH_SEARCH]
        choices += [(0, size) for size in _SIZES]
        proofs = [
            Proof(simulations=count, search_bot=bot_games, **size._asdict())
            for count, size in choices
        ]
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
    return Costs(plain, simulation, _rule_costs(games, surveys))


def _rule_costs(games: Sequence[Game], surveys: Sequence[Survey]) -> RuleCosts:
    """Time the work that rests on the rules alone, and return its sum over the boards."""
    by_board = [
        astuple(time_rules(game, _GOOD_GAME_LENGTH * survey.plies))
        for game, survey in zip(games, surveys, strict=True)
    ]
    return RuleCosts(*map(sum, zip(*by_board, strict=True)))


def _copy_seconds(game: Game) -> float:
    """Return the seconds that it takes to copy the first position, as each simulation must."""
    batch = game.batch()
    positions = batch.start([0]) * _TIMED_COPIES
    batch.movers(positions)
    began = time.perf_counter()
    # A host copies only when it is next asked something.
    batch.movers(batch.copy(positions, range(_TIMED_COPIES)))
    return (time.perf_counter() - began) / _TIMED_COPIES


def timed_costs(
    games: Sequence[Game], surveys: Sequence[Survey], elite: Player, deal: Deal
) -> Costs:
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
    return Costs(plain, simulation, _rule_costs(games, surveys))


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
