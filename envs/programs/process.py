"""A child process that answers lines with lines, and that can neither hang us nor outlive us."""

import contextlib
import io
import os
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any

from ..core import MAX_REPLY_BYTES, InputError
from .pipes import Pipes

_STDERR_BYTES, _STDERR_LINES = 2000, 12
"""A failure's message shows at most this much of the end of the program's stderr."""
_QUOTED_BYTES = 120
_GOODBYE_SECONDS = 0.5
"""A program that is stopped politely has this long to exit by itself."""
_EXIT_SECONDS, _KILL_SECONDS = 5, 10
"""We wait this long for an exit after the output has closed, and after a kill."""
_GUARD = Path(__file__).with_name("process_guard.py")


def printable(data: bytes) -> str:
    """Return a program's output as text, with "?" for anything that could steer a terminal."""
    text = data.decode("utf-8", "replace").replace("\r\n", "\n")
    return "".join(c if c.isprintable() or c in "\n\t" else "?" for c in text)


def quoted(data: bytes) -> str:
    """Return the start of a program's output in quotes, for a message."""
    start = repr(data[:_QUOTED_BYTES].decode("utf-8", "replace").strip())
    return f"{start} and more" if len(data) > _QUOTED_BYTES else start


class ProcessFailure(InputError):
    """A program failed. The message follows on from its name, as in "exited with status 3"."""


class NoAnswer(ProcessFailure):
    """A program did not answer in time."""


