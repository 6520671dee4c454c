"""Write the pinned files of release bccb6ff.

    PYTHONPATH=PARENT:tests/support python -m tests.release.bccb6ff.make_files FOLDER

PARENT holds a checkout of that commit, named `ladderproof`, since the point is to keep what that
release wrote. `files/` is never made again: give a later release a new folder.

As in the folder above, the files are a user's project. `GIVEN` is what the user writes, and the
commands write the rest. Two things differ from a user's run, and neither bears on a format:
`fixed_sizes` stands in for the clock in `build`, and `narrow_networks` keeps the networks small.
"""

import io
import json
import lzma
import os
import random
import re
import shlex
import shutil
import sys
import tempfile
from contextlib import chdir, contextmanager
from functools import partialmethod
from pathlib import Path
from unittest.mock import patch

import tomlkit
import torch
import typer.main

import ladderproof.cli
from ladderproof.agents import load_player
from ladderproof.cli.app import app
from ladderproof.envs import make_game
from ladderproof.evaluation.running import Arena
from ladderproof.training.any_game import model, trainer
from ladderproof.training.any_game import run as self_play
from ladderproof.training.building import budget, build

from ..make_files import QUICK, keep, moves_of, run
from ..test_interface import describe, parameters
from . import toolchains

HERE = Path(__file__).resolve().parent
RELEASE = Path(ladderproof.cli.__file__).parents[1]
GIVEN = ["code", "clients", "ladders"]
GIVEN_LADDERS = ["plain", "host", "typescript", "csharp", "boardgame"]
CRATES, TRICKS = "code/crates.py:Crates", "code/tricks.py:Tricks"
LIVE_CHANNELS = 16

BUILD = f"build {CRATES} --minutes 1 --tiers 3 --step 70 {QUICK}"
ELITE = f"train elite --game {TRICKS} --generations 4 --games 16 --blocks 1 --no-tournament {QUICK}"
HARD = f"train hard --ladder plain.toml --steps 300 --envs 8 --label first --games 6 {QUICK}"
LIBRARIES = "tournament ladders/libraries.toml --game"
TOURNAMENTS = {
    "plain": "tournament plain.toml --timing --anchor medium=1500",
    "edited": "tournament plain.toml --set done/options.xlsx --set bonus=5 --probes 0.5",
    "keys": "tournament ladders/keys.toml",
    "bots": "tournament ladders/bots.toml",
    "starts": "tournament ladders/starts.toml",
    "clients": "tournament ladders/clients.toml",
    "tricks": "tournament ladders/tricks.toml",
    "deals": "tournament ladders/tricks.toml --players young,elite --starts ladders/deals.txt",
    "host": "tournament host.toml",
    "typescript": "tournament typescript.toml",
    "csharp": "tournament csharp.toml",
    "boardgame": "tournament boardgame.toml",
    "openspiel": f"{LIBRARIES} openspiel:tic_tac_toe",
    "pettingzoo": f"{LIBRARIES} pettingzoo:code/zoo.py:Climb",
    "pettingzoo-secret": f"{LIBRARIES} pettingzoo:code/zoo.py:BlindClimb",
}
TOURNAMENTS = {name: f"{line} --game-log {QUICK}" for name, line in TOURNAMENTS.items()}
ON_PLAIN = "--ladder plain.toml --workers 1"
RUNS = TOURNAMENTS | {
    "gauntlet": f"tournament plain.toml --gauntlet done/hard/hard.toml --anchor easy {QUICK}",
    "batch": f"simulate {ON_PLAIN} --players medium --games 300 --set bonus=4 --no-plots",
    "batch-tricks": f"simulate --ladder ladders/tricks.toml --players elite --games 8 {QUICK}",
    "impact": f"simulate {ON_PLAIN} --players medium --impact --games 150 --no-plots",
    "sweep-blend": f"sweep blend {ON_PLAIN} --from easy --to hard --points 3 --games 20 --no-plots",
    "sweep-weight": f"sweep weight breaks {ON_PLAIN} --values 0,1 --games 20",
    "sweep-ranking": f"sweep weight {ON_PLAIN} --games 10",
    "sweep-number": f"sweep number bonus=0:6:3 {ON_PLAIN} --games 30",
    "tune": f"tune {ON_PLAIN} --players medium --target score_difference=-4:-1 --vary bonus=2:7 "
    "--games 100 --no-tournament",
    "calibrated": f"calibrate {ON_PLAIN} --tiers 3 --games 40 --tolerance 20 --variety 1 "
    "--against done/fit/people.toml --loses 70 --per-seat --no-plots",
    "exploit": f"exploit hard {ON_PLAIN} --generations 1 --games 10 --book 1",
    "people": f"people logs/games.jsonl {ON_PLAIN} --games 60 --no-plots",
    "diff": "diff done/plain done/edited",
    "diff-batches": "diff done/batch done/impact",
}
STOPPED = [
    *("keys", "starts", "tricks", "boardgame", "gauntlet", "batch", "impact", "sweep-blend"),
    *("sweep-weight", "sweep-number", "tune", "calibrated", "exploit", "people"),
]
FIT = "fit logs/games.jsonl --ladder plain.toml"
GATES = {
    "keys": "gate ladders/keys.toml --workers 1",
    "starts": "gate ladders/starts.toml --workers 1",
    "tricks": "gate ladders/tricks.toml --workers 1",
    "boardgame": "gate boardgame.toml --workers 1",
    "metrics": "gate --metrics done/batch",
    "ranges": "gate --metrics done/impact",
}
RANGES = "--range first_player_win_rate=20%:80% --range turns=5: --range impact=:60%"
CLIENT_TIERS = "export --ladder ladders/clients.toml --positions 2"
EXPORTS = {
    "typescript": {
        "tiers.ts": CLIENT_TIERS,
        "cells.ts": "export --ladder ladders/cells.toml --positions 2",
        "calls.ts": "export --ladder boardgame.toml --positions 2",
    },
    "csharp": {"tiers.cs": CLIENT_TIERS},
    "gdscript": {"tiers.gd": CLIENT_TIERS},
    "json": {
        "tiers.json": "export --ladder done/build/ladder.toml --positions 4",
        "seats.json": "export --ladder ladders/keys.toml --positions 4",
        "tricks.json": "export done/elite/elite.npz --game code/tricks.py:Tricks --positions 4",
    },
}
STARTERS = ["python", "javascript", "typescript", "csharp"]


