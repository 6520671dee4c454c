"""A player that is an ONNX model. docs/guides/own-ai.md lists its inputs and outputs."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np

from ...envs.core import WEIGHT_SCALE, Game, InputError, State, draw, import_extra, pick
from ...envs.io import digest
from ..core import Agent, Player, PlayerFailure
from ..tables import millionths
from .onnx_inputs import Feed, possible_feeds

_MAX_SCORE = 1e12
"""Scores are clipped to this, so that their millionths fit int64."""
_ONLY_FATAL_LOGS = 4


@dataclass(frozen=True)
class Onnx(Player):
    """A player that runs a user's ONNX model.

    The model's output named `logits`, or else its first output, is a score for each move or the
    move itself. Scored moves are sampled from a softmax at `temperature`, and at 0 the best is
    played.
    """

    model: bytes = field(repr=False)
    """The serialized model has all of its weights inside."""
    temperature: float = 0.0
    listed: str = ""
    """This is a digest of any other files that the ladder lists for the player."""
    source: str = field(default="the ONNX player", compare=False)
    read_from: str = ""
    """This is a digest of the model's files. Unlike `model`, it is the same under any version of
    the onnx library."""

    adjustable = ("temperature",)

    def agent(self, game: Game) -> "_OnnxAgent":
        """Load the model, and return an agent that feeds it, or raise `InputError`."""
        runtime = import_extra("onnxruntime", "onnx", "An ONNX player")
        try:
            session = _session(runtime, self.model)
        except Exception as error:  # onnxruntime's errors have no base class of their own.
            raise InputError(
                f"{self.source}: onnx: is no model that onnxruntime can load ({_error_text(error)})"
            ) from None
        try:
            return _agent_with_working_feeds(self, game, session)
        except PlayerFailure as error:
            raise InputError(f"{self.source}: onnx: the model {error}") from None

    def _digest(self) -> str:
        """Return a digest of the model's files, or else of its bytes."""
        return self.read_from or digest(self.model)

    def fingerprint(self, game: Game) -> str:
        """Return a hash of the model, the temperature and the listed files."""
        # Unlike a program, a model is all there in its files, which decide every move.
        return digest([self._digest(), millionths(self.temperature), self.listed])

    def describe(self) -> dict[str, Any]:
        """Return the kind, the model's digest and the temperature, for results and reports."""
        return {"kind": "onnx", "digest": self._digest(), "temperature": self.temperature}


@lru_cache(maxsize=16)
def _session(runtime: Any, model: bytes) -> Any:
    """Return a cached, single-threaded session for `model`. `runtime` is the onnxruntime module."""
    options = runtime.SessionOptions()
    # Sums would otherwise depend on the number of cores, and workers have one each.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = _ONLY_FATAL_LOGS
    return runtime.InferenceSession(model, options, ["CPUExecutionProvider"])


def _error_text(error: Exception) -> str:
    """Return the gist of an onnxruntime error, on one short line."""
    return " ".join(str(error).rpartition(" : ")[2].split())[:300]


def _agent_with_working_feeds(player: Onnx, game: Game, session: Any) -> "_OnnxAgent":
    """Return an agent that fills the model's inputs in the first way that works at a game's start.

    A `Feed` is one way to fill one input. Raise `PlayerFailure`, with every reason, if none works.
    """
    start, failures = game.new_state(0), []
    for feeds in itertools.product(*possible_feeds(session.get_inputs(), game, start)):
        agent = _OnnxAgent(player, game, session, feeds)
        try:
            agent.answer(start)
        except PlayerFailure as failure:
            failures.append(str(failure))
        else:
            return agent
    raise PlayerFailure(". Fed in another way, it ".join(dict.fromkeys(failures)))


class _OnnxAgent(Agent):
    """The agent of an `Onnx` player, which runs the model on one position at a time."""

    trusted = True

    def __init__(self, player: Onnx, game: Game, session: Any, feeds: Sequence[Feed]) -> None:
        """Keep the session and `feeds`, which fill one input each, and pick the output to read."""
        self._game, self._session, self._feeds = game, session, feeds
        self._temperature = millionths(player.temperature)
        self._by_legal = any(feed.has_row_per_legal_action(game) for feed in feeds)
        outputs = [output.name for output in session.get_outputs()]
        self._output = "logits" if "logits" in outputs else outputs[0]

    def _run(self, state: State) -> np.ndarray:
        """Run the model on `state`, and return its output flattened."""
        arrays = {feed.name: feed.array(self._game, state) for feed in self._feeds}
        try:
            output = np.asarray(self._session.run([self._output], arrays)[0]).ravel()
            return output if output.dtype.kind in "iu" else output.astype(float)
        except Exception as error:
            given = ", ".join(f"{name} {list(array.shape)}" for name, array in arrays.items())
            raise PlayerFailure(f"failed on {given}: {_error_text(error)}") from None

    def answer(self, state: State) -> np.ndarray | int:
        """Return the model's score for each legal action, or the one action that it names."""
        legal, output, by_legal = list(state.legal_actions()), self._run(state), self._by_legal
        wanted = len(legal) if by_legal else self._game.num_actions or max(len(output), 1)
        if output.dtype.kind in "iu" and len(output) == 1 and not (by_legal and wanted == 1):
            return self._named_action(int(output[0]), legal)
        if len(output) != wanted or (not by_legal and not 0 <= min(legal) <= max(legal) < wanted):
            each = "legal action" if by_legal else "action"
            raise PlayerFailure(
                f"gave {len(output)} scores, not one for each {each} ({wanted}) or one integer "
                "that is the action"
            )
        scores = (output if by_legal else output[legal]).astype(float)
        if np.isnan(scores).any():
            raise PlayerFailure("scored a legal move as NaN")
        return scores

    def _named_action(self, number: int, legal: list[int]) -> int:
        """Return the action that the model's integer output stands for.

        It is an index into `legal` if the model was given a row for each legal action.
        """
        if self._temperature:
            raise PlayerFailure(
                "gives an action, and a temperature needs scores: export the logits, or remove "
                "the temperature"
            )
        if self._by_legal and not 0 <= number < len(legal):
            raise PlayerFailure(f"chose row {number} of {len(legal)} rows of features")
        return legal[number] if self._by_legal else number

    def choose_action(self, state: State, seed: int, moves: Sequence[int]) -> int:
        """Return the action that the model names, or one picked from its scores."""
        answer, legal = self.answer(state), state.legal_actions()
        if not isinstance(answer, int):
            scores = np.rint(np.clip(answer, -_MAX_SCORE, _MAX_SCORE) * WEIGHT_SCALE).astype(
                np.int64
            )
            return legal[pick(scores.tolist(), self._temperature, draw(seed, len(moves)))]
        if answer not in legal:
            raise PlayerFailure(
                f"answered with the illegal move {answer}: give the model an input 'action_mask', "
                "or export its logits, of which the best legal one is played"
            )
        return answer
