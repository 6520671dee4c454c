"""What a side loses if it may not play a piece: the experiment for pieces that both sides have.

Giving one side another copy of a card shows little if both decks hold it and it is played anyway.
So a piece that is played in most games is also barred: one side may not play it, and the other may.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from statistics import median
from typing import Any

import numpy as np

from ...agents.core import Agent, Turns
from ...envs.core import Batch, Game, InputError, State, derive, draw, game_seeds
from ...envs.io import digest
from ..running import RUN_ID, Arena, Work
from ..stats import ERROR, share_interval
from .batch import batch_games, seated
from .metrics import Barred, Metrics
from .setup import Setup
from .tally import PLAYED

_COMMON = 0.5
"""In plays per game, by both sides together. A piece that is played this often is common."""
_FIRST_DEALS = 20
"""These show whether a piece is a move that a side can be kept from making."""
_ENOUGH_DEALS = 100
"""Only a large loss matters, so past this, barring gets a quarter of the deals."""
_LEAST_PIECES = 9
"""Rarer pieces make up this number, since a piece is judged against the others."""
_JOB_DEALS = 20
_FUTURES = 3
"""A move plays a piece by choice, and not by luck, if it does so in this many redrawn copies."""


def barred_losses(
    setup: Setup, pieces: Sequence[str], batch: Metrics, arena: Arena
) -> tuple[dict[str, Barred], set[str]]:
    """The loss from barring each common piece, and those that no move was seen to play.

    `batch` is of plain games. It has `cards` if the game counts its plays.
    """
    plays = {name: batch.cards[name].per_game.value for name in pieces if name in batch.cards}
    suspects = [name for name in pieces if plays.get(name, _COMMON) >= _COMMON]
    first = _played(setup, suspects, _FIRST_DEALS, plays, arena)
    unseen = {name for name, tally in first.items() if name in plays and not tally.seen}
    plays_by_choice = plays | {name: tally.refused / _FIRST_DEALS for name, tally in first.items()}
    ranked = sorted(plays_by_choice, key=lambda name: -plays_by_choice[name])
    common = [name for name in first if plays_by_choice[name] >= _COMMON]
    if not common:
        return {}, unseen

    others = [name for name in ranked if name not in common and plays_by_choice[name]]
    chosen = common + others[: max(_LEAST_PIECES - len(common), 0)]
    deals = max(setup.deal.games // 4, min(setup.deal.games, _ENOUGH_DEALS))
    distinct = max(round(deals * batch.distinct_games / batch.games), 1)
    shares = {
        name: share_interval(tally.free_points, distinct, ERROR / len(chosen))
        for name, tally in _played(setup, chosen, deals, plays, arena).items()
        if tally.refused
    }
    losses = {}
    for name in shares.keys() & common:
        rest = [share.value for other, share in shares.items() if other != name]
        usual = median(rest) if rest else 0.5
        value, low, high = (round(end - usual, 6) + 0.0 for end in shares[name][:3])
        losses[name] = Barred(value=value, low=low, high=high)
    return losses, unseen


@dataclass
class BarTally:
    """Of deals that are each played twice, with the piece barred to one seat and then the other."""

    free_points: list[int]
    """How many deals gave the free side 0, 1, 2, 3 and 4 half points."""
    seen: int = 0
    """The games in which a move of the barred side's was seen to play the piece."""
    refused: int = 0
    """The games in which that side had to choose another move."""


def _played(
    setup: Setup, pieces: Sequence[str], deals: int, counted: Mapping[str, float], arena: Arena
) -> dict[str, BarTally]:
    works = {piece: _Barring(setup, piece, deals, piece in counted) for piece in pieces}
    if works:
        arena.run([*works.values()])
    return {piece: work.tally for piece, work in works.items()}


