"""The process in which a Python player runs. `program.Function` is the other end.

A request is one line of words: "load PATH GAME FUNCTION" or "move SEED STATE LEVER". The seed is in
decimal, and the others are pickles in base 64. PATH is the parent's `sys.path`. LEVER is {} or one
keyword argument that sets the function's strength, such as {"depth": 3}.
"""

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
    """Return the object that was pickled and put in base 64 as `word`."""
    return pickle.loads(base64.b64decode(word))


def _load_function(path: bytes, game: bytes, function: bytes) -> Callable[..., Any]:
    """Load the user's function from a "load" request's words, after extending `sys.path`.

    One move of the game is played first, to warm it up. Return a wrapper that always takes (state,
    seed, **lever), whatever the function's signature.
    """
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
        """Return whether the function takes a seed, when given the keywords named in `lever`.

        Raise `InputError` if it does not accept those keywords.
        """
        if lever and not _accepts(signature, 1, lever) and not _accepts(signature, 2, lever):
            raise InputError(f"its lever needs a parameter:  def choose(state, seed, {lever[0]})")
        return _accepts(signature, 2, lever)

    def ask(state: Any, seed: int, **lever: int) -> Any:
        """Call the user's function, with the seed only if it takes one."""
        return choose(state, seed, **lever) if takes_seed(*lever) else choose(state, **lever)

    return ask


def _accepts(signature: inspect.Signature, count: int, names: Sequence[str]) -> bool:
    """Return whether `signature` accepts `count` positional arguments and the keywords `names`."""
    try:
        signature.bind(*range(count), **dict.fromkeys(names))
    except TypeError:
        return False
    return True


def _choose_move(
    choose: Callable[..., Any], seed: bytes, pickled_state: bytes, lever: bytes
) -> int:
    """Return the number of the action that `choose` picks, given a "move" request's words."""
    state = _unpickled(pickled_state)
    state.legal_actions()  # Number the moves now, since the function may play on in the state.
    users_state = state.inner if isinstance(state, UserState) else state
    move = choose(users_state, int(seed), **_unpickled(lever))
    try:
        return state.action_number(move) if isinstance(state, UserState) else index(move)
    except TypeError:
        raise InputError(
            f"it answered with garbage: {repr(move)[:80]}. Return one of state.legal_actions()"
        ) from None


def serve() -> None:
    """Answer each "load" or "move" request on stdin with a line of JSON, until stdin closes."""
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
                choose, reply = _load_function(*words), {"move": 0}
            else:
                reply = {"move": _choose_move(choose, *words)}
        except (Exception, SystemExit) as error:
            reply = {"error": str(blame(error, "the function"))}
        print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    serve()