class LineProcess:
    """A running program that answers each line on its stdin with one line on its stdout."""

    def __init__(
        self,
        command: Sequence[str],
        folder: Path,
        scratch: Path | None = None,
        longest: int = MAX_REPLY_BYTES,
    ) -> None:
        """Start `command` in `folder`, or raise `ProcessFailure`.

        The folder `scratch`, if given, is deleted when the program stops. A reply may have up to
        `longest` bytes.
        """
        self._scratch, self._max_reply_bytes = scratch, longest
        self._closers: list[Any] = []
        self._report: IO[bytes] | None = None
        try:
            start = self._start_windows if sys.platform == "win32" else self._start_guarded
            self._child = start(command, folder)
        except OSError as error:
            self._close_handles()
            raise ProcessFailure(f"could not be started: {error.strerror}") from None
        assert self._child.stdin and self._child.stdout
        self._pipes, self._stderr = Pipes(self._child.stdin, self._child.stdout), b""
        self._stderr_thread = threading.Thread(target=self._read_stderr, daemon=True)
        self._stderr_thread.start()

    def _start_guarded(self, command: Sequence[str], folder: Path) -> subprocess.Popen:
        """Start the program on POSIX, under `process_guard.py`, which ends it if we die."""
        watched, lifeline = os.pipe()
        report, reported = os.pipe()
        self._report = io.FileIO(report)
        self._closers.append(io.FileIO(lifeline, "w").close)
        guard = [sys.executable, "-I", "-S", _GUARD, str(watched), str(reported)]
        try:
            # In a session of its own, the guard survives whatever kills the worker's group.
            return _popen(
                [*guard, self._scratch or "", *command],
                folder,
                pass_fds=(watched, reported),
                start_new_session=True,
            )
        finally:
            os.close(watched)
            os.close(reported)

    def _start_windows(self, command: Sequence[str], folder: Path) -> subprocess.Popen:
        """Start the program on Windows, in a job that ends it if we die."""
        program = shutil.which(folder / command[0]) or shutil.which(command[0]) or command[0]
        child = _popen([program, *command[1:]], folder)
        self._closers += [child.kill, _bind_to_job(child)]
        return child

    def _read_stderr(self) -> None:
        """Keep the last bytes of the program's stderr until it closes. This is a thread."""
        assert self._child.stderr
        with contextlib.suppress(OSError), self._child.stderr as pipe:
            while chunk := pipe.read(1 << 16):
                self._stderr = (self._stderr + chunk)[-_STDERR_BYTES:]

    def ask(self, request: bytes, seconds: float) -> bytes:
        """Send one line, and return the line that answers it within `seconds`.

        After a `ProcessFailure`, the caller must call `stop`.
        """
        # Any output that is already waiting answers no request.
        while (unasked := self._next_chunk(0)) is not None:
            if unasked.strip():
                raise self._extra_output_error(unasked)

        # Send the request, and gather chunks up to the first line end.
        self._pipes.send(request + b"\n")
        deadline, chunks, size = time.monotonic() + seconds, [], 0
        while True:
            if (chunk := self._next_chunk(max(deadline - time.monotonic(), 0))) is None:
                partial = b"".join(chunks)
                hint = f"; it wrote {quoted(partial)} and no line end" if partial else ""
                raise NoAnswer(f"did not answer within {seconds:g} seconds{hint}")
            size += len(chunk)
            if size > self._max_reply_bytes:
                raise ProcessFailure(
                    f"flooded its output: over {self._max_reply_bytes >> 20} MB with no reply in it"
                )
            if chunk := chunk if chunks else chunk.lstrip():
                chunks.append(chunk)
            if b"\n" in chunk:
                line, _, rest = b"".join(chunks).partition(b"\n")
                if rest.strip():
                    raise self._extra_output_error(b"".join(chunks))
                return line

    def _next_chunk(self, seconds: float) -> bytes | None:
        """Return the next output, or None if none comes in time. Raise if the output has ended."""
        if (chunk := self._pipes.receive(seconds)) == b"":
            raise ProcessFailure(f"{self._describe_exit()} before it answered")
        return chunk

    def _extra_output_error(self, output: bytes) -> ProcessFailure:
        """Return the error for output that no request asked for."""
        return ProcessFailure(
            f"flooded its output with more than one line for one request: {quoted(output)}. "
            "Write logs to stderr"
        )

    def _describe_exit(self) -> str:
        """Wait briefly for the program to end, and return words such as "exited with status 3".

        Raise `ProcessFailure` if it never started.
        """
        try:
            status = self._child.wait(_EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            return "closed its output"
        report = self._report.readline().decode().strip() if self._report else ""
        if report.startswith("could not"):
            raise ProcessFailure(report)
        return report or f"exited with status {status}"

    def stop(self, politely: bool = False) -> str:
        """End the program and its children, and return the end of its stderr.

        With `politely`, it first gets `_GOODBYE_SECONDS` to exit by itself. The scratch folder is
        deleted.
        """
        self._pipes.end_input()
        if politely:  # A program that sees its input end may have a log to finish.
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._child.wait(_GOODBYE_SECONDS)
        self._pipes.close()
        if sys.platform != "win32":
            self._child.terminate()
        self._close_handles()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._child.wait(_KILL_SECONDS)
        self._stderr_thread.join(1)
        if self._scratch:
            shutil.rmtree(self._scratch, ignore_errors=True)
        return "\n".join(printable(self._stderr).strip().split("\n")[-_STDERR_LINES:])

    def stop_with_report(self) -> str:
        """Stop the program, and return the end of its stderr as the last paragraph of a message."""
        if not (stderr := self.stop()):
            return "\nIt wrote nothing to stderr."
        return "\nThe end of its stderr:\n" + "\n".join(f"  {s}" for s in stderr.split("\n"))

    def _close_handles(self) -> None:
        """Close the handles that tie the program to us, which makes it end.

        On POSIX those are the two pipes to `process_guard.py`, and on Windows it is the job.
        """
        while self._closers:
            self._closers.pop()()
        if self._report:
            self._report.close()


def path_hint(command: Sequence[str], folder: Path) -> str:
    """Return the question to put to a user whose program could not be started."""
    return f"Is {command[0]!r} on the PATH, or a program's path from {folder.resolve()}?"


def _popen(command: Sequence[Any], folder: Path, **options: Any) -> subprocess.Popen:
    """Start a process in `folder`, with unbuffered pipes for its three standard streams."""
    pipe = subprocess.PIPE
    return subprocess.Popen(
        command, cwd=folder, stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0, **options
    )


def _bind_to_job(child: Any) -> Any:
    """Put a child into a new Windows job, and return a function that closes the job's handle.

    Windows ends a job's processes when its last handle closes, even if we are killed.
    """
    import ctypes

    kernel = vars(ctypes)["WinDLL"]("kernel32")
    kernel.CreateJobObjectW.restype = ctypes.c_void_p
    job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
    extended_limits, kill_on_close = 9, 0x2000
    # This is JOBOBJECT_EXTENDED_LIMIT_INFORMATION in 32-bit words. LimitFlags is the fifth.
    limits = (ctypes.c_uint32 * 36)(0, 0, 0, 0, kill_on_close)
    kernel.SetInformationJobObject(job, extended_limits, limits, ctypes.sizeof(limits))
    kernel.AssignProcessToJobObject(job, ctypes.c_void_p(int(child._handle)))
    return lambda: kernel.CloseHandle(job)
