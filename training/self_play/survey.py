"""What a network needs to know of a game, from random play. The same on every run."""

import pickle
import time
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from ...agents.encoding.encoding import Encoding, Sight
from ...agents.encoding.sides import SeenMove, find_pairs, pairs_in
from ...agents.encoding.survey import learn_layout
from ...agents.networks import Payoff
from ...envs.core import (
    MAX_PLIES,
    Batch,
    Game,
    InputError,
    Legal,
    Positions,
    State,
    draw,
    random_walk,
)
from ...envs.user.blame import attempt

MAX_LEGAL = 20_000
"""The legal actions in one position."""
MAX_GAME_BYTES = 48 << 20
"""What self-play keeps of one game. It holds two generations, of at least four games each."""

_POSITIONS, _WAVE, _WAVES = 5000, 16, 100
_NUMBERS = 12_000_000
"""A wide game's sample is cut short at this many numbers, to keep it within about 100 MB."""
_ACTION_SIZE = 5
"""A legal action takes as much memory as this many numbers."""
_EVERY_PLY, _STEP, _THINNING = 100, 7, 1000
"""Past `_EVERY_PLY`, one position in `_STEP` is kept, and fewer after each `_THINNING` plies.
Steps are odd, so that both seats are seen."""
_LONG, _LONG_GAMES = 5000, 4
"""Only `_LONG_GAMES` of a wave are played on past this ply."""
_SEEN_MOVES = 800
_RARE_WINS = 0.05


@dataclass(frozen=True)
class Survey:
    encoding: Encoding
    plies: float
    """Of a random game, on average."""
    results: list[tuple[int | None, float]]
    seconds: float
    """To play one position and look at it."""
    position_bytes: float
    """Of one position's lessons."""


