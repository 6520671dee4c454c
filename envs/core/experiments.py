"""What a game doesn't declare, found by playing it at random. The same on every run."""

import hashlib
import json
import math
import pickle
import random
from collections.abc import Sequence
from itertools import islice
from typing import Any

import cloudpickle
import numpy as np

from .errors import InputError
from .game import Game, State
from .random_play import random_walk
from .sampling import FEATURE_SCALE
from .seeding import draw

_PLIES = 2000
"""What one experiment may play in all, so that it costs a moment even in a slow game."""
_LONGEST = 300
_SEEDS = 200


def outline(state: State) -> tuple[Any, ...]:
    """Who moves, the legal actions, the scores and the winner."""
    seat = state.to_move()
    legal = () if seat is None else tuple(map(int, state.legal_actions()))
    scores = tuple(round(1000 * score) for score in state.scores())
    return seat, legal, scores, state.winner() if seat is None else None


def _features(game: Game, state: State) -> np.ndarray:
    """As a table counts them, so that a processor's last bits don't show."""
    if not game.features or state.to_move() is None:
        return np.zeros((0, len(game.features)))
    return np.rint(np.asarray(state.action_features(), float) * FEATURE_SCALE) + 0.0


def _future(game: Game, state: State, line: int) -> list[Any]:
    """All that bears on play, along one random line. Features are slow, so only some count."""
    return [
        (outline(state), _features(game, state).tobytes() if ply % 8 < 2 else None)
        for ply in random_walk(state, line)
    ]


def _observed(state: State, seat: int | None) -> str:
    return "" if seat is None else json.dumps(state.observation(seat), default=_listed)


def _listed(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else type(value).__name__


def _forgets_its_seed(game: Game) -> bool:
    """Whether every seed gives the very same start, which spares most games the experiment."""

    def start(seed: int) -> tuple[Any, ...]:
        state = cloudpickle.dumps(game.new_state(seed))
        return state, hash(random.getstate()), pickle.dumps(np.random.get_state())

    try:
        first = start(0)
        return all(start(seed) == first for seed in range(1, _SEEDS))
    except Exception:  # Whatever can't be pickled can still be played.
        return False


def repeats_itself(game: Game) -> bool:
    """Whether the same seed and moves give the same game."""
    starts = ((game.new_state(line), line) for line in (0, 0, 1, 1))
    first, again, second, once_more = (_future(game, *start) for start in starts)
    return (first, second) == (again, once_more)


def _twins_agree_in_step(game: Game) -> bool:
    """The games of `shows_luck`, many to a message, since a host takes long over each message.

    If they differ or fail, that may be because they were played in step, so it settles nothing.
    """
    lines_played = plies = 0
    while lines_played < _SEEDS and plies < _PLIES:
        # The first line tells how many more are needed.
        count = math.ceil((_PLIES - plies) * lines_played / plies) if plies else 1
        lines = range(lines_played, min(lines_played + count, _SEEDS))
        try:
            more_plies = _plies_of_agreeing_twins(game, lines)
        except InputError:
            return False
        if more_plies is None:
            return False
        lines_played, plies = lines.stop, plies + more_plies
    return True


def _plies_of_agreeing_twins(game: Game, lines: range) -> int | None:
    """Play two seeds along each line. Returns the plies of them all, or None if any two differ."""

    def in_pairs_alike(answers: Sequence[Any]) -> bool:
        return answers[::2] == answers[1::2]

    batch, plies = game.batch(), 0
    seeds = [2 * line + twin for line in lines for twin in (0, 1)]
    live = dict(zip(seeds, batch.start(seeds), strict=True))
    for ply in range(_LONGEST):
        plies += len(live)
        movers = batch.movers([*live.values()])
        if not in_pairs_alike(movers) or not in_pairs_alike(batch.scores([*live.values()])):
            return None
        ended = [seed for seed, seat in zip(live, movers, strict=True) if seat is None]
        if not in_pairs_alike(batch.results([*map(live.pop, ended)])):
            return None
        if not (positions := [*live.values()]):
            break
        if not in_pairs_alike(legal := batch.legal(positions)):
            return None
        if game.features and ply % 8 < 2:
            rows = np.split(batch.features(positions, legal), np.cumsum([*map(len, legal)])[:-1])
            if not in_pairs_alike([each.tolist() for each in rows]):
                return None
        choices = zip(live, legal, strict=True)
        batch.play(positions, [moves[draw(seed // 2, ply) % len(moves)] for seed, moves in choices])
    return plies


def shows_luck(game: Game) -> bool:
    """Whether another seed can make the same moves into another game."""
    if _forgets_its_seed(game) or (game.is_hosted and _twins_agree_in_step(game)):
        return False
    plies = 0
    for line in range(_SEEDS):
        if plies >= _PLIES:
            break
        one, other = (_future(game, game.new_state(2 * line + k), line) for k in (0, 1))
        if one != other:
            return True
        plies += 2 * len(one)
    return False


def games_keep_apart(game: Game) -> bool:
    """Whether games in step go as they do one after another, with no board or dice in common."""
    batch = game.batch()

    def played(lines: list[int]) -> list[list[Any]]:
        live = dict(zip(lines, batch.start(lines), strict=True))
        seen: dict[int, list[Any]] = {line: [] for line in lines}
        for ply in range(_LONGEST // 5):
            movers = dict(zip(live, batch.movers([*live.values()]), strict=True))
            if not (
                live := {line: each for line, each in live.items() if movers[line] is not None}
            ):
                break
            positions, seats = [*live.values()], [movers[line] or 0 for line in live]
            legal = batch.legal(positions)
            rows = iter(batch.features(positions, legal).tolist() if game.features else ())
            views = batch.observations(positions, seats) if ply < 4 else seats
            for line, actions, view in zip(live, legal, views, strict=True):
                shown = json.dumps(view, default=_listed, skipkeys=True)
                seen[line].append((shown, *actions, *islice(rows, len(actions))))
            drawn = zip(live, legal, strict=True)
            batch.play(positions, [each[draw(line, ply) % len(each)] for line, each in drawn])
        return [*seen.values()]

    before = global_dice()
    try:
        alone = [played([line])[0] for line in range(3)]
        return played([0, 1, 2]) == alone and global_dice() == before
    except ValueError:  # It will be told in its own place, when the game is played.
        return False


def global_dice() -> bytes:
    return pickle.dumps((random.getstate(), np.random.get_state()))


def behaviour(game: Game) -> dict[str, str]:
    """Digests of how a few random games go, by the part of the game that they depend on."""
    parts = {"rules": hashlib.sha256(), "observations": hashlib.sha256()}
    columns = {f"feature {name}": hashlib.sha256() for name in game.features}
    plies = 0
    for line in range(_SEEDS // 10):
        state = game.new_state(line)
        for ply in random_walk(state, line):
            parts["rules"].update(repr(outline(state)).encode())
            if (ply + line) % 4 == 0:
                parts["observations"].update(_observed(state, state.to_move()).encode())
                for column, values in zip(columns.values(), _features(game, state).T, strict=False):
                    column.update(values.astype("<f8").tobytes())
            plies += 1
        if plies >= _PLIES // 2:
            break
    return {name: part.hexdigest()[:8] for name, part in (parts | columns).items()}
