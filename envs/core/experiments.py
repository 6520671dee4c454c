"""Experiments that find out what a game does not declare, by playing it at random.

A "line" here is the number that seeds one sequence of random moves. No experiment uses a clock or
an unseeded generator, so each gives the same answer on every run.
"""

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
from .game import Game
from .picking.sampling import FEATURE_SCALE
from .random_play import SAMPLED_PLIES, random_games, random_walk
from .state import State

_LUCK_PLIES, _LUCK_LINES = 2000, 200
"""The search for luck stops at either limit, so that it costs a moment even in a slow game."""
_INDEPENDENCE_LINES, _INDEPENDENCE_PLIES, _OBSERVED_PLIES = 3, 60, 4
"""The test of independence plays this many games this far, and observes only the first plies."""
_DIGEST_PLIES, _DIGEST_LINES, _DIGEST_EVERY = 1000, 20, 4
"""The digests cover games up to either limit, and hold the features of every fourth position."""
_SCORE_SCALE = 1000
"""Scores count to three decimals."""


def state_summary(state: State) -> tuple[Any, ...]:
    """Return the seat to move, the legal actions, the scores in thousandths, and the winner."""
    seat = state.to_move()
    legal = () if seat is None else tuple(map(int, state.legal_actions()))
    scores = tuple(round(_SCORE_SCALE * score) for score in state.scores())
    return seat, legal, scores, state.winner() if seat is None else None


def _rounded_features(game: Game, state: State) -> np.ndarray:
    """Return the legal actions' features as whole multiples of 1 / `FEATURE_SCALE`, scaled up.

    The rounding hides the last bits, which may differ between processors.
    """
    if not game.features or state.to_move() is None:
        return np.zeros((0, len(game.features)))
    # Adding 0.0 turns -0.0 into 0.0, whose bytes differ.
    return np.rint(np.asarray(state.action_features(), float) * FEATURE_SCALE) + 0.0


def _compares_features(ply: int) -> bool:
    """Return whether to compare features at this ply. They are slow, so only 2 plies in 8 are."""
    return ply % 8 < 2


def _trace(game: Game, seed: int, line: int) -> list[Any]:
    """Play a new game with luck from `seed` and random moves from `line`, and return its record.

    For each ply, that is the `state_summary`, and the features' bytes or None where they are
    skipped.
    """
    state = game.new_state(seed)
    return [
        (
            state_summary(state),
            _rounded_features(game, state).tobytes() if _compares_features(ply) else None,
        )
        for ply in random_walk(state, line)
    ]


def _observation_text(state: State) -> str:
    """Return the mover's observation as JSON, or "" once the game is over."""
    seat = state.to_move()
    return "" if seat is None else json.dumps(state.observation(seat), default=_json_substitute)


def _json_substitute(value: Any) -> Any:
    """Return plain data for a NumPy value, or the type's name for any other non-JSON value."""
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else type(value).__name__


def is_reproducible(game: Game) -> bool:
    """Return whether the same seed and the same moves give the same game."""
    first, first_again, second, second_again = (_trace(game, line, line) for line in (0, 0, 1, 1))
    return (first, second) == (first_again, second_again)


def shows_luck(game: Game) -> bool:
    """Return whether another seed can turn the same moves into a different game."""
    if _ignores_its_seed(game) or (game.is_hosted and _seed_pairs_agree_in_lockstep(game)):
        return False
    plies = 0
    for line in range(_LUCK_LINES):
        if plies >= _LUCK_PLIES:
            break
        one, other = (_trace(game, seed, line) for seed in _seed_pair(line))
        if one != other:
            return True
        plies += len(one) + len(other)
    return False


def _seed_pair(line: int) -> tuple[int, int]:
    """Return the two seeds of chance that are compared along one line of moves."""
    return 2 * line, 2 * line + 1


def _ignores_its_seed(game: Game) -> bool:
    """Return whether many seeds all give a new state with the same pickle.

    Such a game has no luck, which `shows_luck` then knows without playing it.
    """

    def snapshot(seed: int) -> tuple[Any, ...]:
        """Return a new game's pickled state, and the global generators' states after it."""
        state = cloudpickle.dumps(game.new_state(seed))
        return state, hash(random.getstate()), pickle.dumps(np.random.get_state())

    try:
        first = snapshot(0)
        return all(snapshot(seed) == first for seed in range(1, _LUCK_LINES))
    except Exception:  # Whatever can't be pickled can still be played.
        return False


