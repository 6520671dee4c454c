"""Users' code runs in our process. This keeps it from hanging that process, or from ending it."""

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
from .blame import STALLED, Stalled, at_line, attempt, attempt_each

_TICK = 0.25
_HINT_SECONDS = 10
SET_UP = 4
"""Importing a game and setting it up may take this many times as long as a move."""
_GRACE_SECONDS = 3
_log = logging.getLogger(__name__)


def stall_seconds() -> float:
    """How long one call may take. 0 turns the limit off, as a debugger needs."""
    text = os.environ.get("LADDERPROOF_STALL_SECONDS") or STALL_SECONDS
    try:
        return float(text) or math.inf
    except ValueError:
        raise InputError(f"LADDERPROOF_STALL_SECONDS: {text!r} is no number of seconds") from None


def guard_process() -> None:
    """Call this before any code of a user's runs."""
    stall_seconds()
    _start(os.getpid())


@cache
def _start(process: int) -> None:
    for name in ("_exit", "execv", "execve"):
        setattr(os, name, partial(_refuse, process, name, vars(os)[name]))
    wakes = os.name == "posix" and threading.current_thread() is threading.main_thread()
    if wakes:  # A sleeping thread notices an exception only once a signal has woken it.
        signal.signal(signal.SIGURG, lambda *_: None)
    threading.Thread(target=_watch, args=(wakes,), daemon=True, name="watchdog").start()


def _refuse(
    process: int, name: str, function: Callable[..., Any], *args: Any, **options: Any
) -> Any:
    """These would end the run with any status that the user's code likes, 0 included."""
    if os.getpid() == process and _call_in(sys._getframe()):
        raise SystemExit(f"os.{name}")
    return function(*args, **options)


def _call_in(frame: FrameType | None) -> FrameType | None:
    """The innermost call of a user's code on this stack."""
    while frame and frame.f_code not in (attempt.__code__, attempt_each.__code__):
        frame = frame.f_back
    return frame


def _watch(wakes: bool) -> None:
    # Ticks and not the clock, so that a laptop's sleep is not taken for a hang.
    began: dict[tuple[FrameType, int], int] = {}
    for tick in itertools.count():
        time.sleep(_TICK)
        with _no_garbage_collection():
            calls = {
                (call, len(call.f_locals.get("results", ()))): (thread, top)
                for thread, top in sys._current_frames().items()
                if (call := _call_in(top))
            }
            began = {call: began.get(call, tick) for call in calls}
            for call, (thread, top) in calls.items():
                if seconds := (tick - began[call]) * _TICK:
                    _attend(call[0], top, thread, seconds, wakes)


@contextmanager
def _no_garbage_collection() -> Iterator[None]:
    """In Python 3.11, reading another thread's stack can start a collection.

    That can let the other thread run on, and free the very frame that is being read.
    """
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _attend(call: FrameType, top: FrameType, thread: int, seconds: float, wakes: bool) -> None:
    doing = call.f_locals["doing"].replace("{}", "")
    limit = stall_seconds() * (SET_UP if doing.startswith(("importing", "setting up")) else 1)
    if seconds == _HINT_SECONDS < limit:
        text = f"{doing} has been running for {_HINT_SECONDS} seconds"
        _log.warning(at_line(traceback.extract_stack(top), text))
    if limit <= seconds < limit + _TICK:
        ctypes.pythonapi.PyThreadState_SetAsyncExc(
            ctypes.c_ulong(thread), ctypes.py_object(Stalled)
        )
        if wakes and thread == threading.main_thread().ident:
            signal.pthread_kill(thread, signal.SIGURG)
    if seconds >= limit + _GRACE_SECONDS:  # It swallowed the exception, or can't be woken.
        text = at_line(traceback.extract_stack(top), f"{doing} {STALLED}")
        print(f"error: {text}", file=sys.stderr, flush=True)
        os._exit(2)


@contextmanager
def no_quiet_exit() -> Iterator[None]:
    """Inside this, a C library's exit() shows the stack and ends the process as a failure."""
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
    """An exit handler can't be taken back, but the signal that this one raises can be ignored."""
    libc = ctypes.CDLL(None)
    libc["__cxa_atexit"](libc["raise"], ctypes.c_void_p(int(signal.SIGUSR2)), None)
