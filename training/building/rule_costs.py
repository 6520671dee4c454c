"""Timing the work that rests on a game's rules alone: looking for wins, and the reference bots."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from statistics import fmean

from ...agents.core import Lookout, Manner, Player, has_sudden_wins
from ...agents.simple.reference import REFERENCE_BOTS, SEARCH_SIMULATIONS
from ...agents.tables import Table
from ...envs.core import Game, State, random_walk
from ...evaluation.believability import TRIAL_GAMES, TRIAL_MOVES, is_always_as_long

_TIMED_POSITIONS, _TIMED_SECONDS = 60, 0.4
"""Each kind of work is timed on this many positions, or for about this long if that is sooner."""
_TIMED_SIMULATIONS, _STRIDE = 10, 7
_USUAL_SIGHT, _USUAL_TRIALS = 8, 4
_REPLIES_PER_REVIEW = 4
"""Going through a game looks for threats after about this many moves of each position."""


@dataclass(frozen=True)
class RuleCosts:
    """What each kind of work costs in seconds on one core, or 0 if none is done.

    All but `trials` are for a side, which is one player's moves in one game.
    """

    look: float = 0
    """This is what noticing adds to a tier's moves."""
    review: float = 0
    """This is to find out afterwards what was obvious."""
    novice: float = 0
    search_bot: float = 0
    trials: float = 0
    """This is for all the full trials that plan the tiers' manners."""


def time_rules(game: Game, plies: float, part: float) -> RuleCosts:
    """Time the work in positions from random games, for games that last `plies` moves.

    The timing takes this `part` of the usual time.
    """
    if game.copy_fault:
        return RuleCosts()
    batch, positions, moves = game.batch(), _sample_positions(game), plies / 2
    moves_tried: list[int] = []

    def side_seconds(player: Player) -> float:
        """Return the seconds that `player` takes over its moves in a game."""
        agent = player.agent(game)
        return moves * _mean_seconds(
            lambda state: agent.choose_action(state, 0, ()), positions, part
        )

    def review(state: State) -> None:
        """Do what going through a game does in one position."""
        legal = list(state.legal_actions())
        lookout = Lookout(batch, batch.position(state), state.to_move() or 0, 0, 0)
        lookout.winning_move(legal)
        for action in legal[:_REPLIES_PER_REVIEW]:
            lookout.danger(action)
        moves_tried.append(lookout.moves_tried)

    novice = side_seconds(REFERENCE_BOTS["novice"])
    small_search = REFERENCE_BOTS["search"].adjusted("simulations", _TIMED_SIMULATIONS)
    search_bot = side_seconds(small_search.in_manner(Manner()))
    search_bot *= SEARCH_SIMULATIONS / _TIMED_SIMULATIONS
    if not has_sudden_wins(game) or is_always_as_long(game):
        return RuleCosts(novice=novice, search_bot=search_bot)
    look = side_seconds(Table(manner=Manner(noticing=1, sight=_USUAL_SIGHT)))
    reviewing = moves * _mean_seconds(review, positions, part)
    trial_sides = min(2 * TRIAL_GAMES, TRIAL_MOVES / (moves * fmean(moves_tried)))
    trials = _USUAL_TRIALS * trial_sides * (look + reviewing)
    return RuleCosts(look, reviewing, novice, search_bot, trials)


def _sample_positions(game: Game) -> list[State]:
    """Return unfinished positions from random games, so ordered that any few cover all stages."""

    def copies_along(seed: int) -> list[State]:
        """Return a copy of each unfinished position of one random game."""
        state = game.new_state(seed)
        walk = random_walk(state, seed)
        return [state.search_copy(ply) for ply in walk if state.to_move() is not None]

    states = (state for seed in range(_TIMED_POSITIONS) for state in copies_along(seed))
    first = list(islice(states, _TIMED_POSITIONS))
    return [state for start in range(_STRIDE) for state in first[start::_STRIDE]]


def _mean_seconds(
    work: Callable[[State], object], positions: Sequence[State], part: float
) -> float:
    """Return the mean seconds of `work`, over the `positions` that fit in `part` of the time."""
    began, done = time.perf_counter(), 0
    while done < len(positions) and time.perf_counter() < began + part * _TIMED_SECONDS:
        work(positions[done])
        done += 1
    return (time.perf_counter() - began) / max(done, 1)
