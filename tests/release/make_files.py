"""Write the pinned files of a release: `python tests/release/make_files.py FOLDER`.

This must run at the release's commit, since the point is to keep what that release wrote.
`files/` is from 0.1.0, commit 017d57b, and is never made again: give a later release a new folder.

The folder is a user's project. `GIVEN` is what a user writes, copied from `files/`, and the
command writes the rest. A large file is packed as NAME.xz, and unpacks to the very bytes.
"""

import io
import json
import lzma
import os
import shutil
import sys
import tempfile
import zipfile
from contextlib import chdir, redirect_stdout
from itertools import count
from pathlib import Path

from ladderproof.agents import load_player
from ladderproof.cli import main
from ladderproof.envs import make_game

GIVEN = [
    "cards.csv",
    "cards.toml",
    "code/bot.py",
    "code/coins.py",
    "coins.toml",
    "networks.toml",
    "outside.toml",
    "plain.toml",
    "settings.toml",
    "tables.toml",
    "tables/coins.toml",
    "tables/draft.toml",
    "tables/ladder.toml",
]
PLACEHOLDER = "<PROJECT>"
LARGE = 20_000
QUICK = "--no-plots --workers 1"

TOURNAMENTS = {
    "tables": "tournament tables.toml",
    "networks": "tournament networks.toml",
    "outside": "tournament outside.toml",
    "plain": "tournament plain.toml --game-log",
    "replaced": "tournament plain.toml --replace hard=tables/table.csv",
    "cards": "tournament cards.toml --game-log",
    "coins": "tournament coins.toml --game-log",
    "fixed-coins": "tournament coins.toml --game code/coins.py:FixedCoins",
    "long": "tournament --players medium,elite --boards 3,4 --games 60 --game-log",
    "long-cards": "tournament cards.toml --games 54",
}
SIMULATIONS = {
    "cells": "simulate --players easy,hard --board 4 --games 120",
    "cards": "simulate --game corporate-cards --cards cards.csv --games 10",
    "coins": "simulate --game code/coins.py:Coins --players tables/coins.toml,random --games 20",
}
STOPPED = {
    "tournament": TOURNAMENTS["long"],
    "cards": TOURNAMENTS["long-cards"],
    "simulation": SIMULATIONS["cells"],
}
TINY = "--boards 3 --games 32 --simulations 2 --blocks 1"
TEACHER = f"train teacher {TINY} --generations 12 --imitation 12 --out teacher"
EXPORTS = {
    "tiers.ts": "export --ladder tables.toml",
    "tiers.json": "export --ladder tables.toml",
    "coins.ts": "export --ladder coins.toml",
    "coins.json": "export --ladder coins.toml",
}
PRINTING = [
    "replay tournaments/tables --board 5 --first borrowed --second between --number 3",
    "replay tournaments/networks --first search --second network --number worst",
    "replay tournaments/cards --number 1",
    "replay tournaments/coins --number best",
    "replay simulations/cells --number 101",
    "replay simulations/cards --number 2",
    "replay simulations/coins --number 5",
    "explain --batch simulations/cards --number 2 --ply 5",
]


def run(line, status=0):
    """Run the command in this process, and return what it printed."""
    sys.argv = ["ladderproof", *line.split()]
    with redirect_stdout(io.StringIO()) as out:
        try:
            main()
        except SystemExit as stop:
            assert (stop.code or 0) == status, (line, stop.code, out.getvalue())
    return out.getvalue()


def run_counting(line, stop_at=None):
    """Count a run's calls of Python functions, and press Ctrl-C at the one numbered `stop_at`."""
    calls = count()

    def trace(*_):
        if next(calls) == stop_at:
            raise KeyboardInterrupt

    sys.settrace(trace)
    try:
        run(line, 0 if stop_at is None else 130)
    finally:
        sys.settrace(None)
    return next(calls)


def stop_part_way(line, part):
    """These runs are too short to stop by the clock. `line` ends with its output folder."""
    for _ in range(2):  # The first run's count includes its imports.
        calls = run_counting(line)
        shutil.rmtree(line.split()[-1])
    run_counting(line, int(calls * part))


