"""The one way into a user's code. However a call ends, the user gets their own file and line."""

import sysconfig
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from ..core import InputError

Result = TypeVar("Result")

STALLED = (
    "has run for too long, and may never end: look for a loop with no way out, or if it is only "
    "slow, set LADDERPROOF_STALL_SECONDS higher"
)

_OURS = tuple(
    str(Path(__file__).parents[2] / package)
    for package in ("agents", "cli", "envs", "evaluation", "training")
)
_LIBRARIES = (*(sysconfig.get_path(kind) for kind in ("stdlib", "purelib", "platlib")), "<")


class Stalled(BaseException):
    """Raised into a call that has run for too long. No `except Exception` swallows it."""


def is_users_file(path: str) -> bool:
    return not path.startswith((*_OURS, *_LIBRARIES))


def attempt(doing: str, function: Callable[..., Result], *arguments: Any) -> Result:
    """Call a user's function. `doing` names the call in errors, with {} for its first argument.

    The watchdog looks for this function on the stack.
    """
    try:
        return function(*arguments)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        raise blame(
            error, doing.replace("{}", str(arguments[0]) if "{}" in doing else "")
        ) from error


def attempt_each(
    doing: str, function: Callable[..., Result], *columns: Sequence[Any]
) -> list[Result]:
    """`attempt` for each row of arguments, at little more than the cost of the calls.

    {} stands for the last argument. The watchdog times each call by itself.
    """
    results: list[Result] = []
    try:
        results.extend(map(function, *columns))
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        shown = str(columns[-1][min(len(results), len(columns[-1]) - 1)]) if "{}" in doing else ""
        raise blame(error, doing.replace("{}", shown)) from error
    return results


def blame(error: BaseException, doing: str) -> InputError:
    if isinstance(error, InputError):
        return error
    if isinstance(error, Stalled):
        text = f"{doing} {STALLED}"
    elif isinstance(error, SystemExit):
        text = f"{doing} tried to end the process (SystemExit: {error}): return or raise instead"
    else:
        text = f"{doing} raised {type(error).__name__}" + (f": {error}" if str(error) else "")
    return InputError(at_line(traceback.extract_tb(error.__traceback__), text))


def at_line(frames: Sequence[traceback.FrameSummary], text: str) -> str:
    """`text`, at the innermost line that is the user's, or else a library's. Never at ours."""
    theirs = [frame for frame in frames if is_users_file(frame.filename)]
    theirs = theirs or [frame for frame in frames if not frame.filename.startswith((*_OURS, "<"))]
    if not theirs:
        return text
    frame = theirs[-1]
    line = f"\n    {frame.line}" if frame.line else ""
    return f"{frame.filename}, line {frame.lineno}: {text}{line}"
