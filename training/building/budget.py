"""Sharing a build's minutes out between its stages, from how fast the game was timed to be.

A build trains a table of feature weights, and then a network, Elite, as the top tier. It aims each
lower tier, which means tuning it to a wanted strength, and proves the ladder in a round robin. A
*side* is half the moves of a game, as between two players, and games are costed in those. `games`
is the game on each board, and `surveys` has what random play showed of each. `cores` is how many
cores' worth of time the build really gets.
"""

import math
import time
from collections.abc import Sequence
from dataclasses import astuple, dataclass, field, replace
from statistics import fmean
from typing import NamedTuple

from ...agents.core import Player
from ...agents.networks import searches_exactly
from ...envs.core import Game
from ...evaluation.believability import survey_part
from ...evaluation.calibration.ascent import BEGINNER_AIMING_FACTOR, ROOM_GAMES
from ...evaluation.play import FIRST_BLOCK, Deal, play_pair
from ...evaluation.presentation.wording import duration
from ...evaluation.running import Deadline
from ..self_play.plan import WIDE, mean_fit_seconds
from ..self_play.survey import Survey, mean_move_seconds, two_seat_plies
from ..timing import steady_timing
from .rule_costs import RuleCosts, time_rules
from .sizes import (
    FEWEST_PROFILE_GAMES,
    LANDMARK_GAMES,
    MOST_AIMING,
    SIMULATIONS,
    SIZES,
    Budget,
    Proof,
)

_SIZES_WITH_SEARCH, _SIZES_WITH_MOST_SEARCH = SIZES[:5], SIZES[:3]
"""Elite gives up any search, and the largest, before the proof becomes smaller than these."""
_LEAST_LUCKY_SEARCH = 32
"""With luck or secrets, a search smaller than this gains too little for its cost."""
_SIMULATIONS_PER_DEPTH = 5
"""With luck, each simulation replays its line, whose length is the search's log to this base."""
_BLUFFING_PLIES = 20
"""A game with secrets that is this short turns on bluffs, which a search would give away."""
_PROVING_PART, _PROVING_PART_FROM_EARLIER, _MOST_PROVING_PART = 0.3, 0.5, 0.7
"""Aiming and proving get about this part of the time, and more if the network is already trained.

If the smallest proof would take more than the last of these, the build only makes a sketch.
"""
_SLOW_PROVING_PART, _ENOUGH_GAMES, _ENOUGH_TABLE_GAMES = 0.5, 50, 150
"""They get this part if a matchup would have fewer games than these, of which the second is for
more than two seats. More training is no use to a ladder that can't be aimed or proved."""
_SMALLEST_PROOF = Proof(simulations=0, **SIZES[-1]._asdict())
_SLACK = 1.5
"""A trained player's games may cost this many times what random play suggests."""
_HARD_PART = 0.1
"""Training a table gets at most this part of the time."""
_PROVING_GAMES_STEP = 5
_WORKERS_SECONDS, _WRITING_SECONDS = 2, 6
"""It takes this long to start workers, and to draw the report and export, whatever the game."""
_WRITING_MOVES, _WRITING_SIDES = 3000, 15
"""The report and the export play about so many moves of each board, and so many sides of search."""
_SURVEY_SIDES = 3000
"""About how many sides are played in a full survey of rare moves."""
_SEARCH_BOT_PART, _FEWEST_SEARCH_BOT_GAMES = 0.1, 5
"""The search bot gets this part of the time for aiming and proving, if that is enough games."""
_FIRST_ROUND_PART = 0.75
"""The round robin's first round gets this part of the time left. The rest is for playing on."""
_START_SECONDS = 3
"""The time that a trainer needs before it learns anything."""
_TIMED_COPIES = _TIMED_GAMES = 20
_MOST_TIMED_SIMULATIONS = 32
_FORWARD_PASS_SECONDS = 6e-6
_GOOD_GAME_LENGTH = 1.4
"""Good players' games are taken to last this many times as long as random ones."""
_USUAL_STEPS, _LEAST_STEPS = 400_000, 10_000
"""The steps of PPO for a table. With time for fewer than the least, no table is trained."""


class Wishes(NamedTuple):
    """What a proof has to cover, besides the game."""

    tiers: int
    simulations: int | None = None
    """The Elite of an earlier build had this many, which are kept if there is time."""


