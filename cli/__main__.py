"""Lets `python -m ladderproof.cli` run the command."""

from .app import main

main()
