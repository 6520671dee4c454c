"""A player that is an ONNX model. docs/reference/protocol.md lists its inputs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np

from ...envs.core import WEIGHT_SCALE, Game, InputError, State, draw, pick, require
from ...envs.io import digest
from ..core import Agent, Player, PlayerFailure
from ..tables import millionths

_TYPES = {
    "tensor(float)": np.float32,
    "tensor(double)": np.float64,
    "tensor(uint8)": np.uint8,
    "tensor(int8)": np.int8,
    "tensor(int32)": np.int32,
    "tensor(int64)": np.int64,
    "tensor(bool)": np.bool_,
}


@dataclass(frozen=True)
class Onnx(Player):
    """The output `logits`, or else the first, scores the moves. They are picked as by a table."""

    model: bytes = field(repr=False)
    temperature: float = 0.0
    listed: str = ""
    """A digest of any other files that the ladder lists for this player."""
    source: str = field(default="the ONNX player", compare=False)

    adjustable = ("temperature",)

    def agent(self, game: Game) -> "_OnnxAgent":
        runtime = require("onnxruntime", "onnx", "An ONNX player")
        try:
            session = _session(runtime, self.model)
        except Exception as error:  # onnxruntime's errors have no base class of their own.
            raise InputError(
                f"{self.source}: onnx: is no model that onnxruntime can load, with its weights "
                f"in the one file ({_reason(error)})"
            ) from None
        agent = _OnnxAgent(self, game, session)
        try:
            agent.scores(game.new_state(0))
        except PlayerFailure as error:
            raise InputError(f"{self.source}: onnx: the model {error}") from None
        return agent

    def fingerprint(self, game: Game) -> str:
        # Unlike a program, a model is all there in its file, which decides every move.
        return digest([digest(self.model), millionths(self.temperature), self.listed])

    def describe(self) -> dict[str, Any]:
        return {"kind": "onnx", "digest": digest(self.model), "temperature": self.temperature}


@lru_cache(maxsize=16)
def _session(runtime: Any, model: bytes) -> Any:
    options = runtime.SessionOptions()
    # Sums would otherwise depend on the number of cores, and workers have one each.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    return runtime.InferenceSession(model, options, ["CPUExecutionProvider"])


def _reason(error: Exception) -> str:
    return " ".join(str(error).rpartition(" : ")[2].split())[:300]


class _OnnxAgent(Agent):
    trusted = True

    def __init__(self, player: Onnx, game: Game, session: Any) -> None:
        self._game, self._session = game, session
        self._temperature = millionths(player.temperature)
        self._inputs = [(i.name, i.shape, _TYPES.get(i.type)) for i in session.get_inputs()]
        outputs = [output.name for output in session.get_outputs()]
        self._output = "logits" if "logits" in outputs else outputs[0]
        names = [name for name, _, _ in self._inputs]
        self._kinds = [name if name in _READERS else self._guess(names) for name in names]

    def _guess(self, names: list[str]) -> str:
        """What an input of another name wants, by its shape."""
        shape = next(shape for name, shape, _ in self._inputs if name not in _READERS)
        if len(set(names) - _READERS.keys()) > 1:
            return ""
        return "features" if shape[-1:] == [len(self._game.features)] else "observation"

    def scores(self, state: State) -> np.ndarray:
        """One for each legal action."""
        legal, feed, by_legal = list(state.legal_actions()), {}, False
        for (name, shape, dtype), kind in zip(self._inputs, self._kinds, strict=True):
            if not kind or dtype is None:
                raise PlayerFailure(
                    f"has the input {name!r}: inputs are numbers, named {', '.join(_READERS)}"
                )
            array = _READERS[kind](self._game, state)
            if kind == "features":
                rows = shape[-2] if len(shape) > 1 else None
                by_legal = not isinstance(rows, int) or rows != self._game.num_actions
                array = array if by_legal else _by_action(self._game, legal, array)
                array = array[None] if len(shape) == 3 else array
            else:
                array = _fitted(array, shape)
            feed[name] = array.astype(dtype)
        try:
            output = np.asarray(self._session.run([self._output], feed)[0], float).ravel()
        except Exception as error:
            given = ", ".join(f"{name} {list(array.shape)}" for name, array in feed.items())
            raise PlayerFailure(f"failed on {given}: {_reason(error)}") from None
        wanted = len(legal) if by_legal else self._game.num_actions or max(len(output), 1)
        if len(output) != wanted or (not by_legal and not 0 <= min(legal) <= max(legal) < wanted):
            each = "legal action" if by_legal else "action"
            raise PlayerFailure(f"gave {len(output)} scores, not one for each {each} ({wanted})")
        scores = output if by_legal else output[legal]
        if np.isnan(scores).any():
            raise PlayerFailure("scored a legal move as NaN")
        return scores

    def choose_action(self, state: State, seed: int, moves: Sequence[int]) -> int:
        scores = np.rint(np.clip(self.scores(state), -1e12, 1e12) * WEIGHT_SCALE).astype(np.int64)
        index = pick(scores.tolist(), self._temperature, draw(seed, len(moves)))
        return state.legal_actions()[index]


def _fitted(array: np.ndarray, shape: list[Any]) -> np.ndarray:
    """`array` as a batch of one, in the model's own shape if that is fixed and fits."""
    fixed = [size if isinstance(size, int) else 1 for size in shape]
    if math.prod(fixed) == array.size:
        return array.reshape(fixed)
    return array if array.ndim == len(shape) else array[None]


def _by_action(game: Game, legal: list[int], rows: np.ndarray) -> np.ndarray:
    spread = np.zeros((game.num_actions or max(legal) + 1, *rows.shape[1:]))
    spread[legal] = rows
    return spread


def _features(game: Game, state: State) -> np.ndarray:
    if not game.features:
        raise PlayerFailure(f"wants features, and {game.name} has none")
    return np.asarray(state.action_features())


def _observation(game: Game, state: State) -> np.ndarray:
    seen = state.tensor(state.to_move() or 0)
    if isinstance(seen, dict) and len(seen) == 1:
        [seen] = seen.values()
    try:
        if seen is not None:
            return np.asarray(seen, np.float32)
    except (TypeError, ValueError):
        pass
    raise PlayerFailure(
        f"wants an observation, and {game.name}'s is no array of numbers: name the input "
        "'features', or give the state a tensor(seat) method"
    )


def _mask(game: Game, state: State) -> np.ndarray:
    legal = list(state.legal_actions())
    return _by_action(game, legal, np.ones(len(legal)))


def _planes(game: Game, state: State) -> np.ndarray:
    if game.engine is None:
        raise PlayerFailure(f"wants planes, and {game.name} has none")
    return game.engine.planes(game.engine.position(state))


def _plies_left(game: Game, state: State) -> np.ndarray:
    if game.engine is None or game.length is None:
        raise PlayerFailure(f"wants plies_left, and {game.name} does not count them")
    return game.length - game.engine.plies(game.engine.position(state))


_READERS = {
    "features": _features,
    "observation": _observation,
    "action_mask": _mask,
    "legal": _mask,
    "planes": _planes,
    "plies_left": _plies_left,
}
