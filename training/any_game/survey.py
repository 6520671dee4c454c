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
from ...agents.encoding.sides import find_pairs
from ...agents.encoding.survey import learn_layout
from ...agents.networks import Payoff
from ...envs.core import Game, InputError, draw, random_walk
from ...envs.user.blame import attempt

_POSITIONS, _WAVE, _WAVES, _LONGEST = 5000, 16, 100, 1000
_EVERY_PLY = 100
"""Past this ply only some positions are kept, so that a long game does not crowd out the rest."""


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
    learn_layout([view])  # One that is too large is refused before any play.
    if not observes and not game.features:
        raise InputError(
            f"{game.name} shows a network nothing to learn from: give its state a method "
            "observation(seat) that returns what the seat can see, as lists, dicts and numbers"
        )
    sights: list[Sight] = []
    lengths, results, began = [], [], time.perf_counter()
    for wave in range(_WAVES):
        if sum(len(sight.seats) for sight in sights) >= _POSITIONS:
            break
        lines = range(wave * _WAVE, (wave + 1) * _WAVE)
        for part in [lines] if game.plays_in_step else [[line] for line in lines]:
            _play(game, part, observes, sights, lengths, results)
    seconds = (time.perf_counter() - began) / max(sum(lengths), 1)
    if not sights:
        raise InputError(f"{game.name} is over before it starts: return 0 from to_move() at first")
    sight = _joined(sights)
    encoding = Encoding.learn(
        sight, game.features, find_pairs(*_both_views(game)) if observes else []
    )
    encoding.encode(sights[0])  # Whatever is done only once must not be timed.
    began = time.perf_counter()
    seen = [encoding.encode(each) for each in sights[:: max(len(sights) // 20, 1)]]
    count = sum(len(each.inputs) for each in seen)
    seconds += (time.perf_counter() - began) / count
    size = sum(part.nbytes for each in seen for part in each) / count
    return Survey(encoding, float(np.mean(lengths)), results, seconds, size)


def payoff_of(game: Game, surveys: Sequence[Survey]) -> Payoff:
    results = [result for survey in surveys for result in survey.results]
    if not any(winner is not None or (lead and game.plays_for_score) for winner, lead in results):
        raise InputError(
            f"nobody won any of many random games of {game.name}, so self-play would have nothing "
            "to learn from: end a game that runs long, and give it to whoever leads"
        )
    return Payoff.learn(results, game.plays_for_score)


def _play(
    game: Game, lines: Sequence[int], observes: bool, sights: list[Sight], lengths: list[int],
    results: list[Any],
) -> None:  # fmt: skip
    batch, by_name = game.batch(), game.names_moves
    live = dict(zip(lines, batch.start(lines), strict=True))
    for ply in range(_LONGEST):
        movers = dict(zip(live, batch.movers([*live.values()]), strict=True))
        over = [live.pop(line) for line, seat in movers.items() if seat is None]
        results += batch.results(over)
        lengths += [ply] * len(over)
        if not live:
            return
        positions, seats = [*live.values()], [s for s in movers.values() if s is not None]
        legal = [list(actions) for actions in batch.legal(positions)]
        if ply < _EVERY_PLY or ply % 7 == 0:
            sight = Sight.of(batch, positions, seats, legal, observes, bool(game.features), by_name)
            # An observation may be the state's own list, which the next move changes.
            sights.append(pickle.loads(attempt("copying observation(seat)", pickle.dumps, sight)))
        drawn = zip(live, legal, strict=True)
        batch.play(positions, [each[draw(line, ply) % len(each)] for line, each in drawn])
    lengths += [_LONGEST] * len(live)


def _both_views(game: Game) -> tuple[list[Any], list[Any]]:
    """Of the positions in a few games."""
    views: tuple[list[Any], list[Any]] = [], []
    for line in range(4):
        state = game.new_state(line)
        for ply in random_walk(state, line):
            for seat in (0, 1) if ply % 4 == line and state.to_move() is not None else ():
                views[seat].append(
                    attempt("copying observation(seat)", deepcopy, state.network_view(seat))
                )
    return views


def _joined(sights: Sequence[Sight]) -> Sight:
    def whole(parts: Sequence[Any]) -> Any:
        if parts[0] is None:
            return None
        return np.concatenate(parts) if isinstance(parts[0], np.ndarray) else [*chain(*parts)]

    return Sight(*map(whole, zip(*sights, strict=True)))
