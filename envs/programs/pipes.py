"""A child's input and output, which can be waited on for a limited time."""

import contextlib
import os
import queue
import select
import sys
import threading
import time
from typing import IO

_CHUNK = 1 << 16


class PolledPipes:
    """For POSIX systems. An answer comes several times sooner than it does through threads."""

    def __init__(self, stdin: IO[bytes], stdout: IO[bytes]) -> None:
        self._stdin, self._stdout, self._unsent = stdin, stdout, memoryview(b"")
        os.set_blocking(stdin.fileno(), False)
        self._reading, self._both = select.poll(), select.poll()
        for poll in (self._reading, self._both):
            poll.register(stdout, select.POLLIN)
        self._both.register(stdin, select.POLLOUT)

    def send(self, data: bytes) -> None:
        self._unsent = memoryview(self._unsent.tobytes() + data)
        self._write()

    def _write(self) -> None:
        try:
            self._unsent = self._unsent[self._stdin.write(self._unsent) or 0 :]
        except OSError:  # Its output will tell how it ended.
            self._unsent = memoryview(b"")

    def receive(self, seconds: float) -> bytes | None:
        """Empty at the end of the output, and None if nothing came in time."""
        deadline = time.monotonic() + seconds
        while ready := (self._both if self._unsent else self._reading).poll(1000 * seconds):
            if self._stdout.fileno() in dict(ready):
                return self._stdout.read(_CHUNK)
            self._write()
            seconds = max(deadline - time.monotonic(), 0)
        return None

    def end_input(self) -> None:
        self._stdin.close()

    def close(self) -> None:
        self._stdout.close()


class ThreadedPipes:
    """The same for Windows, where only a thread can give up on a pipe."""

    def __init__(self, stdin: IO[bytes], stdout: IO[bytes]) -> None:
        self._requests: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._output: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._unread, self._closed = threading.Semaphore(64), False
        for job, pipe in ((self._write, stdin), (self._read, stdout)):
            threading.Thread(target=job, args=(pipe,), daemon=True).start()

    def _write(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError), pipe:
            while (request := self._requests.get()) is not None:
                rest = memoryview(request)
                while rest:
                    rest = rest[pipe.write(rest) :]

    def _read(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError), pipe:
            # A flood waits in the pipe, not in our memory.
            while self._unread.acquire() and not self._closed and (chunk := pipe.read(_CHUNK)):
                self._output.put(chunk)
        self._output.put(b"")

    def send(self, data: bytes) -> None:
        self._requests.put(data)

    def receive(self, seconds: float) -> bytes | None:
        try:
            chunk = self._output.get(timeout=seconds)
        except queue.Empty:
            return None
        self._unread.release()
        return chunk

    def end_input(self) -> None:
        self._requests.put(None)

    def close(self) -> None:
        self._closed = True
        self._unread.release()


Pipes = ThreadedPipes if sys.platform == "win32" else PolledPipes