class _Barring(Work[BarTally]):
    totals_type = BarTally

    def __init__(self, setup: Setup, piece: str, deals: int, is_counted: bool) -> None:
        # Every piece's games have the same players, so a worker keeps one pair of agents for all.
        players = digest([setup.game.identity(), setup.settings(), "barring"])
        bare = replace(setup, ladder=None, card_list=None)
        self._play = partial(_play, bare, piece, is_counted, RUN_ID, players)
        self.key, self.total = digest([players, piece, deals]), 2 * deals
        self.tally = BarTally([0] * 5)

    def jobs(self) -> Iterator[Callable[[], BarTally]]:
        for start in range(self.done // 2, self.total // 2, _JOB_DEALS):
            yield partial(self._play, start, min(_JOB_DEALS, self.total // 2 - start))

    def add(self, result: BarTally) -> None:
        old = self.tally
        points = np.add(old.free_points, result.free_points).tolist()
        self.load(BarTally(points, old.seen + result.seen, old.refused + result.refused))

    def spot_checks(self) -> Iterator[Callable[[], bool]]:
        """The batch and the main experiment are checked, and they play the same game."""
        return iter(())

    def save(self) -> BarTally:
        return self.tally

    def load(self, saved: BarTally) -> None:
        self.tally, self.done = saved, 2 * sum(saved.free_points)


def _play(
    setup: Setup, piece: str, is_counted: bool, run: str, key: str, start: int, count: int
) -> BarTally:
    game = setup.game
    seeds = game_seeds(derive(setup.deal.seed, "barring"), game.board, start, count).tolist()
    points, seen, refused = np.zeros(count, int), 0, 0
    with ExitStack() as stack:
        agents = seated(setup, run, key, stack)
        for seat in (0, 1):
            barred = _BarredAgent(agents[seat], game, piece, is_counted)
            pair = [barred, agents[1]] if seat == 0 else [agents[0], barred]
            for deal, (state, _) in enumerate(batch_games(setup, pair, seeds, start)):
                winner = state.winner() if state.to_move() is None else None
                points[deal] += 1 if winner is None else 2 * (winner != seat)
            seen, refused = seen + len(barred.seen), refused + len(barred.refused)
    return BarTally(np.bincount(points, minlength=5).tolist(), seen, refused)


class _BarredAgent(Agent):
    """Makes the moves of `agent`, but has it choose again where its move would play `piece`.

    A move plays the piece if it raises the game's metric `played/PIECE`. In a game that does not
    count plays, or can't before it is over, a move plays the piece if its name says so.
    """

    def __init__(self, agent: Agent, game: Game, piece: str, is_counted: bool) -> None:
        self._agent, self._game, self._piece = agent, game, piece
        self._is_counted = is_counted and not game.copy_fault
        self._longer_names = [
            other for other in game.offered_pieces() if other != piece and _says(other, piece)
        ]
        self.trusted = agent.trusted
        self.seen: set[int] = set()
        self.refused: set[int] = set()
        """Both hold games, by this seat's seed in them."""

    def choose_action(self, state: State, seed: int, moves: Sequence[int]) -> int:
        action = self._agent.choose_action(state, seed, moves)
        # A user's function takes the game's own state, whose moves we can't narrow.
        if not self.trusted:
            return action
        futures = [derive(draw(seed, len(moves)), number) for number in range(_FUTURES)]
        if not self._plays(state, action, futures[:1]):
            return action
        self.seen.add(seed)
        allowed = [each for each in state.legal_actions() if not self._plays(state, each, futures)]
        if action in allowed or not allowed:
            return action
        self.refused.add(seed)
        narrowed: Any = _Narrowed(state, allowed)
        if not self._agent.in_step:
            return self._agent.choose_action(narrowed, seed, moves)
        # The game's own batch may take only its own states, and the plain one takes any.
        turn = Turns.one(Batch(self._game), narrowed, seed, len(moves))
        return self._agent.choose_actions(turn)[0]

    def _plays(self, state: State, action: int, futures: Sequence[int]) -> bool:
        """Whether `action` plays the piece, in a copy from each of the seeds `futures`."""
        if self._is_counted:
            try:
                return all(self._raises_count(state.search_copy(seed), action) for seed in futures)
            except InputError:  # Only a finished game has to have its metrics.
                self._is_counted = False
        name = state.action_name(action)
        return _says(name, self._piece) and not any(_says(name, n) for n in self._longer_names)

    def _raises_count(self, copy: State, action: int) -> bool:
        before = copy.metrics()
        if not before:
            raise InputError("the game has no metrics until it is over")
        count = before.get(PLAYED + self._piece, 0)
        copy.play(action)
        return copy.metrics().get(PLAYED + self._piece, 0) > count


def _says(text: str, name: str) -> bool:
    """Whether `name` is in `text` as whole words, in any letter case."""
    return bool(re.search(rf"(?<![^\W_]){re.escape(name)}(?![^\W_])", text, re.IGNORECASE))


class _Narrowed:
    """A state in which only some of the legal actions are offered. Its copies offer them all."""

    def __init__(self, state: State, allowed: Sequence[int]) -> None:
        self._state, self._allowed = state, allowed

    def __getattr__(self, name: str) -> Any:
        return getattr(self._state, name)

    def legal_actions(self) -> Sequence[int]:
        return self._allowed

    def action_features(self) -> np.ndarray:
        rows = np.isin(self._state.legal_actions(), self._allowed)
        return np.asarray(self._state.action_features())[rows]
