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
_STDIN, _STDOUT = 0, 1
_NOT_STARTED = 127
"""This is the exit status that shells give for a command that can't be run."""
_PARENT_CHECK_SECONDS, _REAP_SECONDS = 0.5, 0.002


def main(lifeline: int, report: int, scratch: str, command: list[str]) -> None:
    """Run `command` until it ends or the worker goes, and then end all that it started.

    `lifeline` and `report` are the file descriptors of the two pipes to the worker.
    """
    worker = os.getppid()
    # Inherit every descendant that loses its parent, so that none can slip away.
    _set_linux_option(_PR_SET_CHILD_SUBREAPER, 1)

    # Turn signals into bytes on a pipe, so that one `select` can wait for everything.
    woken, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
    stop_signals = {signal.SIGTERM, signal.SIGINT, signal.SIGHUP}
    for number in (signal.SIGCHLD, *stop_signals):
        signal.signal(number, lambda *_: None)

    # Start the program.
    for descriptor in (lifeline, report):
        os.set_inheritable(descriptor, False)
    program = os.fork()
    if not program:
        _exec_program(command, report)
    # Only the program may hold these, or the worker would not notice it closing them.
    for descriptor in (_STDIN, _STDOUT):
        os.close(descriptor)

    # Wait for the program to end, the worker to go, or a signal to stop.
    ended = False
    # A forked copy of the worker could hold the lifeline open, hence the look at the parent.
    while not ended and os.getppid() == worker:
        ready = select.select([lifeline, woken], [], [], _PARENT_CHECK_SECONDS)[0]
        if lifeline in ready or (woken in ready and stop_signals & set(os.read(woken, 512))):
            break
        ended = _has_ended(program, report)

    # Clean up.
    if not ended:
        _kill(program)  # It may not have its own group yet.
    _end_all(program)
    if scratch:
        import shutil

        shutil.rmtree(scratch, ignore_errors=True)


def _exec_program(command: list[str], report: int) -> None:
    """Replace this forked process with the program, in a process group of its own.

    If that fails, write why to the file descriptor `report`, and exit.
    """
    try:
        os.setpgid(0, 0)
        _set_linux_option(_PR_SET_PDEATHSIG, signal.SIGKILL)  # In case this guard is killed too.
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        os.execvp(command[0], command)
    except OSError as error:
        _write_report(report, f"could not be started: {error.strerror}")
    finally:
        os._exit(_NOT_STARTED)


def _set_linux_option(option: int, value: int) -> None:
    """Set an option of this process with Linux's `prctl`, and do nothing on other systems."""
    if sys.platform == "linux":
        with suppress(ImportError, OSError, AttributeError):
            import ctypes

            ctypes.CDLL(None).prctl(option, int(value), 0, 0, 0)


def _has_ended(program: int, report: int) -> bool:
    """Reap finished children, and return whether the process id `program` is among them.

    If it is, write how it ended to the file descriptor `report`.
    """
    while True:
        child, status = os.waitpid(-1, os.WNOHANG)
        if not child:
            return False
        if child == program:
            code = os.waitstatus_to_exitcode(status)
            killed = f"was killed by signal {-code} ({signal.strsignal(-code)})" if code < 0 else ""
            _write_report(report, killed or f"exited with status {code}")
            return True


def _end_all(group: int) -> None:
    """Kill the program's process group and all of this guard's children, and wait for them."""
    _kill(-group)
    while True:
        for child in _children():
            _kill(child)
        try:
            if not os.waitpid(-1, os.WNOHANG)[0]:
                time.sleep(_REAP_SECONDS)
        except ChildProcessError:
            return


def _children() -> list[int]:
    """Return the ids of this process's children on Linux, and none on other systems."""
    found = []
    for entry in os.listdir("/proc") if sys.platform == "linux" else []:  # noqa: PTH208
        try:
            with open(f"/proc/{int(entry)}/stat", "rb") as file:  # noqa: PTH123
                _state, parent = file.read().rpartition(b")")[2].split()[:2]
                if int(parent) == os.getpid():
                    found.append(int(entry))
        except (OSError, ValueError, IndexError):
            continue
    return found


def _kill(target: int) -> None:
    """Kill a process, or a process group if `target` is negative, unless it has already gone."""
    with suppress(OSError):
        os.kill(target, signal.SIGKILL)


def _write_report(report: int, text: str) -> None:
    """Write a line to the worker's report pipe, unless the worker has gone."""
    with suppress(OSError):
        os.write(report, text.encode() + b"\n")


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3], sys.argv[4:])
