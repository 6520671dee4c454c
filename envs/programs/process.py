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
_GOODBYE_SECONDS = 0.5
_GUARD = Path(__file__).with_name("process_guard.py")


def printable(data: bytes) -> str:
    """A program's output as text that can't steer a terminal."""
    text = data.decode("utf-8", "replace").replace("\r\n", "\n")
    return "".join(c if c.isprintable() or c in "\n\t" else "?" for c in text)


def quoted(data: bytes) -> str:
    start = repr(data[:120].decode("utf-8", "replace").strip())
    return f"{start} and more" if len(data) > 120 else start


class ProcessFailure(InputError):
    """The message carries on from the program's name: "exited with status 3"."""


class Silence(ProcessFailure):
    """No answer came in time."""


class LineProcess:
    def __init__(
        self, command: Sequence[str], folder: Path, scratch: Path | None = None,
        longest: int = MAX_REPLY_BYTES,
    ) -> None:  # fmt: skip
        """Start `command` in `folder`. The folder `scratch` is removed afterwards."""
        self._scratch, self._longest = scratch, longest
        self._closers: list[Any] = []
        self._report: IO[bytes] | None = None
        try:
            start = self._start_windows if sys.platform == "win32" else self._start_guarded
            self._child = start(command, folder)
        except OSError as error:
            self._release()
            raise ProcessFailure(f"could not be started: {error.strerror}") from None
        assert self._child.stdin and self._child.stdout
        self._pipes, self._stderr = Pipes(self._child.stdin, self._child.stdout), b""
        self._listener = threading.Thread(target=self._read_stderr, daemon=True)
        self._listener.start()

    def _start_guarded(self, command: Sequence[str], folder: Path) -> subprocess.Popen:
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
        program = shutil.which(folder / command[0]) or shutil.which(command[0]) or command[0]
        child = _popen([program, *command[1:]], folder)
        self._closers += [child.kill, _bind_to_job(child)]
        return child

    def _read_stderr(self) -> None:
        assert self._child.stderr
        with contextlib.suppress(OSError), self._child.stderr as pipe:
            while chunk := pipe.read(1 << 16):
                self._stderr = (self._stderr + chunk)[-_STDERR_BYTES:]

    def ask(self, request: bytes, seconds: float) -> bytes:
        """The one line that answers `request`. Raises ProcessFailure, and then call `stop`."""
        while (unasked := self._next(0)) is not None:
            if unasked.strip():
                raise self._unasked(unasked)
        self._pipes.send(request + b"\n")
        deadline, chunks, size = time.monotonic() + seconds, [], 0
        while True:
            if (chunk := self._next(max(deadline - time.monotonic(), 0))) is None:
                partial = b"".join(chunks)
                hint = f"; it wrote {quoted(partial)} and no line end" if partial else ""
                raise Silence(f"did not answer within {seconds:g} seconds{hint}")
            size += len(chunk)
            if size > self._longest:
                raise ProcessFailure(
                    f"flooded its output: over {self._longest >> 20} MB with no reply in it"
                )
            if chunk := chunk if chunks else chunk.lstrip():
                chunks.append(chunk)
            if b"\n" in chunk:
                line, _, rest = b"".join(chunks).partition(b"\n")
                if rest.strip():
                    raise self._unasked(b"".join(chunks))
                return line

    def _next(self, seconds: float) -> bytes | None:
        if (chunk := self._pipes.receive(seconds)) == b"":
            raise ProcessFailure(f"{self._ending()} before it answered")
        return chunk

    def _unasked(self, output: bytes) -> ProcessFailure:
        return ProcessFailure(
            f"flooded its output with more than one line for one request: {quoted(output)}. "
            "Write logs to stderr"
        )

    def _ending(self) -> str:
        try:
            status = self._child.wait(5)
        except subprocess.TimeoutExpired:
            return "closed its output"
        told = self._report.readline().decode().strip() if self._report else ""
        if told.startswith("could not"):
            raise ProcessFailure(told)
        return told or f"exited with status {status}"

    def stop(self, politely: bool = False) -> str:
        """End the program and its children, and return the end of its stderr."""
        self._pipes.end_input()
        if politely:  # A program that sees its input end may have a log to finish.
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._child.wait(_GOODBYE_SECONDS)
        self._pipes.close()
        if sys.platform != "win32":
            self._child.terminate()
        self._release()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._child.wait(10)
        self._listener.join(1)
        if self._scratch:
            shutil.rmtree(self._scratch, ignore_errors=True)
        return "\n".join(printable(self._stderr).strip().split("\n")[-_STDERR_LINES:])

    def abandon(self) -> str:
        """`stop`, with what it last wrote to stderr as a paragraph to end a message with."""
        if not (stderr := self.stop()):
            return "\nIt wrote nothing to stderr."
        return "\nThe end of its stderr:\n" + "\n".join(f"  {s}" for s in stderr.split("\n"))

    def _release(self) -> None:
        while self._closers:
            self._closers.pop()()
        if self._report:
            self._report.close()


def is_on_path(command: Sequence[str], folder: Path) -> str:
    """What to ask of a program that could not be started."""
    return f"Is {command[0]!r} on the PATH, or a program's path from {folder.resolve()}?"


def _popen(command: Sequence[Any], folder: Path, **options: Any) -> subprocess.Popen:
    pipe = subprocess.PIPE
    return subprocess.Popen(
        command, cwd=folder, stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0, **options
    )


def _bind_to_job(child: Any) -> Any:
    """Windows ends a job's processes when its last handle closes. Returns what closes ours."""
    import ctypes

    kernel = vars(ctypes)["WinDLL"]("kernel32")
    kernel.CreateJobObjectW.restype = ctypes.c_void_p
    job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
    extended_limits, kill_on_close = 9, 0x2000
    limits = (ctypes.c_uint32 * 36)(0, 0, 0, 0, kill_on_close)
    kernel.SetInformationJobObject(job, extended_limits, limits, ctypes.sizeof(limits))
    kernel.AssignProcessToJobObject(job, ctypes.c_void_p(int(child._handle)))
    return lambda: kernel.CloseHandle(job)