def _seed_pairs_agree_in_lockstep(game: Game) -> bool:
    """Return whether pairs of games with the same moves and different seeds all go the same.

    This makes the test of `shows_luck` on many games at once, which is faster for a game whose
    rules run in another process. True means that no luck showed. False settles nothing, since a
    difference or a failure may come from playing the games at once.
    """
    lines_played = plies = 0
    while lines_played < _LUCK_LINES and plies < _LUCK_PLIES:
        # The length of the first line tells how many more are needed.
        count = math.ceil((_LUCK_PLIES - plies) * lines_played / plies) if plies else 1
        lines = range(lines_played, min(lines_played + count, _LUCK_LINES))
        try:
            more_plies = _compare_seed_pairs(game, lines)
        except InputError:
            return False
        if more_plies is None:
            return False
        lines_played, plies = lines.stop, plies + more_plies
    return True


def _compare_seed_pairs(game: Game, lines: range) -> int | None:
    """Play each line of moves with two seeds of chance, all at once, and compare each pair.

    Return the total plies played if every pair agrees, and otherwise None.
    """

    def pairs_agree(answers: Sequence[Any]) -> bool:
        """Return whether the first answer equals the second, the third the fourth, and so on."""
        return answers[::2] == answers[1::2]

    batch, plies = game.batch(), 0
    seeds = [seed for line in lines for seed in _seed_pair(line)]
    line_of = [line for line in lines for _ in _seed_pair(line)]
    sample = random_games(batch, seeds, move_seed=lambda index, _seat: line_of[index])
    for step in islice(sample, SAMPLED_PLIES):
        ended = [*step.ended.values()]
        plies += len(step.positions) + len(ended)
        if not (
            pairs_agree([line_of[index] for index in step.games])
            and pairs_agree(step.seats)
            and pairs_agree(step.legal)
            and pairs_agree(batch.scores([*step.positions, *ended]))
            and pairs_agree(batch.results(ended))
        ):
            return None
        if step.positions and game.features and _compares_features(step.ply):
            rows = batch.features(step.positions, step.legal)
            row_ends = np.cumsum([len(actions) for actions in step.legal])
            if not pairs_agree([part.tolist() for part in np.split(rows, row_ends[:-1])]):
                return None
    return plies


def games_are_independent(game: Game) -> bool:
    """Return whether games played at the same time go just as they do when each is played alone.

    They don't if they share a board or a generator. Using a global generator also gives False.
    """
    batch = game.batch()

    def traces(lines: Sequence[int]) -> list[list[Any]]:
        """Play the lines together, and return all that each game's players read, by ply."""
        seen: list[list[Any]] = [[] for _ in lines]
        for step in random_games(batch, lines, _INDEPENDENCE_PLIES):
            if not step.positions:
                break
            positions, seats, legal = step.positions, step.seats, step.legal
            rows = iter(batch.features(positions, legal).tolist() if game.features else ())
            marks = iter(batch.marks(positions, legal) if game.has_marks else ())
            views = batch.observations(positions, seats) if step.ply < _OBSERVED_PLIES else seats
            for index, actions, view in zip(step.games, legal, views, strict=True):
                view_text = json.dumps(view, default=_json_substitute, skipkeys=True)
                by_action = *islice(rows, len(actions)), *islice(marks, len(actions))
                seen[index].append((view_text, *actions, *by_action))
        return seen

    before, lines = global_rng_state(), list(range(_INDEPENDENCE_LINES))
    try:
        alone = [trace for line in lines for trace in traces([line])]
        return traces(lines) == alone and global_rng_state() == before
    except ValueError:  # The error is reported with its own context when the game is played.
        return False


def global_rng_state() -> bytes:
    """Return the states of Python's and NumPy's global random generators, for comparing."""
    return pickle.dumps((random.getstate(), np.random.get_state()))


def behaviour_digests(game: Game) -> dict[str, str]:
    """Return digests of a few random games: of the rules, the observations and each feature.

    Stored files hold these digests, and tell from them which part of a game has changed.
    """
    rules, observations = hashlib.sha256(), hashlib.sha256()
    features = {f"feature {name}": hashlib.sha256() for name in game.features}
    plies = 0
    for line in range(_DIGEST_LINES):
        state = game.new_state(line)
        for ply in random_walk(state, line):
            rules.update(repr(state_summary(state)).encode())
            if (ply + line) % _DIGEST_EVERY == 0:
                observations.update(_observation_text(state).encode())
                columns = _rounded_features(game, state).T
                for feature, values in zip(features.values(), columns, strict=False):
                    feature.update(values.astype("<f8").tobytes())
            plies += 1
        if plies >= _DIGEST_PLIES:
            break
    parts = {"rules": rules, "observations": observations, **features}
    return {name: part.hexdigest()[:8] for name, part in parts.items()}