def moves_of(player, game):
    agent, state, moves = player.agent(game), game.new_state(0), []
    while state.to_move() is not None:
        moves.append(int(agent.choose_action(state, 7, moves)))
        state.play(moves[-1])
    return " ".join(map(str, moves))


def write_project():
    for suffix in ("toml", "csv", "xlsx"):
        run(f"convert tables/draft.toml tables/table.{suffix}")
    run("convert cards.csv cards.xlsx")
    run(f"train hard --settings settings.toml --ladder plain.toml {QUICK} --out hard")
    stop_part_way(TEACHER, 0.8)
    run(f"train elite {TINY} --generations 1 --teacher teacher/teacher.npz --out elite")
    run("export elite/elite.npz --out export/elite.onnx")
    for name, line in EXPORTS.items():
        run(f"{line} --out export/{name}")
    for kind, lines in (("tournaments", TOURNAMENTS), ("simulations", SIMULATIONS)):
        for name, line in lines.items():
            run(f"{line} {QUICK} --out {kind}/{name}")
    for name, line in STOPPED.items():
        stop_part_way(f"{line} {QUICK} --out stopped/{name}", 0.8)
    for name in ("tables", "outside", "cards"):
        run(f"gate {name}.toml --init --workers 1 --baseline baselines/{name}.json")
    for name in ("cells", "cards"):
        run(f"gate --metrics simulations/{name} --init --baseline baselines/metrics-{name}.json")
    run(f"calibrate --tiers 3 --boards 4 --games 100 --tolerance 15 {QUICK} --out calibrated")

    Path("printed").mkdir()
    for line in PRINTING:
        folder = next(word for word in line.split() if "/" in word)
        name = f"{line.split()[0]}-{folder.replace('/', '-')}.txt"
        Path("printed", name).write_text(f"{line}\n{run(line)}", encoding="utf-8", newline="\n")
    games, players = [make_game("cell-division", board) for board in (4, 5)], {}
    for path in ("tables/table.toml", "teacher/teacher.npz", "elite/elite.npz"):
        player = load_player(path, games[0])
        players[path] = [
            {"board": g.board, "fingerprint": player.fingerprint(g), "moves": moves_of(player, g)}
            for g in games
        ]
    lines = {"tournaments": TOURNAMENTS, "simulations": SIMULATIONS, "stopped": STOPPED}
    record = {**lines, "teacher": TEACHER, "exports": EXPORTS, "players": players}
    Path("record.json").write_text(json.dumps(record, indent=1) + "\n", newline="\n")


def is_kept(path):
    if path.name == ".progress.json":
        return path.parts[0] == "stopped"
    if path.parts[0] in ("hard", "elite"):
        return path.name in ("checkpoint.npz", "hard.toml", "elite.npz", "elite.json")
    return not {".lock", "tensorboard", "generations", "__pycache__"} & set(path.parts)


def keep(path, folder):
    data, here = path.read_bytes(), os.fsencode(Path.cwd())
    if path.name == "setup.json":
        data = data.replace(here, PLACEHOLDER.encode())
    parts = [data]
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            parts = [archive.read(name) for name in archive.namelist()]
    for local in (here, os.fsencode(Path.home()), os.fsencode(sys.prefix)):
        assert not any(local in part for part in parts), f"{path} holds a local path"
    target = folder / (f"{path}.xz" if len(data) > LARGE else path)
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(lzma.compress(data) if len(data) > LARGE else data)


def make_files(folder):
    if folder.exists():
        sys.exit(f"{folder} is there already: pinned files are never replaced")
    given = Path(__file__).resolve().parent / "files"
    with tempfile.TemporaryDirectory() as project, chdir(project):
        for name in GIVEN:
            Path(name).parent.mkdir(exist_ok=True)
            shutil.copy(given / name, name)
        write_project()
        for path in sorted(Path().rglob("*")):
            if path.is_file() and is_kept(path):
                keep(path, folder)


if __name__ == "__main__":
    make_files(Path(sys.argv[1]).resolve())