@contextmanager
def narrow_networks():
    """Start every network with most channels at zero, where training leaves them.

    The files then have their usual shapes, and pack into a small part of their usual size.
    """
    usual = model.DenseModel.__init__

    @torch.no_grad()
    def narrow(self, *arguments):
        usual(self, *arguments)
        for layer in (*self.stems, *self.tower):
            layer.weight[LIVE_CHANNELS:] = layer.bias[LIVE_CHANNELS:] = 0
        for layer in self.tower:
            layer.weight[:, LIVE_CHANNELS:] = 0

    with patch.object(model.DenseModel, "__init__", narrow):
        yield


@contextmanager
def fixed_sizes():
    """Give `build` a plan that is small enough for tests to play again.

    Elite gets ten seconds, by a clock that gives each generation a quarter of one.
    """
    plan = budget.Budget(hard_steps=500, proving_seconds=50), "The plan is fixed."
    proof = budget.Proof(simulations=2, aiming=60, proving=40)
    with (
        patch.object(build, "plan_budget", return_value=plan),
        patch.object(build.Order, "seconds_left", 60),
        patch.object(self_play._Run, "seconds", property(lambda run: run.trainer.done / 4)),
        patch.object(budget.Costs, "best_proof", return_value=proof),
        patch.object(budget.Costs, "games_in", return_value=proof.proving),
    ):
        yield


def run_to_the_end(line):
    """Run a command whose verdict may go either way on so few games."""
    try:
        run(line)
    except AssertionError as ended:
        assert ended.args[0][1] == 1, ended


def train():
    """Stop each run of self-play, and finish a copy of it."""
    with narrow_networks(), fixed_sizes():
        with patch.object(build, "prove_design", side_effect=KeyboardInterrupt):
            run(f"{BUILD} --out stopped/build", 130)
        shutil.copytree("stopped/build", "done/build")
        run(f"{BUILD} --out done/build --resume")

        advance = trainer.SelfPlay.advance

        def stop_after_two(self, *arguments):
            if self.done == 2:
                raise KeyboardInterrupt
            return advance(self, *arguments)

        with (
            patch.object(trainer.SelfPlay, "advance", stop_after_two),
            patch.object(self_play, "_SAVE_SECONDS", 0),
        ):
            run(f"{ELITE} --out stopped/elite", 130)
        shutil.copytree("stopped/elite", "done/elite")
        run(f"{ELITE} --out done/elite --resume")
    run(f"{HARD} --seed 1 --out done/hard")
    run(f"{HARD} --out done/hard")  # The first run becomes history, in earlier-1.


def log_people():
    """Three people play each tier in each seat. Then one takes a move back, and one quits."""
    chance = random.Random(0)

    def play(flags, typed_first=""):
        typed = "".join(f"{number}\n" for number in chance.sample(range(20), 20) * 3)
        line = f"play --ladder plain.toml {flags} --seed {chance.randrange(100)}"
        with patch.object(sys, "stdin", io.StringIO(typed_first + typed)):
            run(f"{line} --log logs/games.jsonl")

    for person in ("ann", "bo", "007"):
        for opponent in ("easy", "medium", "hard"):
            for seat in ("", "--second"):
                play(f"--person {person} --against {opponent} {seat}")
    play("--person ann --against easy", "c\nundo\n")
    play("--person bo --against easy", "c\nquit\n")