@dataclass(frozen=True)
class Costs:
    """What one side of one game costs, summed over the boards, in seconds on one core."""

    plain: float
    """For a network that does not search."""
    simulation: float
    """What each simulation a move adds, in a small search. It is infinite if there is none."""
    move: float = 0
    """What a single move costs."""
    has_luck: bool = False
    """The game has luck, secrets or more than two sides, so a search replays its lines."""
    rules: RuleCosts = field(default_factory=RuleCosts)
    """What the work that rests on the rules alone costs."""
    places: float = 1
    """A matchup plays this many games on each opening, on average over the boards."""

    @property
    def _per_match(self) -> float:
        """Return the sides of each player in an opening of a match, as a multiple of two."""
        return max(self.places / 2, 1)

    @property
    def _per_table(self) -> float:
        """Return that multiple for a player that fills the table around a lone one."""
        return max(self.places - 1, 1)

    def seconds(self, proof: Proof, tiers: int, cores: float) -> float:
        """Return the expected wall-clock seconds to aim, prove and export so many `tiers`."""
        rules, part = self.rules, survey_part(proof.watching)
        tier = self.plain + rules.look
        manners = part * (_SURVEY_SIDES * self.plain + rules.trials)
        # Each tier is aimed with a third more games for checks, and then measures the room.
        room_games = 2 * min(ROOM_GAMES, proof.aiming)
        easy = (
            2.7 * BEGINNER_AIMING_FACTOR * proof.watching * (self._per_table * tier + rules.novice)
        )
        others = 2 * tier * (2.7 * proof.aiming * (tiers - 2) + room_games * tiers)
        work = (
            manners + easy + self._per_match * others + room_games * self._search(proof.simulations)
        )
        simulations = [proof.simulations, *[0] * (tiers - 1)]
        proving = self.proving_seconds(simulations, proof, cores)
        aiming = _WORKERS_SECONDS + work / cores
        return aiming + proving + self.writing_seconds(proof.simulations)

    def proving_seconds(self, simulations: Sequence[int], proof: Proof, cores: float) -> float:
        """Return the expected wall-clock seconds for the tournament, and the games for its report.

        `simulations` has each tier's simulations a move.
        """
        tiers, rules = len(simulations), self.rules
        one_side_each = tiers * (self.plain + rules.look) + self._search(sum(simulations))
        # Each tier also plays itself again and the novice, and looks for blunders one at a time.
        repeated = 2 * min(FIRST_BLOCK, proof.proving)
        matchups = 1 + (tiers - 1) * self.places  # Against itself, one game serves for all places.
        sides_each = 2 * matchups * proof.proving + repeated + 2 * proof.watching + 10 * tiers
        # With nothing to look for, no novice takes part in the watched games.
        novice = rules.novice / self._per_table if rules.review else 0
        watching = 2 * proof.watching * tiers * (novice + rules.review)
        survey = survey_part(proof.watching) * _SURVEY_SIDES * self.plain
        search_bot = 2 * proof.search_bot * tiers * rules.search_bot
        return (sides_each * one_side_each + watching + survey + search_bot) / cores

    def writing_seconds(self, simulations: int) -> float:
        """Return the expected seconds for the report and the export, given Elite's search."""
        return (
            _WRITING_SECONDS
            + _WRITING_MOVES * self.move
            + 2 * FEWEST_PROFILE_GAMES * self.plain
            + _WRITING_SIDES * self._search(simulations)
        )

    def first_round_games(
        self, deadline: Deadline, simulations: Sequence[int], proof: Proof, cores: float
    ) -> int:
        """Return the games a matchup for the round robin's first round, to fit the `deadline`.

        Watching the tiers costs the same however few the games, and may crowd them all out. So up
        to half of the planned games may take all of the time, and the reserve too.
        """
        usual, with_reserve = (
            self.games_in(seconds, simulations, proof, cores)
            for seconds in (
                _FIRST_ROUND_PART * deadline.seconds_left,
                deadline.seconds_with_reserve,
            )
        )
        return max(usual, min(with_reserve, proof.proving // 2))

    def games_in(
        self, seconds: float, simulations: Sequence[int], proof: Proof, cores: float
    ) -> int:
        """Return the most games a matchup with which the tournament takes at most `seconds`.

        `simulations` has each tier's simulations a move. The result is never under a few games,
        even if those take too long.
        """
        for games in range(SIZES[0].proving, SIZES[-1].proving, -_PROVING_GAMES_STEP):
            sized = proof.model_copy(update={"proving": games})
            if self.proving_seconds(simulations, sized, cores) <= seconds:
                return games
        return SIZES[-1].proving

    def best_proof(self, seconds: float, wishes: Wishes, cores: float) -> Proof:
        """Return the plan with the most search, and then the most games, that fits in `seconds`.

        An earlier build's search comes before any other. If no plan fits, return the smallest.
        """
        tiers, bot_games = wishes.tiers, 0
        if self.rules.search_bot:
            opening_seconds = 2 * tiers * self.rules.search_bot
            affordable = _SEARCH_BOT_PART * seconds * cores / opening_seconds
            if affordable >= _FEWEST_SEARCH_BOT_GAMES:
                bot_games = min(int(affordable), LANDMARK_GAMES)
        choices = [
            (wishes.simulations, size) for size in SIZES if wishes.simulations in SIMULATIONS
        ]
        choices += [
            (count, size)
            for count in SIMULATIONS
            for size in (_SIZES_WITH_MOST_SEARCH if count == SIMULATIONS[0] else _SIZES_WITH_SEARCH)
            if count >= _LEAST_LUCKY_SEARCH or not self.has_luck
        ]
        choices += [(0, size) for size in SIZES]
        proofs = [
            Proof(
                simulations=count or 0,
                search_bot=bot_games,
                most_aiming=MOST_AIMING,
                **size._asdict(),
            )
            for count, size in choices
        ]
        fitting = (proof for proof in proofs if self.seconds(proof, tiers, cores) <= seconds)
        return next(fitting, proofs[-1])

    def _search(self, simulations: int) -> float:
        """Return the seconds that so many simulations a move add to a side.

        With none it is 0, even where `simulation` is infinite.
        """
        return self.search_moves(simulations) * self.simulation if simulations else 0

    def search_moves(self, simulations: int) -> float:
        """Return about how many moves a search of one or more `simulations` has to play."""
        depth = math.log(simulations, _SIMULATIONS_PER_DEPTH) if self.has_luck else 1
        return simulations * max(depth, 1)


def is_worth_searching(game: Game, survey: Survey) -> bool:
    """Return whether Elite should search: the game has fair copies, and does not turn on bluffs.

    Where seats choose at once, a search would settle on one move where it has to mix them.
    """
    is_short = two_seat_plies(game, survey.plies) <= _BLUFFING_PLIES
    return not (game.copy_fault or game.simultaneous or (game.hidden_information and is_short))


@steady_timing()
def guessed_costs(games: Sequence[Game], surveys: Sequence[Survey], seconds: float) -> Costs:
    """Return the costs that random play suggests, for planning before any network exists.

    The work that rests on the rules is not timed if `seconds` on one core leave no room for it.
    """
    plain = simulation = move = 0
    for game, survey in zip(games, surveys, strict=True):
        moves = _GOOD_GAME_LENGTH * survey.plies / 2
        move_seconds = survey.seconds + _FORWARD_PASS_SECONDS
        move, plain = move + move_seconds, plain + moves * move_seconds
        if is_worth_searching(game, survey):
            # With more than two sides, each step of a search is a move by every seat.
            steps = game.seats if game.seating.side_count > 2 else 1
            simulation += moves * (steps * move_seconds + _copy_seconds(game))
        else:
            simulation = math.inf
    places = fmean(len(game.seating.places) for game in games)
    costs = Costs(plain, simulation, move, not searches_exactly(games[0]), places=places)
    if costs.seconds(_SMALLEST_PROOF, tiers=2, cores=1) > seconds:
        return costs
    by_board = [
        astuple(time_rules(game, _GOOD_GAME_LENGTH * survey.plies, 1 / len(games)))
        for game, survey in zip(games, surveys, strict=True)
    ]
    return replace(costs, rules=RuleCosts(*map(sum, zip(*by_board, strict=True))))


def _copy_seconds(game: Game) -> float:
    """Return the seconds that it takes to copy the first position, as each simulation must."""
    batch = game.batch()
    positions = batch.start([0]) * _TIMED_COPIES
    batch.movers(positions)
    began = time.perf_counter()
    # A host copies only when it is next asked something.
    batch.movers(batch.copy(positions, range(_TIMED_COPIES)))
    return (time.perf_counter() - began) / _TIMED_COPIES


@steady_timing()
def timed_costs(
    guessed: Costs, games: Sequence[Game], elite: Player, deal: Deal, seconds: float
) -> Costs:
    """Return the `guessed` costs, corrected by playing the trained `elite` against itself.

    That takes about so many `seconds`. `deal` gives the games' seed, random opening and move cap.
    """

    def side_seconds(simulations: int, count: int) -> float:
        """Return the mean seconds for one side, over `count` openings on each board."""
        player = elite.adjusted("simulations", simulations).adjusted("temperature", 0.3)
        agents = [player.agent(game) for game in games]
        began, sides = time.perf_counter(), 0.0
        for game, agent in zip(games, agents, strict=True):
            played = play_pair(game, [agent, agent], replace(deal, games=count))
            sides += 2 * count * len(played) / len(games)
        return (time.perf_counter() - began) / sides

    def affordable(part: float, unit: float, least: int, most: int) -> int:
        """Return how many things that take `unit` seconds fit in this `part` of the time."""
        return min(max(int(part * seconds / unit), least), most)

    plain = side_seconds(0, affordable(0.2, 4 * guessed.plain, 1, _TIMED_GAMES))
    costs = replace(guessed, plain=plain, simulation=guessed.simulation * plain / guessed.plain)
    # Few games or a small search would make a simulation look dearer than it is.
    if simulations := affordable(
        0.8, 4 * FIRST_BLOCK * costs.simulation, 0, _MOST_TIMED_SIMULATIONS
    ):
        side_seconds(1, 1)  # This only loads the compiled kernels.
        moves = 1 + costs.search_moves(simulations)
        costs = replace(costs, simulation=side_seconds(simulations, FIRST_BLOCK) / moves)
    return costs


class Timetable(NamedTuple):
    """A build's first plan."""

    budget: Budget
    is_sketch: bool
    """There is no time to aim or prove the tiers."""
    text: str


def plan_budget(
    costs: Costs,
    surveys: Sequence[Survey],
    seconds: float,
    wishes: Wishes,
    cores: float,
    *,
    needs_table: bool,
    is_trained: bool,
    is_large_table: bool = False,
) -> Timetable:
    """Return how to spend the `seconds` that are left, with the plan in words.

    A table is trained if the build `needs_table` and there is time. If the network already
    `is_trained` by an earlier build, more of the time goes to aiming and proving. So it does if
    the proof would be small, and sooner if the game `is_large_table`, with more than two seats.
    """
    # Set time aside for aiming and proving, or if those don't fit, only for the export.
    part = _PROVING_PART_FROM_EARLIER if is_trained else _PROVING_PART
    proof = costs.best_proof(part * seconds, wishes, cores)
    if proof.proving < (_ENOUGH_TABLE_GAMES if is_large_table else _ENOUGH_GAMES):
        part = max(part, _SLOW_PROVING_PART)
        proof = costs.best_proof(part * seconds, wishes, cores)
    proving_seconds = costs.seconds(proof, wishes.tiers, cores)
    least = costs.seconds(_SMALLEST_PROOF, wishes.tiers, cores)
    if is_sketch := least > _MOST_PROVING_PART * seconds:
        proving_seconds = replace(costs, plain=0).writing_seconds(0) / 2  # It has no report.
    else:  # What the proof does not need goes to playing on, and to placing the tiers.
        proving_seconds = min(max(part * seconds, proving_seconds), _SLACK * proving_seconds)
        proving_seconds = max(proving_seconds, min(_SLACK * least, _MOST_PROVING_PART * seconds))

    # Give a table its part. A step of PPO is a move by each seat.
    plies = sum(survey.plies for survey in surveys)
    move_seconds = mean_move_seconds(surveys)
    step_seconds = max(costs.places, 2) * (move_seconds + _FORWARD_PASS_SECONDS) / cores
    steps = min(int((_HARD_PART * seconds - _START_SECONDS) / step_seconds), _USUAL_STEPS)
    steps = steps // 1000 * 1000 if needs_table and steps >= _LEAST_STEPS and not is_sketch else 0
    hard_seconds = _START_SECONDS + steps * step_seconds if steps else 0

    # Elite gets the rest.
    elite_seconds = max(seconds - proving_seconds - hard_seconds, 1)
    game_seconds = plies * (move_seconds + mean_fit_seconds(surveys, WIDE)) / cores
    rough_games = float(f"{elite_seconds / game_seconds:.1g}")
    stages = [f"a table {duration(hard_seconds)}"] if steps else []
    stages.append(f"Elite {duration(elite_seconds)} (about {rough_games:,.0f} games)")
    if not is_sketch:
        stages.append(f"calibrating and proving {duration(proving_seconds)}")
    text = f"The plan, with {cores:.2g} of the cores free: {'; '.join(stages)}."
    if is_sketch:
        text += " There is no time to aim or prove the tiers, so this will be a draft."
    elif needs_table and not steps:
        text += " There is no time for a table, so every tier is a network."
    return Timetable(Budget(hard_steps=steps, proving_seconds=proving_seconds), is_sketch, text)


def minutes_to_prove(costs: Costs, wishes: Wishes, cores: float) -> int:
    """Return the minutes of a build that goes on from a draft, and has time for a modest proof."""
    modest = Proof(simulations=0, **_SIZES_WITH_SEARCH[-1]._asdict())
    return math.ceil(costs.seconds(modest, wishes.tiers, cores) / _PROVING_PART_FROM_EARLIER / 60)
