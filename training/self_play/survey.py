"""Surveying a game by random play, to learn how to encode it for a network and how large it is.

The games are the same on every run, so only the timing can differ. A sight is a `RawPositions`:
what the seats to move could see in some positions, before it is encoded.
"""

import math
import pickle
import time
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from itertools import chain, count
from typing import Any

import numpy as np

from ...agents.encoding.encoding import Encoding, RawPositions
from ...agents.encoding.sides import ObservedMove, find_seat_lists, lists_in
from ...agents.encoding.survey import learn_layout
from ...agents.networks import Finish, Payoff, finishes
from ...envs.core import (
    LOST,
    MAX_PLIES,
    WON,
    Batch,
    Game,
    InputError,
    LegalActions,
    Positions,
    State,
    random_games,
    random_walk,
)
from ...envs.user.blame import attempt
from ..timing import steady_timing

MAX_LEGAL = 20_000
"""A position may have at most this many legal actions."""
MAX_GAME_BYTES = 48 << 20
"""One game's samples may take at most this much. Self-play holds eight games or more at a time."""

_POSITIONS = 5000
"""The survey stops once it has sampled this many positions."""
_GAMES_PER_WAVE = 16
"""Random games are played in waves of this many."""
_WAVES = 100
"""The survey stops after this many waves, however few positions they had."""
_NUMBERS = 12_000_000
"""A wide game's sample is cut short at this many numbers, to keep it within about 100 MB."""
_ACTION_SIZE = 5
"""A legal action takes as much memory as this many numbers."""
_EARLY_PLIES = 100
"""Every position of a game is sampled until this ply."""
_LATE_STRIDE, _THINNING_PLIES = 7, 1000
"""After that, samples are `_LATE_STRIDE` plies apart, and as many more every `_THINNING_PLIES`."""
_LONG_PLIES, _LONG_GAMES = 5000, 4
"""Only `_LONG_GAMES` games of a wave are played on past `_LONG_PLIES`."""
_SEEN_MOVES = 800
"""About this many moves are watched for every two seats, to find an observation's seat lists."""
_TIMED_SAMPLES = 20
"""The encoding is timed on about this many of the sampled plies."""
_RARE_WINS = 0.05
"""Wins are rare if less than this fraction of random games has a winner."""


@dataclass(frozen=True)
class Survey:
    """What random play has shown of a game on one board."""

    encoding: Encoding
    """This turns the game's positions into a network's inputs."""
    plies: float
    """A random game lasts this many plies, on average."""
    results: list[Finish]
    """These are the `finishes` of the games that ended."""
    seconds: float
    """Playing and encoding one position takes this long."""
    position_bytes: float
    """One position takes this much memory once it is encoded."""
    slot_means: np.ndarray
    """Each number of the flattened observation has this mean. It is empty if there is none."""
    part: float
    """The survey had this part of the usual size, and so do the games that a network records."""


@steady_timing()
def survey_boards(games: Sequence[Game], is_shared: bool, part: float = 1) -> list[Survey]:
    """Return a survey of each of a game's boards, with this `part` of the usual random games.

    If the network `is_shared` by the boards, so is the encoding.
    """
    if not is_shared:
        return [survey_game(game, part) for game in games]
    samples = [_sample_game(game, part / len(games)) for game in games]
    encoding = _learn_encoding(games[0], samples)
    return [_measure(game, each, encoding) for game, each in zip(games, samples, strict=True)]


def survey_game(game: Game, part: float = 1) -> Survey:
    """Play this `part` of the usual random games on the game's board, and return what they show.

    Raise `InputError` if the game gives a network nothing to see, or is too large to train on.
    """
    sample = _sample_game(game, part)
    return _measure(game, sample, _learn_encoding(game, [sample]))


def _first_view(game: Game) -> Any:
    """Return what the seat to move shows a network at the start of a game, which may be None."""
    start = game.new_state(0)
    return start.network_view(start.to_move() or 0)


def _sample_game(game: Game, part: float) -> "_RandomSample":
    """Play random games until this `part` of the usual number of positions has been sampled."""
    view = _first_view(game)
    has_observation = view is not None
    layout = learn_layout([view])  # One that is too large is refused before any play.
    if not has_observation and not game.features:
        raise InputError(
            f"{game.name} shows a network nothing to learn from: give its state a method "
            "observation(seat) that returns what the seat can see, as lists, dicts and numbers"
        )

    # Play waves of random games, until there are enough positions.
    sample, began = _RandomSample(game, has_observation, layout.width, part), time.perf_counter()
    for wave in range(_WAVES):
        if sample.has_enough:
            break
        seeds = range(wave * _GAMES_PER_WAVE, (wave + 1) * _GAMES_PER_WAVE)
        for group in [seeds] if game.plays_in_step else [[seed] for seed in seeds]:
            sample.add_games(group)
    sample.seconds = (time.perf_counter() - began) / max(sample.plies, 1)
    if not sample.sights:
        raise InputError(f"{game.name} is over before it starts: return 0 from to_move() at first")
    return sample


