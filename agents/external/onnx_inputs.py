"""Working out what to feed each input of a user's ONNX model, from its name and its shape.

Features are the numbers that a game gives to describe each legal action. Planes are its board as
image channels, which only a game with a compiled engine has. docs/guides/own-ai.md lists the
inputs.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ...envs.core import Game, InputError, State
from ..core import PlayerFailure

Reader = Callable[[Game, State], np.ndarray]
"""A reader returns one input's array for a state, as the seat to move sees it."""

_TYPES = {
    "tensor(float)": np.float32,
    "tensor(double)": np.float64,
    "tensor(uint8)": np.uint8,
    "tensor(int8)": np.int8,
    "tensor(int32)": np.int32,
    "tensor(int64)": np.int64,
    "tensor(bool)": np.bool_,
}
_INFORMATION_STATE = ("information_state", "info_state")


class Feed(NamedTuple):
    """One way to fill one of a model's inputs: the input's name, shape and type, and a reader."""

    name: str
    shape: list[Any]
    dtype: Any
    read: Reader

    def has_row_per_legal_action(self, game: Game) -> bool:
        """Return whether the model gets features for only the legal actions, and not for all."""
        rows = self.shape[-2] if len(self.shape) > 1 else None
        return self.read is _features and (not isinstance(rows, int) or rows != game.num_actions)

    def array(self, game: Game, state: State) -> np.ndarray:
        """Return the input's array for `state`, in the shape and the type that the model wants."""
        array = self.read(game, state)
        if self.read is not _features:
            return _as_batch_of_one(array, self.shape).astype(self.dtype)
        array = array if self.has_row_per_legal_action(game) else _by_action(game, state, array)
        return (array[None] if len(self.shape) == 3 else array).astype(self.dtype)


def possible_feeds(inputs: Sequence[Any], game: Game, state: State) -> list[list[Feed]]:
    """Return, for each of onnxruntime's `inputs`, the feeds that might suit it, likeliest first.

    `state` is any unfinished position, which shows what an observation holds. Raise `PlayerFailure`
    for an input that nothing can fill.
    """
    parts = _part_names(state)
    others = [each.name for each in inputs if each.name not in _READERS]
    unknown = [name for name in others if name not in parts]
    choices = []
    for each in inputs:
        name = each.name
        if others == [name] and game.features and each.shape[-1:] == [len(game.features)]:
            readers: list[Reader] = [_features]
        elif name == "observation" or unknown == [name]:
            readers = _observation_readers(name, game, state)
        else:
            readers = [_READERS[name]] if name in _READERS else []
        readers += [partial(_observation_part, name)] if name in parts else []
        if not readers or each.type not in _TYPES:
            names = ", ".join(dict.fromkeys([*_READERS, *parts]))
            raise PlayerFailure(f"has the input {name!r}: inputs are numbers, named {names}")
        choices.append([Feed(name, each.shape, _TYPES[each.type], read) for read in readers])
    return choices


def _observation_readers(name: str, game: Game, state: State) -> list[Reader]:
    """Return the readers to try, likeliest first, for the input `name` that takes an observation.

    Libraries mean different things by that: the observation, the information state, or features.
    """
    readers: list[Reader] = [_observation]
    if _information_state(game, state) is not None:
        readers.insert(0 if name in _INFORMATION_STATE else 1, _information_state)
    return [*readers, _features_by_action] if game.features and game.num_actions else readers


def _as_batch_of_one(array: np.ndarray, shape: list[Any]) -> np.ndarray:
    """Return `array` as a batch of one, in the model's own `shape` if that is fixed and fits."""
    fixed = [size if isinstance(size, int) else 1 for size in shape]
    if math.prod(fixed) == array.size:
        return array.reshape(fixed)
    return array if array.ndim == len(shape) else array[None]


def _by_action(game: Game, state: State, rows: np.ndarray) -> np.ndarray:
    """Return an array with a row for every action: its row of `rows` if it is legal, or zeros."""
    legal = list(state.legal_actions())
    spread = np.zeros((game.num_actions or max(legal) + 1, *rows.shape[1:]))
    spread[legal] = rows
    return spread


def _features(game: Game, state: State) -> np.ndarray:
    """Return the features, of shape (legal actions, features)."""
    if not game.features:
        raise PlayerFailure(f"wants features, and {game.name} has none")
    return np.asarray(state.action_features())


def _features_by_action(game: Game, state: State) -> np.ndarray:
    """Return features of shape (all actions, features), with zeros for the illegal actions.

    This is the observation of our Gymnasium and PettingZoo envs.
    """
    return _by_action(game, state, _features(game, state))


def _as_array(observation: Any) -> np.ndarray | None:
    """Return `observation` as a float32 array, or None if it is not made of numbers."""
    with suppress(TypeError, ValueError):
        return None if observation is None else np.asarray(observation, np.float32)
    return None


def _part_names(state: State) -> list[str]:
    """Return the keys of the mover's observation that hold numbers, or [] if it is not a dict."""
    with suppress(InputError):  # A model that needs the observation will meet this again.
        if isinstance(observation := state.tensor(state.to_move() or 0), Mapping):
            return [str(key) for key, part in observation.items() if _as_array(part) is not None]
    return []


def _observation_part(name: str, game: Game, state: State) -> np.ndarray:
    """Return the array under the key `name` of an observation that is a dict."""
    observation = state.tensor(state.to_move() or 0)
    if not isinstance(observation, Mapping) or (array := _as_array(observation.get(name))) is None:
        raise PlayerFailure(f"wants {name!r}, which {game.name}'s observation lacks here")
    return array


def _observation(game: Game, state: State) -> np.ndarray:
    """Return the whole observation as one array, or raise `PlayerFailure` if it is not one."""
    observation = state.tensor(state.to_move() or 0)
    if isinstance(observation, Mapping):
        parts = [
            part
            for key, part in observation.items()
            if key != "action_mask" or len(observation) == 1
        ]
        observation = parts[0] if len(parts) == 1 else None
    if (array := _as_array(observation)) is not None:
        return array
    if names := _part_names(state):
        raise PlayerFailure(
            f"wants one observation, and {game.name}'s is a dict: give the model an input for each "
            f"part that it reads, named as the key ({', '.join(names)})"
        )
    raise PlayerFailure(
        f"wants an observation, and {game.name}'s is no array of numbers: make the game give one "
        "(from tensor(seat) in a state of your own)"
        + (", or name the input 'features'" if game.features else "")
    )


def _information_state(game: Game, state: State) -> Any:
    """Return all that the seat to move has seen so far, or None if the game does not keep it."""
    return state.information_state(state.to_move() or 0)


def _action_mask(game: Game, state: State) -> np.ndarray:
    """Return 1 for each legal action and 0 for every other."""
    return _by_action(game, state, np.ones(len(state.legal_actions())))


def _planes(game: Game, state: State) -> np.ndarray:
    """Return the engine's planes, of shape (1, rows, columns, planes)."""
    if game.engine is None:
        raise PlayerFailure(f"wants planes, and {game.name} has none")
    return game.engine.planes(game.engine.position(state))


def _plies_left(game: Game, state: State) -> np.ndarray:
    """Return the number of plies left in the game, of shape (1,)."""
    if game.engine is None or game.length is None:
        raise PlayerFailure(f"wants plies_left, and {game.name} does not count them")
    return game.length - game.engine.plies(game.engine.position(state))


_READERS: dict[str, Reader] = {
    "features": _features,
    "observation": _observation,
    "action_mask": _action_mask,
    "action_masks": _action_mask,
    "legal": _action_mask,
    "planes": _planes,
    "plies_left": _plies_left,
}
