"""The `ladderproof` command: argument parsing and printing, no logic."""

from .app import main

__all__ = ["main"]
