"""Telling an error in a user's code by their own file and line."""

import sysconfig
import traceback
from pathlib import Path

from ..core import InputError

_OURS = Path(__file__).parents[2]
_NOT_THE_USERS = (
    *(sysconfig.get_path(kind) for kind in ("stdlib", "purelib", "platlib")),
    *(str(_OURS / package) for package in ("agents", "cli", "envs", "evaluation", "training")),
    "<",
)


def is_users_file(path: str) -> bool:
    return not path.startswith(_NOT_THE_USERS)


def blame(error: BaseException, doing: str) -> InputError:
    """An error in a user's code as one message, with the innermost line that is theirs."""
    if isinstance(error, InputError):
        return error
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if is_users_file(frame.filename)] or frames[1:]
    text = f"{doing} raised {type(error).__name__}" + (f": {error}" if str(error) else "")
    if not theirs:
        return InputError(text)
    frame = theirs[-1]
    line = f"\n    {frame.line}" if frame.line else ""
    return InputError(f"{frame.filename}, line {frame.lineno}: {text}{line}")