def survey_game(game: Game) -> Survey:
    start = game.new_state(0)
    view = start.network_view(start.to_move() or 0)
    observes = view is not None
    layout = learn_layout([view])  # One that is too large is refused before any play.
    if not observes and not game.features:
        raise InputError(
            f"{game.name} shows a network nothing to learn from: give its state a method "
            "observation(seat) that returns what the seat can see, as lists, dicts and numbers"
        )
    played, began = _RandomPlay(game, observes, layout.width), time.perf_counter()
    for wave in range(_WAVES):
        if played.has_enough:
            break
        lines = range(wave * _WAVE, (wave + 1) * _WAVE)
        for part in [lines] if game.plays_in_step else [[line] for line in lines]:
            played.play(part)
    seconds = (time.perf_counter() - began) / max(played.plies, 1)
    if not (sights := played.sights):
        raise InputError(f"{game.name} is over before it starts: return 0 from to_move() at first")
    pairs = find_pairs(_seen_moves(game)) if any(True for _ in pairs_in(view)) else []
    encoding = Encoding.learn(_joined(sights), game.features, pairs)
    encoding.encode(sights[0])  # Whatever is done only once must not be timed.
    began = time.perf_counter()
    seen = [encoding.encode(each) for each in sights[:: max(len(sights) // 20, 1)]]
    count = sum(len(each.inputs) for each in seen)
    seconds += (time.perf_counter() - began) / count
    size = sum(part.nbytes for each in seen for part in each) / count
    plies = float(np.mean(played.lengths))
    if plies * size > MAX_GAME_BYTES:
        raise InputError(
            f"a random game of {game.name} has {plies:,.0f} moves, which come to "
            f"{plies * size / 2**20:,.0f} MB of a network's inputs, and self-play takes at most "
            f"{MAX_GAME_BYTES >> 20} MB: shorten the game, the observation or the list of actions"
        )
    return Survey(encoding, plies, played.results, seconds, size)


def payoff_of(game: Game, surveys: Sequence[Survey]) -> Payoff:
    results = [result for survey in surveys for result in survey.results]
    if not any(winner is not None or lead for winner, lead in results):
        raise InputError(
            f"nobody won any of many random games of {game.name}, and nobody led, so self-play "
            "would have nothing to learn from: give its state a method "
            + game.reworded("scores() that says how near each seat is to winning")
        )
    return Payoff.learn(results, game.plays_for_score)


def wins_are_rare(survey: Survey) -> bool:
    """Whether random games are so seldom won that a network must start by learning to lead."""
    won = sum(winner is not None for winner, _ in survey.results)
    return won < _RARE_WINS * len(survey.results)


class _RandomPlay:
    """Random games, with their results and a sample of their positions."""

    def __init__(self, game: Game, observes: bool, view_size: int) -> None:
        self._game, self._observes, self._view_size = game, observes, view_size
        self.sights: list[Sight] = []
        self.lengths: list[int] = []
        self.results: list[tuple[int | None, float]] = []
        self.plies = self._positions = self._numbers = 0

    @property
    def has_enough(self) -> bool:
        return self._positions >= _POSITIONS or self._numbers >= _NUMBERS

    def play(self, lines: Sequence[int]) -> None:
        """Play these lines in step, to their ends."""
        batch = self._game.batch()
        live = dict(zip(lines, batch.start(lines), strict=True))
        next_look = 0
        for ply in range(MAX_PLIES + 1):
            movers = dict(zip(live, batch.movers([*live.values()]), strict=True))
            over = [live.pop(line) for line, seat in movers.items() if seat is None]
            self.results += batch.results(over)
            self.lengths += [ply] * len(over)
            if ply == _LONG:
                live = {line: each for line, each in live.items() if line % _WAVE < _LONG_GAMES}
            if not live:
                return
            positions, seats = [*live.values()], [movers[line] or 0 for line in live]
            legal = [list(actions) for actions in batch.legal(positions)]
            _require_few_actions(self._game, legal)
            if ply >= next_look:
                self._look(batch, positions, seats, legal)
                next_look = self._next_look(ply)
            drawn = zip(live, legal, strict=True)
            batch.play(positions, [each[draw(line, ply) % len(each)] for line, each in drawn])
            self.plies += len(live)
        self.lengths += [MAX_PLIES] * len(live)

    def _next_look(self, ply: int) -> int:
        """Late positions are kept more and more thinly, so that they don't crowd out the rest."""
        if self._numbers >= _NUMBERS:
            return ply + (ply // 4 | 1)
        if ply + 1 < _EVERY_PLY:
            return ply + 1
        step = _STEP * (1 + ply // _THINNING) | 1
        return (ply // step + 1) * step

    def _look(self, batch: Batch, positions: Positions, seats: list[int], legal: Legal) -> None:
        game, actions = self._game, sum(map(len, legal))
        features = batch.features(positions, legal) if game.features else None
        sight = Sight.of(batch, positions, seats, legal, features, self._observes, game.names_moves)
        # An observation may be the state's own list, which the next move changes.
        self.sights.append(pickle.loads(attempt("copying observation(seat)", pickle.dumps, sight)))
        self._positions += len(seats)
        self._numbers += len(seats) * self._view_size + actions * (
            _ACTION_SIZE + len(game.features)
        )


def _require_few_actions(game: Game, legal: Legal) -> None:
    if (most := max(map(len, legal))) > MAX_LEGAL:
        raise InputError(
            f"{game.name} has {most:,} legal actions in one position, and a network takes at most "
            f"{MAX_LEGAL:,}: split such a move into several choices that one seat makes in a row"
        )


def _seen_moves(game: Game) -> list[SeenMove]:
    """Some moves of random games, with what both seats saw."""

    def view(state: State, seat: int) -> Any:
        return attempt("copying observation(seat)", deepcopy, state.network_view(seat))

    moves: list[SeenMove] = []
    for line in range(_SEEN_MOVES):
        state, last = game.new_state(line), None
        for ply in random_walk(state, line):
            if (seat := state.to_move()) is None or ply > _EVERY_PLY:
                break
            views = [view(state, 0), view(state, 1)]
            if last:
                moves.append(last._replace(after=views[last.seat]))
            last = SeenMove(seat, views, None, [*state.scores()])
        if len(moves) >= _SEEN_MOVES:
            break
    return moves


def _joined(sights: Sequence[Sight]) -> Sight:
    def whole(parts: Sequence[Any]) -> Any:
        if parts[0] is None:
            return None
        return np.concatenate(parts) if isinstance(parts[0], np.ndarray) else [*chain(*parts)]

    return Sight(*map(whole, zip(*sights, strict=True)))
