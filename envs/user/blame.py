"""The one way to call a user's code.

However a call fails, it becomes an `InputError` that gives the user's own file and line.
"""

import sysconfig
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from ..admission import StallError
from ..core import InputError

Result = TypeVar("Result")

STALL_ADVICE = (
    "has run for too long, and may never end: look for a loop with no way out, or if it is only "
    "slow, set LADDERPROOF_STALL_SECONDS higher"
)

_OURS = tuple(
    str(Path(__file__).parents[2] / package)
    for package in ("agents", "cli", "envs", "evaluation", "training")
)
_LIBRARIES = (*(sysconfig.get_path(kind) for kind in ("stdlib", "purelib", "platlib")), "<")


class StallInterrupt(BaseException):
    """The watchdog raises this inside a call that has run for too long.

    It is no `Exception`, so that an `except Exception` in the user's code can't swallow it.
    """


def is_users_file(path: str) -> bool:
    """Return whether a file is neither Ladderproof's, Python's nor an installed library's."""
    return not path.startswith((*_OURS, *_LIBRARIES))


def attempt(call_name: str, function: Callable[..., Result], *arguments: Any) -> Result:
    """Call a user's function and return its result, or raise `InputError` however it fails.

    `call_name` names the call in errors, with {} for its first argument. The watchdog looks for
    this function on the stack, and reads `call_name` there.
    """
    try:
        return function(*arguments)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        shown = str(arguments[0]) if "{}" in call_name else ""
        raise blame(error, call_name.replace("{}", shown)) from error


def attempt_each(
    call_name: str, function: Callable[..., Result], *columns: Sequence[Any]
) -> list[Result]:
    """Return `list(map(function, *columns))`, or raise `InputError` however a call fails.

    This is `attempt` for many calls, with less overhead. Each column holds one argument's value for
    every call. `call_name` names the call in errors, with {} for its last argument. The watchdog
    times each call by itself, by reading the length of the local `results`.
    """
    results: list[Result] = []
    try:
        results.extend(map(function, *columns))
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        last_arguments = columns[-1]
        failed_row = min(len(results), len(last_arguments) - 1)
        shown = str(last_arguments[failed_row]) if "{}" in call_name else ""
        raise blame(error, call_name.replace("{}", shown)) from error
    return results


def blame(error: BaseException, call_name: str) -> InputError:
    """Return the `InputError` that reports an exception from a user's code, at their own line.

    `call_name`, such as "play(3)", names the call that failed. An `InputError` is returned as it
    is.
    """
    if isinstance(error, InputError):
        return error
    frames = traceback.extract_tb(error.__traceback__)
    if isinstance(error, StallInterrupt):
        return StallError(locate_at_line(frames, f"{call_name} {STALL_ADVICE}"))
    if isinstance(error, SystemExit):
        problem = f"tried to end the process (SystemExit: {error}): return or raise instead"
    else:
        problem = f"raised {type(error).__name__}" + (f": {error}" if str(error) else "")
    return InputError(locate_at_line(frames, f"{call_name} {problem}"))


def locate_at_line(frames: Sequence[traceback.FrameSummary], text: str) -> str:
    """Return `text` with the file, number and source of the innermost line that is the user's.

    Failing that, a library's line is given. Ladderproof's own lines never are.
    """
    theirs = [frame for frame in frames if is_users_file(frame.filename)]
    theirs = theirs or [frame for frame in frames if not frame.filename.startswith((*_OURS, "<"))]
    if not theirs:
        return text
    frame = theirs[-1]
    line = f"\n    {frame.line}" if frame.line else ""
    return f"{frame.filename}, line {frame.lineno}: {text}{line}"
