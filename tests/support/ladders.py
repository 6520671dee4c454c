"""Small ladders, and commands in a process of their own."""

import os
import subprocess
import sys
from pathlib import Path

import tomlkit

COMMAND = [sys.executable, "-m", "ladderproof.cli"]
TABLES = "easy,medium,hard"


def write_ladder(path, *players, **keys):
    """A player is a name, or its keys."""
    players = [{"name": player} if isinstance(player, str) else player for player in players]
    Path(path).write_text(tomlkit.dumps({"format": 1, **keys, "player": players}), encoding="utf-8")
    return Path(path)


def write_table(path, temperature=0, **weights):
    data = {"format": 1, "game": "cell-division", "temperature": temperature, "weights": weights}
    Path(path).write_text(tomlkit.dumps(data), encoding="utf-8")
    return Path(path)


def run_apart(line, *words, env=None, **options):
    command = [*COMMAND, *line.split(), *map(str, words)]
    options = {"env": os.environ | (env or {}), "timeout": 400} | options
    return subprocess.run(command, capture_output=True, text=True, **options)