def _learn_encoding(game: Game, samples: Sequence["_RandomSample"]) -> Encoding:
    """Return the encoding that suits the positions of all these samples of `game`."""
    may_list_seats = game.seats > 1 and any(True for _ in lists_in(_first_view(game), game.seats))
    seat_lists = find_seat_lists(_watch_random_moves(game)) if may_list_seats else []
    sights = [sight for sample in samples for sight in sample.sights]
    return Encoding.learn(_join_sights(sights), game.features, seat_lists)


def _measure(game: Game, sample: "_RandomSample", encoding: Encoding) -> Survey:
    """Time the `encoding` on a sample of `game`, and return the survey of its board."""
    sights = sample.sights
    encoding.encode(sights[0])  # Whatever is done only once must not be timed.
    began = time.perf_counter()
    encoded = [encoding.encode(each) for each in sights[:: max(len(sights) // _TIMED_SAMPLES, 1)]]
    positions = sum(len(each.inputs) for each in encoded)
    encode_seconds = (time.perf_counter() - began) / positions
    position_bytes = sum(array.nbytes for each in encoded for array in each) / positions
    plies = float(np.mean(sample.lengths))
    if (game_bytes := plies * position_bytes) > MAX_GAME_BYTES:
        raise InputError(
            f"a random game of {game.name} has {plies:,.0f} moves, which come to "
            f"{game_bytes / 2**20:,.0f} MB of a network's inputs, and self-play takes at most "
            f"{MAX_GAME_BYTES >> 20} MB: shorten the game, the observation or the list of actions"
        )
    means, layout = np.zeros(0), encoding.observation
    if layout:
        sums = sum(layout.read(each.observations).sum(axis=0) for each in sights)  # pyright: ignore
        means = np.asarray(sums) / sum(len(each.seats) for each in sights)
    seconds = sample.seconds + encode_seconds
    return Survey(encoding, plies, sample.results, seconds, position_bytes, means, sample.part)


def learn_payoff(game: Game, surveys: Sequence[Survey]) -> Payoff:
    """Return what a win and a lead are worth to a network, judging by the surveys' random games.

    Raise `InputError` if no game had a winner or a leader, since there is then nothing to learn.
    """
    results = [result for survey in surveys for result in survey.results]
    has_rivals = game.seating.side_count > 1
    decisive = (WON, LOST) if has_rivals else (WON,)
    if not any(outcome in decisive or lead for outcome, lead in results):
        raise InputError(
            f"nobody won any of many random games of {game.name}, and nobody led, so self-play "
            "would have nothing to learn from: give its state a method "
            + game.reworded("scores() that says how near each seat is to winning")
        )
    return Payoff.learn(results, game.plays_for_score, has_rivals)


def mean_move_seconds(surveys: Sequence[Survey]) -> float:
    """Return the mean seconds of a move, over one game on each board."""
    plies = sum(survey.plies for survey in surveys)
    return sum(survey.plies * survey.seconds for survey in surveys) / plies


def wins_are_rare(survey: Survey) -> bool:
    """Return whether fewer than `_RARE_WINS` of the survey's finished games had a winner.

    A network must then first learn to lead in score.
    """
    decided = sum(outcome in (WON, LOST) for outcome, _ in survey.results)
    return decided < _RARE_WINS * len(survey.results)


def two_seat_plies(game: Game, plies: float) -> float:
    """Return the length of a game for two in which a seat moves as often as in `plies` of this."""
    return 2 * plies / game.seats


class _RandomSample:
    """The lengths and results of some random games, and a sample of their positions."""

    def __init__(
        self, game: Game, has_observation: bool, observation_size: int, part: float
    ) -> None:
        """Start with no games, to take this `part` of the usual sample.

        `has_observation` says whether the game shows a network its positions, besides any features
        of moves. One observation holds about `observation_size` numbers.
        """
        self._game, self.part = game, part
        self._has_observation, self._observation_size = has_observation, observation_size
        self.sights: list[RawPositions] = []
        """Each is what the seats to move saw at one sampled ply."""
        self.lengths: list[int] = []
        self.results: list[Finish] = []
        self.plies = 0
        """This many moves have been played, in all the games together."""
        self.seconds = 0.0
        """Each of those moves took this long."""
        self._sampled_positions = self._sampled_numbers = 0

    @property
    def has_enough(self) -> bool:
        """Return whether the sample has enough positions, or has used up its memory."""
        filled = max(self._sampled_positions / _POSITIONS, self._sampled_numbers / _NUMBERS)
        return filled >= self.part

    def add_games(self, seeds: Sequence[int]) -> None:
        """Play a random game from each seed, all in lockstep, and sample their positions."""
        batch, next_sampled_ply = self._game.batch(), 0
        limits = [
            MAX_PLIES + 1 if seed % _GAMES_PER_WAVE < _LONG_GAMES else _LONG_PLIES for seed in seeds
        ]
        for now in random_games(batch, seeds, limits):
            self.results += finishes(batch, [*now.ended.values()])
            self.lengths += [now.ply] * len(now.ended)
            if not now.games:
                return
            _require_few_actions(self._game, now.legal)
            if now.ply >= next_sampled_ply:
                self._sample_positions(batch, now.positions, now.seats, now.legal)
                next_sampled_ply = self._next_sampled_ply(now.ply)
            self.plies += len(now.games)
            if now.ply == MAX_PLIES:  # These games never end, and count as the longest there are.
                self.lengths += [MAX_PLIES] * len(now.games)
                return

    def _next_sampled_ply(self, ply: int) -> int:
        """Return the ply to sample after this one.

        Late positions are sampled more and more thinly, so that they don't crowd out the rest. The
        strides share no factor with the number of seats, so that every seat is seen.
        """
        if self._sampled_numbers >= _NUMBERS:
            return ply + self._seeing_every_seat(ply // 4)
        if ply + 1 < _EARLY_PLIES:
            return ply + 1
        stride = self._seeing_every_seat(_LATE_STRIDE * (1 + ply // _THINNING_PLIES))
        return (ply // stride + 1) * stride

    def _seeing_every_seat(self, stride: int) -> int:
        """Return the first stride from this one on that shares no factor with the seats' number."""
        return next(n for n in count(max(stride, 1)) if math.gcd(n, self._game.seats) == 1)

    def _sample_positions(
        self, batch: Batch, positions: Positions, seats: list[int], legal: LegalActions
    ) -> None:
        """Add to the sample what the seats to move see in these positions."""
        game = self._game
        features = batch.features(positions, legal) if game.features else None
        sight = RawPositions.from_batch(
            batch, positions, seats, legal, features, self._has_observation, game.names_moves
        )
        # An observation may be the state's own list, which the next move changes.
        self.sights.append(pickle.loads(attempt("copying observation(seat)", pickle.dumps, sight)))
        self._sampled_positions += len(seats)
        self._sampled_numbers += len(seats) * self._observation_size
        self._sampled_numbers += sum(map(len, legal)) * (_ACTION_SIZE + len(game.features))


def _require_few_actions(game: Game, legal: LegalActions) -> None:
    """Raise `InputError` if a position has more legal actions than a network can take."""
    if (most := max(map(len, legal))) > MAX_LEGAL:
        raise InputError(
            f"{game.name} has {most:,} legal actions in one position, and a network takes at most "
            f"{MAX_LEGAL:,}: split such a move into several choices that one seat makes in a row"
        )


def _watch_random_moves(game: Game) -> list[ObservedMove]:
    """Return some early moves of random games, with what each seat saw before and after them."""

    def view(state: State, seat: int) -> Any:
        """Return a copy of what the seat sees, which the next move can't change."""
        return attempt("copying observation(seat)", deepcopy, state.network_view(seat))

    moves: list[ObservedMove] = []
    for seed in range(_SEEN_MOVES):
        state, previous = game.new_state(seed), None
        for ply in random_walk(state, seed):
            if (seat := state.to_move()) is None or ply > _EARLY_PLIES:
                break
            views = [view(state, each) for each in range(game.seats)]
            if previous:
                moves.append(previous._replace(after=views[previous.seat]))
            previous = ObservedMove(seat, views, None, [*state.scores()])
        if len(moves) >= _SEEN_MOVES * game.seats // 2:
            break
    return moves


def _join_sights(sights: Sequence[RawPositions]) -> RawPositions:
    """Return one sight that holds the positions of all these, in order."""

    def join_field(parts: Sequence[Any]) -> Any:
        """Concatenate one field's value from every sight, or return None if the game lacks it."""
        if parts[0] is None:
            return None
        return np.concatenate(parts) if isinstance(parts[0], np.ndarray) else [*chain(*parts)]

    return RawPositions(*map(join_field, zip(*sights, strict=True)))
