"""The protocol of outside programs that play: a line of JSON asks for a move, and one answers.

docs/guides/own-ai.md is the specification.
"""

import json
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...envs.core import Game, InputError, State
from ...envs.programs.process import quoted
from ..core import PlayerFailure

PROTOCOL = 1


def move_request(
    game: Game, state: State, seed: int, moves: Sequence[int], features: bool = False
) -> dict[str, Any]:
    """Return the request for a move, which holds all that the mover may know and nothing else.

    `seed` is the mover's random seed, and `moves` led to `state`. With `features`, the request also
    has the numbers that describe each legal action.
    """
    seat = state.to_move() or 0
    request = {"type": "move", "protocol": PROTOCOL, "game": game.name, "board": game.board}
    request |= {"seat": seat, "ply": len(moves), "seed": seed}
    if not game.hidden_information:
        request["moves"] = list(moves)
    request["legal"] = list(state.legal_actions())
    # The moves alone don't tell what the dice showed. A game with an engine has no dice.
    if game.engine is None and (observation := state.observation(seat)) is not None:
        request["observation"] = observation
    elif game.hidden_information:
        raise InputError(f"{game.name} hides information, so its state needs observation(seat)")
    if features:
        request["features"] = state.action_features()
    return request


def encode(request: dict[str, Any]) -> bytes:
    """Return `request` as one line of JSON, or raise `InputError` if the game's data isn't JSON."""
    try:
        return json.dumps(
            request, default=_numpy_to_json, allow_nan=False, separators=(",", ":")
        ).encode()
    except (TypeError, ValueError) as error:
        raise InputError(
            f"{request['game']}: the observation and the features must be JSON data with no NaN "
            f"({error}): run `check-game` on this game"
        ) from None


def _numpy_to_json(value: Any) -> Any:
    """Return a NumPy value as plain Python, and raise `TypeError` for any other object."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise TypeError(f"a {type(value).__name__} is not")


def read_reply(line: bytes, legal: Sequence[int], text_of: Callable[[int], str] = str) -> int:
    """Return the legal move in a program's reply, and raise `PlayerFailure` for anything else.

    `text_of` gives an action's text from its number, for the error's message.
    """
    try:
        reply = json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        reply = None
    if isinstance(reply, dict) and "move" not in reply and isinstance(reply.get("error"), str):
        raise PlayerFailure(_printable(reply["error"]))
    move = reply.get("move") if isinstance(reply, dict) else None
    if isinstance(move, float) and move.is_integer():  # Lua and GDScript write 2 as 2.0.
        move = int(move)
    if type(move) is not int:
        raise PlayerFailure(
            f"answered with garbage: {quoted(line)}. A reply is one line like "
            f'{{"move": {legal[0]}}}, and logs go to stderr'
        )
    if move not in legal:
        shown = ", ".join(map(text_of, legal[:20])) + (", ..." if len(legal) > 20 else "")
        failure = f"answered with the illegal move {text_of(move)[:80]} (legal: {shown})"
        if any(text_of(action) != str(action) for action in legal):
            failure += '. Answer with one of the numbers in "legal", which stand for these moves'
        raise PlayerFailure(failure)
    return move


def _printable(message: str) -> str:
    """Return the start of a program's `message`, with "?" for each unprintable character."""
    return "".join(c if c.isprintable() or c == "\n" else "?" for c in message[:1000])
