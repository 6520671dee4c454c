"""The watchdog that keeps a user's code, which runs in our process, from hanging or ending it.

Every call of a user's code goes through the function `attempt` or `attempt_each`, so the frames of
those two show where such a call is running.
"""

import ctypes
import faulthandler
import gc
import itertools
import logging
import math
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from types import FrameType
from typing import Any

from ..core import STALL_SECONDS, InputError
from .blame import STALL_ADVICE, StallInterrupt, attempt, attempt_each, locate_at_line

_TICK_SECONDS = 0.25
"""The watchdog looks at every thread's stack this often."""
_HINT_SECONDS = 10
"""A call that has run for this long gets a warning with its line."""
SET_UP_FACTOR = 4
"""Importing a game and setting it up may take this many times as long as a move."""
_GRACE_SECONDS = 3
"""If an interrupted call still runs this much later, the process is ended."""
_log = logging.getLogger(__name__)


def stall_seconds() -> float:
    """Return how many seconds one call of a user's code may take.

    `LADDERPROOF_STALL_SECONDS=0` makes that infinite, as a debugger needs.
    """
    text = os.environ.get("LADDERPROOF_STALL_SECONDS") or STALL_SECONDS
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not seconds >= 0:
        raise InputError(
            f"LADDERPROOF_STALL_SECONDS: {text!r} is no number of seconds: give 0 or more"
        )
    return seconds or math.inf


def guard_process() -> None:
    """Start this process's watchdog unless it is running. Call this before any user's code."""
    stall_seconds()
    _install_guards(os.getpid())


@cache
def _install_guards(process_id: int) -> None:
    """Start the watchdog's thread, and patch the `os` functions that end a process abruptly.

    The cache makes this run once for each `process_id`, and so again in a forked child.
    """
    for name in ("_exit", "execv", "execve"):
        setattr(os, name, partial(_refuse_in_user_code, process_id, name, vars(os)[name]))
    can_wake = os.name == "posix" and threading.current_thread() is threading.main_thread()
    if can_wake:  # A sleeping thread notices an exception only once a signal has woken it.
        signal.signal(signal.SIGURG, lambda *_: None)
    threading.Thread(target=_watch, args=(can_wake,), daemon=True, name="watchdog").start()


def _refuse_in_user_code(
    process_id: int, name: str, function: Callable[..., Any], *args: Any, **options: Any
) -> Any:
    """Call `function`, which is the real `os.<name>`, or raise `SystemExit` if user code called.

    `os._exit` and `os.exec` would end the run with any status that the user's code likes, 0
    included. A forked child, whose id is not `process_id`, may still call them.
    """
    if os.getpid() == process_id and _innermost_user_call(sys._getframe()):
        raise SystemExit(f"os.{name}")
    return function(*args, **options)


def _innermost_user_call(frame: FrameType | None) -> FrameType | None:
    """Return the frame of the innermost `attempt` or `attempt_each` on this stack, or None."""
    while frame and frame.f_code not in (attempt.__code__, attempt_each.__code__):
        frame = frame.f_back
    return frame


def _watch(can_wake: bool) -> None:
    """Loop for ever, timing each thread's call of user code and handling any that is slow.

    `can_wake` says that the main thread can be woken from a sleep by a signal.
    """
    # Time is counted in ticks and not by the clock, so that a laptop's sleep is not a hang.
    first_ticks: dict[tuple[FrameType, int], int] = {}
    for tick in itertools.count():
        time.sleep(_TICK_SECONDS)
        with _no_garbage_collection():
            # The calls of one `attempt_each` share a frame, and differ in how many came before.
            calls = {
                (frame, len(frame.f_locals.get("results", ()))): (thread, top)
                for thread, top in sys._current_frames().items()
                if (frame := _innermost_user_call(top))
            }
            first_ticks = {call: first_ticks.get(call, tick) for call in calls}
            for (frame, finished), (thread, top) in calls.items():
                if seconds := (tick - first_ticks[frame, finished]) * _TICK_SECONDS:
                    _handle_slow_call(frame, top, thread, seconds, can_wake)


@contextmanager
def _no_garbage_collection() -> Iterator[None]:
    """Turn garbage collection off for the block.

    In Python 3.11, reading another thread's stack can start a collection. That can let the other
    thread run on, and free the very frame that is being read.
    """
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _handle_slow_call(
    call: FrameType, top: FrameType, thread: int, seconds: float, can_wake: bool
) -> None:
    """Warn of a call, interrupt it or end the process, according to the `seconds` that it has run.

    This is called at every tick. `call` is the frame of the call's `attempt`, and `top` is the
    innermost frame of the thread whose id is `thread`. With `can_wake`, an interrupted main thread
    is also woken by a signal.
    """
    call_name = call.f_locals["call_name"].replace("{}", "")
    limit = stall_seconds() * (
        SET_UP_FACTOR if call_name.startswith(("importing", "setting up")) else 1
    )
    if seconds == _HINT_SECONDS < limit:
        text = f"{call_name} has been running for {_HINT_SECONDS} seconds"
        _log.warning(locate_at_line(traceback.extract_stack(top), text))
    if limit <= seconds < limit + _TICK_SECONDS:
        ctypes.pythonapi.PyThreadState_SetAsyncExc(
            ctypes.c_ulong(thread), ctypes.py_object(StallInterrupt)
        )
        if can_wake and thread == threading.main_thread().ident:
            signal.pthread_kill(thread, signal.SIGURG)
    if seconds >= limit + _GRACE_SECONDS:  # The call swallowed the exception, or can't be woken.
        text = locate_at_line(traceback.extract_stack(top), f"{call_name} {STALL_ADVICE}")
        print(f"error: {text}", file=sys.stderr, flush=True)
        os._exit(2)


@contextmanager
def no_quiet_exit() -> Iterator[None]:
    """Make a C library's `exit()` in the block show the stack, and count as a failure."""
    if os.name != "posix" or threading.current_thread() is not threading.main_thread():
        yield
        return
    _signal_on_exit()
    signal.signal(signal.SIGUSR2, signal.SIG_DFL)
    faulthandler.register(signal.SIGUSR2, 2, all_threads=False, chain=True)
    try:
        yield
    finally:
        faulthandler.unregister(signal.SIGUSR2)
        signal.signal(signal.SIGUSR2, signal.SIG_IGN)


@cache
def _signal_on_exit() -> None:
    """Have the C library raise SIGUSR2 when the process exits.

    An exit handler can't be taken back, but the signal that this one raises can be ignored.
    """
    libc = ctypes.CDLL(None)
    libc["__cxa_atexit"](libc["raise"], ctypes.c_void_p(int(signal.SIGUSR2)), None)
