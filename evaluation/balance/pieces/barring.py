"""The barring experiment, which measures what a side loses if it may not play a piece.

Giving one side another copy of a card shows little if every deck holds it and it is played anyway.
So a *common* piece, which is played in most games, is also barred: one side may not play it, and
the others may.

A *deal* is several games on the same seeds, with the piece barred to each side in turn. A side with
no rival plays once barred and once free.
"""

import re
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from statistics import median
from typing import Any

import numpy as np

from ....agents.core import Agent, Turns
from ....envs.core import Batch, Game, InputError, Seating, State, derive, draw, game_seeds
from ....envs.io import digest
from ...play import games_of_pair
from ...running import RUN_ID, Arena, Work
from ...stats import ERROR, share_interval
from ..batch import borrow_agents, play_batch_games
from ..metrics import BarringLoss, Metrics
from ..setup import Setup
from ..sides import deal_swing, even_rate
from ..tally import PLAYED, winner_if_over

_COMMON_PLAYS = 0.5
"""A piece is common if all the sides together play it at least this often per game."""
_PILOT_DEALS = 20
"""This many deals show whether a side can be kept from playing a piece."""
_ENOUGH_DEALS = 100
"""Only a large loss matters, so beyond this many deals, barring gets a quarter of `--games`."""
_MIN_PIECES = 9
"""Rarer pieces are barred too, up to this number, since a piece is judged against the others."""
_DEALS_PER_JOB = 20
_SAMPLED_FUTURES = 3
"""A move plays a piece by choice, and not by luck, if it does so in this many redrawn copies."""


