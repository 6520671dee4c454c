"""Exports, compiled and run in each client language by its program in tests/clients.

Each program does one task, and prints one line of JSON. `check` runs the export's self-check with
the rules of "kalah", "hands", "maze" or "feast", or with none. `dial` plays a game of Kalah with
levels and analysis. `tell` plays in each position of cases.json, and with the argument "listen"
gathers what the tier tells. `play` plays a game of Feast with simultaneous moves for each tier, and
`ask` asks for one seat's first move in one.
"""

import json
import os
import shutil
import subprocess
from pathlib import Path

from ladderproof.agents.tables import Section, Table

ROOT = Path(__file__).parents[2]
CLIENTS = ROOT / "tests/clients"
MODULES = ROOT / "tests/node/node_modules"
TSC = MODULES / "typescript/bin/tsc"
PROGRAMS = {"typescript": ("node", TSC), "csharp": ("mcs", "mono"), "gdscript": ("godot3-server",)}
WITHOUT_WEBASSEMBLY = "--import", "data:text/javascript,delete globalThis.WebAssembly"
_STRICTEST = "--strict", "--noUncheckedIndexedAccess", "--noUnusedLocals", "--skipLibCheck"

SWITCHING = Table(
    weights={"immediate_ai": 99_999.999999, "late_openness": -70_000.3},
    temperature=5000,
    switch=0.55,
    endgame=Section({"edge": 40_000}, 0),
    boards={"5": Table(weights={"centrality": 9000}, switch=0.2)},
)
"""This table for Cell Division has large weights, an endgame and a board of its own."""


def missing(language):
    return [str(name) for name in PROGRAMS[language] if not shutil.which(name)]


def need(language):
    """Skip without the language's programs, except in CI."""
    import pytest

    if names := missing(language):
        reason = f"needs {' and '.join(names)}: see docs/developing.md"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


class ClientError(Exception):
    """All that a compiler or a program printed."""


def output(*words, folder=None):
    done = subprocess.run(words, cwd=folder, capture_output=True, encoding="utf-8", timeout=1800)
    # Godot carries on after an error in a script, and exits with 0.
    if done.returncode or "SCRIPT ERROR" in done.stderr:
        raise ClientError(done.stdout + done.stderr)
    return done.stdout


def program(language, folder, checks_types=True):
    """Compile the export `tiers` in `folder`, and return the command of its program.

    Without `checks_types`, TypeScript compiles in a moment.
    """
    if language == "typescript":
        quickly = MODULES / ".bin/esbuild", "--format=cjs", "--platform=node", "--outfile=tiers.js"
        output(
            *(("node", TSC, *_STRICTEST) if checks_types else quickly), "tiers.ts", folder=folder
        )
        command = "node", CLIENTS / "run.mjs"
    elif language == "csharp":
        sources = *CLIENTS.glob("*.cs"), ROOT / "examples/csharp/Kalah.cs"
        flags = "-langversion:7", "-optimize", "-warnaserror", "-out:run.exe"
        output("mcs", *flags, "tiers.cs", *sources, folder=folder)
        command = "mono", "run.exe"
    else:
        for script in CLIENTS.glob("*.gd"):
            shutil.copy(script, folder)
        command = "godot3-server", "--path", folder, "--script", "run.gd"
    return command


def compiled(language, folder, checks_types=True):
    """Compile the export `tiers` in `folder`, and return what runs a task with it."""
    runner, *rest = program(language, folder, checks_types)

    def run(task, argument="none", flags=()):
        words = runner, *flags, *rest, task, folder, str(argument)
        lines = output(*words, folder=folder).splitlines()
        return json.loads(next(line for line in lines if line.startswith("{")))

    return run
