"""An exported Elite's time for a move of Kalah in each client, beside an earlier release's export.

Usage: python -m benchmarks.clients [NETWORK]

Both export the same network, which is trained for some generations unless one is named, and must
play the same games. Elite searches, against the network without search. So it can reuse only what
it has worked out itself, as against a person. It needs a git checkout, Node, Chromium, Mono and
Godot 3.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from playwright.sync_api import sync_playwright

from ladderproof.agents.networks import DenseNetwork, dense_bytes, load_network

from .against_release import RELEASE, release_code
from .timing import COMMAND, run_command

ROOT = Path(__file__).parents[1]
KALAH = f"{ROOT}/examples/kalah/kalah.py:Kalah"
_SOURCES = [
    *Path(__file__).with_name("client_timing").iterdir(),
    *(ROOT / "tests/clients").glob("kalah.*"),
    ROOT / "examples/csharp/Kalah.cs",
]
_LADDER = """\
[[player]]
name = "opponent"
network = "elite.npz"
temperature = 0.5

[[player]]
name = "elite"
network = "elite.npz"
simulations = 200
"""
_GAMES, _GODOT_GAMES = 10, 2


def measure(network: Path | None = None) -> dict[str, float]:
    """Return Elite's milliseconds for a move in each client, then and now, and their ratio."""
    figures = {}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if not network:
            run_command(f"train elite --game {KALAH} --generations 12 --no-plots --out {folder}")
        elite = load_network(network or folder / "elite.npz")
        assert isinstance(elite, DenseNetwork)
        content = dense_bytes(replace(elite, learned={}))  # The release reads no recorded games.
        folders = [
            _exported(folder / RELEASE, content, PYTHONPATH=str(release_code())),
            _exported(folder / "now", content),
        ]
        for client, time_games in _CLIENTS.items():
            then, now = (json.loads(time_games(each)) for each in folders)
            if then["moves"] != now["moves"]:
                sys.exit(f"{client}: the two exports played different games")
            figures[f"{client}_ms_at_{RELEASE}"] = then["milliseconds"]
            figures[f"{client}_ms"] = now["milliseconds"]
            figures[f"{client}_times_as_fast"] = then["milliseconds"] / now["milliseconds"]
    return figures


def _output(folder: Path, *words: object, **environment: str) -> str:
    """Run a program in `folder`, and return the last line that it prints."""
    command, variables = [*map(str, words)], os.environ | environment
    done = subprocess.run(
        command, cwd=folder, env=variables, check=True, capture_output=True, text=True
    )
    return done.stdout.strip().rpartition("\n")[2]


def _exported(folder: Path, network: bytes, **environment: str) -> Path:
    """Export the tiers to a new `folder` in every language, compile them, and return the folder."""
    folder.mkdir()
    (folder / "elite.npz").write_bytes(network)
    (folder / "ladder.toml").write_text(_LADDER, encoding="utf-8")
    for source in _SOURCES:
        shutil.copy(source, folder)
    for ending in ("ts", "cs", "gd"):
        words = "export", "--ladder", "ladder.toml", "--game", KALAH, "--out", f"tiers.{ending}"
        _output(folder, *COMMAND, *words, **environment)
    esbuild = ROOT / "tests/node/node_modules/.bin/esbuild"
    _output(folder, esbuild, "time.mjs", "--bundle", "--outfile=time.js")
    _output(folder, "mcs", "-optimize", "-out:time.exe", "tiers.cs", "Time.cs", "Kalah.cs")
    return folder


def _in_node(folder: Path, before: str = "") -> str:
    """Return the timing from Node, which first runs the code `before`."""
    return _output(folder, "node", "-p", f"{before}; require('./time.js'); timeGames({_GAMES})")


def _in_chromium(folder: Path) -> str:
    """Return the timing from a page's main thread."""
    path = shutil.which("chromium") or shutil.which("google-chrome")
    with sync_playwright() as started, started.chromium.launch(executable_path=path) as browser:
        page = browser.new_page()
        page.add_script_tag(path=folder / "time.js")
        return page.evaluate(f"timeGames({_GAMES})")


_CLIENTS: dict[str, Callable[[Path], str]] = {
    "node": _in_node,
    "node_without_webassembly": partial(_in_node, before="delete globalThis.WebAssembly"),
    "chromium": _in_chromium,
    "mono": lambda folder: _output(folder, "mono", "time.exe", _GAMES),
    "godot": lambda folder: _output(folder, "godot3-server", "--script", "time.gd", _GODOT_GAMES),
}

if __name__ == "__main__":
    for label, value in measure(*map(Path, sys.argv[1:])).items():
        print(f"{label:<44}{value:>10,.2f}")
