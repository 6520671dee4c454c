"""Runs one outside program, and ends it and all its children when the worker is gone.

    python -I -S process_guard.py LIFELINE REPORT SCRATCH PROGRAM ARGUMENT...

A worker that is killed outright runs no clean-up, but its end of the LIFELINE pipe closes.
How the program ended goes to the REPORT pipe, and the folder SCRATCH, if any, is removed.
This is a script for POSIX systems, and imports little so that it starts in milliseconds.
"""

import os
import select
import signal
import sys
import time
from contextlib import suppress

_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER = 1, 36


def main(lifeline: int, report: int, scratch: str, command: list[str]) -> None:
    worker = os.getppid()
    # Inherit every descendant that loses its parent, so that none can slip away.
    _linux_option(_PR_SET_CHILD_SUBREAPER, 1)
    woken, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
    stops = {signal.SIGTERM, signal.SIGINT, signal.SIGHUP}
    for number in (signal.SIGCHLD, *stops):
        signal.signal(number, lambda *_: None)
    for descriptor in (lifeline, report):
        os.set_inheritable(descriptor, False)
    program = os.fork()
    if not program:
        _become(command, report)
    # Only the program may hold these, or the worker would not notice it closing them.
    for descriptor in (0, 1):
        os.close(descriptor)
    ended = False
    # A forked copy of the worker could hold the lifeline open, hence the look at the parent.
    while not ended and os.getppid() == worker:
        ready = select.select([lifeline, woken], [], [], 0.5)[0]
        if lifeline in ready or (woken in ready and stops & set(os.read(woken, 512))):
            break
        ended = _has_ended(program, report)
    if not ended:
        _kill(program)  # It may not have its own group yet.
    _end_all(program)
    if scratch:
        import shutil

        shutil.rmtree(scratch, ignore_errors=True)


def _become(command: list[str], report: int) -> None:
    try:
        os.setpgid(0, 0)
        _linux_option(_PR_SET_PDEATHSIG, signal.SIGKILL)  # In case this guard is killed too.
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        os.execvp(command[0], command)
    except OSError as error:
        _tell(report, f"could not be started: {error.strerror}")
    finally:
        os._exit(127)


def _linux_option(option: int, value: int) -> None:
    if sys.platform == "linux":
        with suppress(ImportError, OSError, AttributeError):
            import ctypes

            ctypes.CDLL(None).prctl(option, int(value), 0, 0, 0)


def _has_ended(program: int, report: int) -> bool:
    while True:
        child, status = os.waitpid(-1, os.WNOHANG)
        if not child:
            return False
        if child == program:
            code = os.waitstatus_to_exitcode(status)
            killed = f"was killed by signal {-code} ({signal.strsignal(-code)})" if code < 0 else ""
            _tell(report, killed or f"exited with status {code}")
            return True


def _end_all(group: int) -> None:
    _kill(-group)
    while True:
        for child in _children():
            _kill(child)
        try:
            if not os.waitpid(-1, os.WNOHANG)[0]:
                time.sleep(0.002)
        except ChildProcessError:
            return


def _children() -> list[int]:
    found = []
    for entry in os.listdir("/proc") if sys.platform == "linux" else []:  # noqa: PTH208
        try:
            with open(f"/proc/{int(entry)}/stat", "rb") as file:  # noqa: PTH123
                if int(file.read().rpartition(b")")[2].split()[1]) == os.getpid():
                    found.append(int(entry))
        except (OSError, ValueError, IndexError):
            continue
    return found


def _kill(target: int) -> None:
    with suppress(OSError):
        os.kill(target, signal.SIGKILL)


def _tell(report: int, text: str) -> None:
    with suppress(OSError):
        os.write(report, text.encode() + b"\n")


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3], sys.argv[4:])
