"""The process in which a Python player runs. `program.Function` is the other end."""

import base64
import inspect
import json
import os
import pickle
import sys
from collections.abc import Callable, Sequence
from functools import cache
from operator import index
from typing import Any

from ...envs.core import InputError
from ...envs.user.blame import blame
from ...envs.user.state import UserState


def _unpickled(word: bytes) -> Any:
    return pickle.loads(base64.b64decode(word))


def _load(path: bytes, game: bytes, function: bytes) -> Callable[..., Any]:
    sys.path += [place for place in _unpickled(path) if place not in sys.path]
    # This imports the classes of the states to come, and compiles what the game compiles.
    state = _unpickled(game).new_state(0)
    state.action_features()
    state.scores()
    state.play(state.legal_actions()[0])
    choose = _unpickled(function).load()
    if isinstance(choose, type) or not callable(choose):
        raise InputError("it should be a function:  def choose(state, seed)")
    signature = inspect.signature(choose)

    @cache
    def takes_seed(*lever: str) -> bool:
        if lever and not _binds(signature, 1, lever) and not _binds(signature, 2, lever):
            raise InputError(f"its lever needs a parameter:  def choose(state, seed, {lever[0]})")
        return _binds(signature, 2, lever)

    def ask(state: Any, seed: int, **lever: int) -> Any:
        return choose(state, seed, **lever) if takes_seed(*lever) else choose(state, **lever)

    return ask


def _binds(signature: inspect.Signature, count: int, names: Sequence[str]) -> bool:
    try:
        signature.bind(*range(count), **dict.fromkeys(names))
    except TypeError:
        return False
    return True


def _move(choose: Callable[..., Any], seed: bytes, pickled: bytes, lever: bytes) -> int:
    state = _unpickled(pickled)
    state.legal_actions()  # Its moves are met now, since the function may play ahead in it.
    own = state.inner if isinstance(state, UserState) else state
    move = choose(own, int(seed), **_unpickled(lever))
    try:
        return state.action_number(move) if isinstance(state, UserState) else index(move)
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
