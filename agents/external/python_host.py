"""The process in which a Python player runs. `program.Function` is the other end."""

import base64
import inspect
import json
import os
import pickle
import sys
from collections.abc import Callable
from operator import index
from typing import Any

from ...envs.core import InputError
from ...envs.user.blame import blame
from ...envs.user.state import UserState


def _unpickled(word: bytes) -> Any:
    return pickle.loads(base64.b64decode(word))


def _load(path: bytes, game: bytes, function: bytes) -> Callable[[Any, int], Any]:
    sys.path += [place for place in _unpickled(path) if place not in sys.path]
    # This imports the classes of the states to come, and compiles what the game compiles.
    state = _unpickled(game).new_state(0)
    state.action_features()
    state.scores()
    state.play(state.legal_actions()[0])
    choose = _unpickled(function).load()
    if isinstance(choose, type) or not callable(choose):
        raise InputError("it should be a function:  def choose(state, seed)")
    try:
        inspect.signature(choose).bind(None, 0)
    except TypeError:
        return lambda state, _: choose(state)
    return choose


def _move(choose: Callable[[Any, int], Any], seed: bytes, pickled: bytes) -> int:
    state = _unpickled(pickled)
    move = choose(state.inner if isinstance(state, UserState) else state, int(seed))
    try:
        return index(move)
    except TypeError:
        raise InputError(
            f"it answered with garbage: {repr(move)[:80]}. Return one of state.legal_actions()"
        ) from None


def serve() -> None:
    # The player may print, and input() must not eat a request.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    choose: Any = None
    for line in requests:
        kind, *words = line.split()
        try:
            if kind == b"load":
                choose, reply = _load(*words), {"move": 0}
            else:
                reply = {"move": _move(choose, *words)}
        except (Exception, SystemExit) as error:
            reply = {"error": str(blame(error, "the function"))}
        print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    serve()