def stop(name):
    """Press Ctrl-C when the run has finished half of its jobs."""
    line, results, jobs = f"{RUNS[name]} --out stopped/{name}", Arena._results, []

    def counted(arena, works, most=None):
        for result in results(arena, works):
            if len(jobs) == most:
                raise KeyboardInterrupt
            jobs.append(result)
            yield result

    with patch.object(Arena, "_results", counted):
        run_to_the_end(line)
    shutil.rmtree(f"stopped/{name}")
    half = len(jobs) // 2
    assert half, f"{name} is too short to stop"
    jobs.clear()
    with patch.object(Arena, "_results", partialmethod(counted, most=half)):
        run(line, 130)


def stored_networks():
    """How each network plays a game against itself."""
    networks = {}
    for folder, name in (("build", CRATES), ("elite", TRICKS)):
        game = make_game(name)
        for path in sorted(Path().glob(f"*/{folder}/**/*.npz")):
            if path.name not in ("self-play.npz", "checkpoint.npz"):
                player = load_player(path, game)
                pinned = {"fingerprint": player.fingerprint(game), "moves": moves_of(player, game)}
                networks[path.as_posix()] = {"game": name, **pinned}
    return networks


def write_project():
    toolchains.link_node_packages()
    for language in STARTERS:
        run(f"init --language {language} --out starters/{language}")
    toolchains.compile_csharp_rules()
    run(f"init {CRATES} --out starters/ladder.toml")
    Path("logs").mkdir()
    log_people()
    run(f"{FIT} --out done/fit/people.toml")
    for ending in ("csv", "xlsx"):
        run(f"options --game {CRATES} --set purse=2.5 --out done/options.{ending}")
    train()
    for name, line in RUNS.items():
        run_to_the_end(f"{line} --out done/{name}")
    for name in STOPPED:
        stop(name)
    for name, line in GATES.items():
        run(f"{line} --init --baseline baselines/{name}.json {RANGES * (name == 'ranges')}")
    for language, lines in EXPORTS.items():
        for name, line in lines.items():
            run(f"{line} --out exports/{language}/{name}")

    record = {"runs": RUNS, "tournaments": list(TOURNAMENTS), "stopped": STOPPED, "gates": GATES}
    record |= {"build": BUILD, "elite": ELITE, "hard": HARD, "fit": FIT, "exports": EXPORTS}
    record["networks"] = stored_networks()
    record["answers"] = {
        language: toolchains.client_answers(language, f"exports/{language}")
        for language in toolchains.ENDINGS
    }
    shutil.rmtree(toolchains.BUILT)
    Path("record.json").write_text(json.dumps(record, indent=1) + "\n", newline="\n")
    Path("interface.toml").write_text(tomlkit.dumps(interface()), "utf-8", newline="\n")


def interface():
    """Every command with its parameters, and every command line in the release's manual."""
    commands = {}
    for name, command in typer.main.get_command(app).commands.items():
        for words in [f"{name} {each}" for each in getattr(command, "commands", ())] or [name]:
            spellings = {}
            for word, parameter in parameters(words).items():
                spellings.setdefault(parameter.name, (parameter, []))[1].append(word)
            commands[words] = {" ".join(ways): describe(each) for each, ways in spellings.values()}
    # A choice is described by the name of its class, which no program sees. Tests give it values.
    for name in ("people", "fit"):
        del commands[name]["--moves-are"]

    pages = [RELEASE / "README.md", *sorted(RELEASE.glob("docs/*/*.md"))]
    manual = "".join(page.read_text(encoding="utf-8") for page in pages).replace("\\\n", "")
    shown = re.findall(r"(?m)^ *(?:\$ )?ladderproof (.*)", manual)
    lines = tomlkit.array().multiline(True)
    lines.extend(sorted({shlex.join(shlex.split(line, comments=True)) for line in shown}))
    return {"lines": lines, "commands": commands}


def is_kept(path):
    """Pages, pictures and curves are never read back, but for the picture of a ranking."""
    if path == Path("done/sweep-ranking/sweep.png"):
        return True
    if path.suffix in (".html", ".png", ".exe") or path.name == "cells.npz":
        return False
    if path.name in (".progress.json", "self-play.npz"):
        return path.parts[0] == "stopped"
    return not {".lock", "tensorboard", "__pycache__", "node_modules"} & set(path.parts)


def make_files(folder):
    if folder.exists():
        sys.exit(f"{folder} is there already: pinned files are never replaced")
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as project, chdir(project):
        for name in GIVEN:
            shutil.copytree(HERE / "files" / name, name)
        for name in GIVEN_LADDERS:
            shutil.copy(HERE / "files" / f"{name}.toml", ".")
        Path("cells.npz").write_bytes(lzma.decompress(toolchains.CELLS_ELITE.read_bytes()))
        write_project()
        for path in sorted(Path().rglob("*")):
            if path.is_file() and is_kept(path):
                keep(path, folder)


if __name__ == "__main__":
    make_files(Path(sys.argv[1]).resolve())
