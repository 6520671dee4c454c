"""Small projects as users write them, for the tests of users' games and bots."""

import shutil
import textwrap
import time
from pathlib import Path
from types import SimpleNamespace

import clients
import psutil

from ladderproof.agents.kinds import build_player
from ladderproof.envs.io.output_folder import OutputFolder
from ladderproof.evaluation.ladders.ladder_file import load_ladder
from ladderproof.evaluation.running.arena import Arena
from ladderproof.evaluation.verdicts.tournament import play_tournament

ROOT = Path(__file__).parents[2]

NIM = """
class Nim:
    def new_state(self, seed):
        return Pile(seed)

class Pile:
    def __init__(self, seed):
        self.left, self.seat = 13, 0
    def to_move(self):
        return self.seat if self.left else None
    def legal_actions(self):
        return [take for take in (1, 2, 3) if take <= self.left]
    def play(self, action):
        if action not in self.legal_actions():
            raise ValueError(action)
        self.left -= action
        self.seat = 1 - self.seat
    def winner(self):
        return None if self.left else 1 - self.seat
"""
"""Whoever takes the last of 13 wins. Leaving a multiple of 4 is the winning move."""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(textwrap.dedent(text), encoding="utf-8")
    return folder


def tournament(ladder, workers=1, folder=None, **settings):
    with Arena(folder and OutputFolder(folder, "tournament"), workers=workers) as arena:
        return play_tournament(load_ladder(ladder, **settings), arena)


def processes_marked(mark):
    found = []
    for process in psutil.process_iter(["cmdline", "status"]):
        words = process.info["cmdline"] or []
        if process.info["status"] != psutil.STATUS_ZOMBIE and any(mark in word for word in words):
            found.append(process)
    return found


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def need_node(folder=None):
    """Skip without Node and the pinned packages, except in CI. `folder` gets those packages."""
    clients.need("typescript")
    if folder and not Path(folder, "node_modules").exists():
        Path(folder, "node_modules").symlink_to(clients.MODULES, target_is_directory=True)


def copy_example(name, folder="."):
    ignore = shutil.ignore_patterns("runs", "node_modules", "bin", "obj")
    shutil.copytree(ROOT / "examples" / name, folder, ignore=ignore, dirs_exist_ok=True)


def section_player(section, folder, place):
    """The player in a [[player]] section that names no other player."""
    return build_player(section, "mine", SimpleNamespace(folder=folder), place)
