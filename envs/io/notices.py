"""Warns of anything in a user's file that was not read as they may expect."""

import logging
from pathlib import Path

_warned: set[tuple[Path, str]] = set()


def warn_once(path: Path, text: str) -> None:
    """Log a warning about a file once, however often and by whatever name the file is read."""
    if (key := (path.resolve(), text)) not in _warned:
        _warned.add(key)
        logging.getLogger(__name__).warning("%s: %s", path, text)
