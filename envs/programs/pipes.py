"""Pipes to a child process, whose output can be waited for with a time limit."""

import contextlib
import os
import queue
import select
import sys
import threading
import time
from typing import IO

_CHUNK_BYTES = 1 << 16
_MAX_UNREAD_CHUNKS = 64


class PolledPipes:
    """Pipes for POSIX systems, where polling answers several times sooner than threads do."""

    def __init__(self, stdin: IO[bytes], stdout: IO[bytes]) -> None:
        self._stdin, self._stdout, self._unsent = stdin, stdout, memoryview(b"")
        os.set_blocking(stdin.fileno(), False)
        self._poll_output, self._poll_both = select.poll(), select.poll()
        for poll in (self._poll_output, self._poll_both):
            poll.register(stdout, select.POLLIN)
        self._poll_both.register(stdin, select.POLLOUT)

    def send(self, data: bytes) -> None:
        """Send data to the child without blocking. What does not fit is sent during `receive`."""
        self._unsent = memoryview(self._unsent.tobytes() + data)
        self._write_some()

    def _write_some(self) -> None:
        """Write as much of the unsent data as the pipe will take at once."""
        try:
            self._unsent = self._unsent[self._stdin.write(self._unsent) or 0 :]
        except OSError:  # The child has gone, and its output will tell how it ended.
            self._unsent = memoryview(b"")

    def receive(self, seconds: float) -> bytes | None:
        """Return the next chunk of output, b"" at its end, or None if none came in `seconds`."""
        deadline = time.monotonic() + seconds
        while ready := (self._poll_both if self._unsent else self._poll_output).poll(
            1000 * seconds
        ):
            if self._stdout.fileno() in dict(ready):
                return self._stdout.read(_CHUNK_BYTES)
            self._write_some()
            seconds = max(deadline - time.monotonic(), 0)
        return None

    def end_input(self) -> None:
        """Close the child's input."""
        self._stdin.close()

    def close(self) -> None:
        """Close the child's output."""
        self._stdout.close()


class ThreadedPipes:
    """Pipes for Windows, where only a thread can give up waiting on a pipe."""

    def __init__(self, stdin: IO[bytes], stdout: IO[bytes]) -> None:
        self._requests: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._output: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._unread, self._closed = threading.Semaphore(_MAX_UNREAD_CHUNKS), False
        for job, pipe in ((self._write_requests, stdin), (self._read_output, stdout)):
            threading.Thread(target=job, args=(pipe,), daemon=True).start()

    def _write_requests(self, pipe: IO[bytes]) -> None:
        """Run as a thread that writes queued requests to the child, until None closes the pipe."""
        with contextlib.suppress(OSError), pipe:
            while (request := self._requests.get()) is not None:
                rest = memoryview(request)
                while rest:
                    rest = rest[pipe.write(rest) :]

    def _read_output(self, pipe: IO[bytes]) -> None:
        """Queue the child's output in chunks, and then b"". This is a thread."""
        with contextlib.suppress(OSError), pipe:
            # A flood waits in the pipe, not in our memory.
            while (
                self._unread.acquire() and not self._closed and (chunk := pipe.read(_CHUNK_BYTES))
            ):
                self._output.put(chunk)
        self._output.put(b"")

    def send(self, data: bytes) -> None:
        """Send data to the child without blocking."""
        self._requests.put(data)

    def receive(self, seconds: float) -> bytes | None:
        """Return the next chunk of output, b"" at its end, or None if none came in `seconds`."""
        try:
            chunk = self._output.get(timeout=seconds)
        except queue.Empty:
            return None
        self._unread.release()
        return chunk

    def end_input(self) -> None:
        """Close the child's input, once all that is queued has been written."""
        self._requests.put(None)

    def close(self) -> None:
        """Tell the reading thread to stop and to close the child's output."""
        self._closed = True
        self._unread.release()


Pipes = ThreadedPipes if sys.platform == "win32" else PolledPipes
