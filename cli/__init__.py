"""The `ladderproof` command. This package only parses arguments and prints results."""

from .app import main

__all__ = ["main"]