def measure_barring(
    setup: Setup, pieces: Sequence[str], batch: Metrics, arena: Arena
) -> tuple[dict[str, BarringLoss], set[str]]:
    """Return the loss from barring each common piece, and the common pieces that can't be barred.

    A loss is a fraction of the games' points, less the median loss for the other pieces. A piece
    can't be barred if no move is seen to play it. `batch` holds the metrics of ordinary games,
    which show how often each piece is played if the game counts that. The deals are played in
    `arena`.
    """
    # Run a pilot on each piece that may be common, to see how often a side chooses to play it.
    plays = {name: batch.cards[name].per_game.value for name in pieces if name in batch.cards}
    suspects = [name for name in pieces if plays.get(name, _COMMON_PLAYS) >= _COMMON_PLAYS]
    pilot = _bar_each(setup, suspects, _PILOT_DEALS, plays, arena)
    unbarrable = {name for name, tally in pilot.items() if name in plays and not tally.seen}
    plays_by_choice = plays | {name: tally.refused / _PILOT_DEALS for name, tally in pilot.items()}
    common = [name for name in pilot if plays_by_choice[name] >= _COMMON_PLAYS]
    if not common:
        return {}, unbarrable

    # Bar the common pieces in earnest, with enough others to compare them with.
    ranked = sorted(plays_by_choice, key=lambda name: -plays_by_choice[name])
    others = [name for name in ranked if name not in common and plays_by_choice[name]]
    chosen = common + others[: max(_MIN_PIECES - len(common), 0)]
    deals = max(setup.deal.games // 4, min(setup.deal.games, _ENOUGH_DEALS))
    distinct = max(round(deals * batch.distinct_games / batch.games), 1)
    seating = setup.game.seating
    no_loss = 1 - even_rate(seating)
    free_side_shares = {
        name: share_interval(tally.free_points, distinct, ERROR / len(chosen), par=no_loss)
        for name, tally in _bar_each(setup, chosen, deals, plays, arena).items()
        if tally.refused
    }

    # Measure each common piece's loss from the median of the other pieces.
    losses, games_per_barred_game = {}, games_of_pair(seating) // seating.side_count
    for name in free_side_shares.keys() & common:
        own = free_side_shares[name]
        rest = [share.value for other, share in free_side_shares.items() if other != name]
        usual = median(rest) if rest else no_loss
        value, low, high = (round(games_per_barred_game * (x - usual), 6) + 0.0 for x in own[:3])
        losses[name] = BarringLoss(value=value, low=low, high=high)
    return losses, unbarrable


@dataclass
class BarringTally:
    """The totals of deals that are played with the piece barred to each side in turn.

    The field names are keys in saved progress.
    """

    free_points: list[int]
    """This counts the deals in which the barred sides missed 0, 1, 2 and so on of the pots' points.

    With no rival, the points that the side took in its free game count too.
    """
    seen: int = 0
    """This counts the games in which the barred side chose a move that would play the piece."""
    refused: int = 0
    """This counts the games in which the barred side then had to choose another move."""


def _bar_each(
    setup: Setup, pieces: Sequence[str], deals: int, counted: Container[str], arena: Arena
) -> dict[str, BarringTally]:
    """Bar each of `pieces` for this many `deals`, and return each piece's tally.

    `counted` holds the pieces whose plays the game's metrics count.
    """
    works = {piece: _Barring(setup, piece, deals, piece in counted) for piece in pieces}
    if works:
        arena.run([*works.values()])
    return {piece: work.tally for piece, work in works.items()}


class _Barring(Work[BarringTally]):
    """The work of playing some deals with one piece barred.

    `is_counted` says that the game's metrics count the plays of this piece.
    """

    totals_type = BarringTally

    def __init__(self, setup: Setup, piece: str, deals: int, is_counted: bool) -> None:
        # Every piece's games have the same players, so a worker keeps one set of agents for all.
        agents_key = digest([setup.game.identity(), setup.settings(), "barring"])
        self._play = partial(
            _play_barred_deals, setup.for_workers(), piece, is_counted, RUN_ID, agents_key
        )
        self._deals, self._games_per_deal = deals, games_of_pair(setup.game.seating)
        self.key, self.total = digest([agents_key, piece, deals]), self._games_per_deal * deals
        self.tally = BarringTally([0] * _deal_outcomes(setup.game.seating))

    def jobs(self) -> Iterator[Callable[[], BarringTally]]:
        """Yield a job for each block of deals that is still to be played."""
        for start in range(self.done // self._games_per_deal, self._deals, _DEALS_PER_JOB):
            yield partial(self._play, start, min(_DEALS_PER_JOB, self._deals - start))

    def add(self, result: BarringTally) -> None:
        """Add one job's tally to the piece's."""
        old = self.tally
        points = np.add(old.free_points, result.free_points).tolist()
        self.load(BarringTally(points, old.seen + result.seen, old.refused + result.refused))

    def spot_checks(self) -> Iterator[Callable[[], bool]]:
        """Yield no checks that a resumed run repeats, since the run's other work makes those."""
        return iter(())

    def save(self) -> BarringTally:
        """Return the tally so far, for the arena to save."""
        return self.tally

    def load(self, saved: BarringTally) -> None:
        """Carry on from a saved tally."""
        self.tally, self.done = saved, self._games_per_deal * sum(saved.free_points)


def _deal_outcomes(seating: Seating) -> int:
    """Return how many totals a deal can have: from no points to those of all its games."""
    return games_of_pair(seating) * seating.pot + 1


def _play_barred_deals(
    setup: Setup, piece: str, is_counted: bool, run_id: str, key: str, start: int, count: int
) -> BarringTally:
    """Play `count` deals from number `start` with `piece` barred, and return their tally.

    `is_counted` says that the game's metrics count the piece's plays. A worker reuses its agents
    for all jobs with the same `run_id` and `key`.
    """
    game, seating = setup.game, setup.game.seating
    seeds = game_seeds(derive(setup.deal.seed, "barring"), game.board, start, count).tolist()
    barred_sides = seating.sides if seating.side_count > 1 else [*seating.sides, ()]
    winners_by_side, seen, refused = [], 0, 0
    with ExitStack() as stack:
        agents = borrow_agents(setup, run_id, key, stack)
        for side in barred_sides:
            barred = {seat: _BarredAgent(agents[seat], game, piece, is_counted) for seat in side}
            seated = [barred.get(seat, agent) for seat, agent in enumerate(agents)]
            games = play_batch_games(setup, seated, seeds, start)
            winners_by_side.append([winner_if_over(state) for state, _ in games])
            seen += sum(len(agent.seen) for agent in barred.values())
            refused += sum(len(agent.refused) for agent in barred.values())
    with_no_loss = (len(barred_sides) - 1) * seating.pot
    deals = zip(*winners_by_side, strict=True)
    free_points = [with_no_loss - deal_swing(seating, winners) for winners in deals]
    outcomes = np.bincount(free_points, minlength=_deal_outcomes(seating)).tolist()
    return BarringTally(outcomes, seen, refused)


class _BarredAgent(Agent):
    """An agent that follows `agent`, but has it choose again whenever its move would play `piece`.

    A move plays the piece if it raises the game's metric `played/PIECE`. In a game that does not
    count plays, or can't before it is over, a move plays the piece if its name says so.
    """

    def __init__(self, agent: Agent, game: Game, piece: str, is_counted: bool) -> None:
        self._agent, self._game, self._piece = agent, game, piece
        self._is_counted = is_counted and not game.copy_fault
        self._longer_names = [
            other for other in game.offered_pieces() if other != piece and _mentions(other, piece)
        ]
        self.trusted = agent.trusted
        self.seen: set[int] = set()
        self.refused: set[int] = set()
        """Both sets identify games by this seat's seed, and feed the counts of `BarringTally`."""
        self._plays_by_others: dict[int, float] = {}
        """For each future of the present move, by its seed, these plays are not the mover's."""

    def choose_action(self, state: State, seed: int, moves: Sequence[int]) -> int:
        """Return the agent's move, or its choice among the rest if that move plays the piece.

        Such a game is noted in `seen` and `refused`. The piece is still played if no other move is
        legal, or if the agent is a user's own code, whose choices can't be narrowed.
        """
        action = self._agent.choose_action(state, seed, moves)
        # A user's function takes the game's own state, whose moves we can't narrow.
        if not self.trusted:
            return action
        future_seeds = [
            derive(draw(seed, len(moves)), number) for number in range(_SAMPLED_FUTURES)
        ]
        self._plays_by_others = {}
        if not self._plays_piece(state, action, future_seeds[:1]):
            return action
        self.seen.add(seed)
        allowed = [
            other
            for other in state.legal_actions()
            if not self._plays_piece(state, other, future_seeds)
        ]
        if action in allowed or not allowed:
            return action
        self.refused.add(seed)
        narrowed: Any = _NarrowedState(state, allowed)
        if not self._agent.in_step:
            return self._agent.choose_action(narrowed, seed, moves)
        # The game's own batch may take only its own states, and the plain one takes any.
        turn = Turns.single(Batch(self._game), narrowed, seed, len(moves))
        return self._agent.choose_actions(turn)[0]

    def _plays_piece(self, state: State, action: int, future_seeds: Sequence[int]) -> bool:
        """Return whether `action` plays the piece, however the luck falls.

        It is tried on one copy of `state` for each of `future_seeds`, which redraws the luck. If
        plays can't be counted, the move's name decides, now and from then on.
        """
        if self._is_counted:
            try:
                return all(
                    self._plays_added(state, action, seed) > self._others_plays(state, seed)
                    for seed in future_seeds
                )
            except InputError:  # Only a finished game has to have its metrics.
                self._is_counted = False
        name = state.action_name(action)
        return _mentions(name, self._piece) and not any(
            _mentions(name, n) for n in self._longer_names
        )

    def _others_plays(self, state: State, seed: int) -> float:
        """Return the plays that are added on the copy from `seed` whatever the mover chooses.

        Where seats choose at once, the copy plays a guess at the others' moves with the mover's.
        """
        if not self._game.simultaneous:
            return 0
        if seed not in self._plays_by_others:
            added = (self._plays_added(state, action, seed) for action in state.legal_actions())
            self._plays_by_others[seed] = min(added)
        return self._plays_by_others[seed]

    def _plays_added(self, state: State, action: int, seed: int) -> float:
        """Play `action` on a copy from `seed`, and return the rise in the piece's plays."""
        copy = state.search_copy(seed)
        before = copy.metrics()
        if not before:
            raise InputError("the game has no metrics until it is over")
        count = before.get(PLAYED + self._piece, 0)
        copy.play(action)
        return copy.metrics().get(PLAYED + self._piece, 0) - count


def _mentions(text: str, name: str) -> bool:
    """Return whether `name` is in `text` as whole words, in any letter case."""
    return bool(re.search(rf"(?<![^\W_]){re.escape(name)}(?![^\W_])", text, re.IGNORECASE))


class _NarrowedState:
    """A view of a state that offers only some of its legal actions. Copies offer them all."""

    def __init__(self, state: State, allowed: Sequence[int]) -> None:
        self._state, self._allowed = state, allowed

    def __getattr__(self, name: str) -> Any:
        return getattr(self._state, name)

    def legal_actions(self) -> Sequence[int]:
        """Return only the allowed actions."""
        return self._allowed

    def action_features(self) -> np.ndarray:
        """Return the features of the allowed actions, with shape (actions, features)."""
        rows = np.isin(self._state.legal_actions(), self._allowed)
        return np.asarray(self._state.action_features())[rows]
