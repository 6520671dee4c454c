"""Timing a game in the process that has loaded torch, as a worker without it would play it."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def steady_timing() -> Iterator[None]:
    """Keep the garbage collector away from the objects that exist already, for a block or a call.

    Going through torch's takes it about a fifth of a second. If that fell within a brief timing, a
    quick game would seem far slower than it is, and the whole run would be planned for that.
    """
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()
