"""A run's game can be found again, and its recorded command gives the same run."""

import json
import re
import shlex
import shutil
import sys
import tomllib
from pathlib import Path

import pytest
import small_games
from ladders import write_ladder, write_table
from networks import random_dense
from small_games import project

from ladderproof.agents.networks import dense_bytes
from ladderproof.agents.networks.network_file import load_network
from ladderproof.envs import make_game
from ladderproof.envs.programs.listed_files import pack
from ladderproof.evaluation import run_tournament

QUICK = "--no-plots --workers 1"
CALIBRATE = f"calibrate --from easy --to hard --tiers 3 --games 30 --tolerance 20 {QUICK}"


@pytest.mark.parametrize("game", ["picks:Picks", "picks.py:Picks"])
def test_a_calibrated_ladder_loads_even_once_the_project_has_moved(ladderproof, game, monkeypatch):
    project(folder="mine", game=game)
    ladderproof(f"{CALIBRATE} --ladder mine/ladder.toml --out mine/runs/made")
    shutil.move("mine", "moved")
    monkeypatch.delitem(sys.modules, "picks", raising=False)
    ladderproof.output(f"tournament moved/runs/made/ladder.toml {QUICK}")
    assert "Start" in ladderproof.output("replay moved/runs/made --number 3")


def test_a_class_given_from_python_is_recorded_by_its_file(ladderproof, monkeypatch):
    project()
    Path("picks.py").rename("own_picks.py")
    monkeypatch.syspath_prepend(".")
    from own_picks import Picks

    run_tournament(game=Picks, players=["random"], games=4, out="run", workers=1)
    monkeypatch.delitem(sys.modules, "own_picks")
    assert "own_picks" in json.loads(Path("run/run.json").read_text())["command"]
    assert "Start" in ladderproof.output("replay run --number 1")


def test_a_subclass_that_keeps_a_built_in_name_replays(ladderproof):
    Path("mod.py").write_text(
        "from ladderproof.envs.cell_division.game import CellDivision\n"
        "class Mine(CellDivision):\n    default_boards = (3,)\n"
    )
    ladderproof.output(f"tournament --game mod.py:Mine --players easy,hard --games 4 {QUICK}")
    assert "Start" in ladderproof.output("replay runs/tournament --number 1")


def test_a_sheet_exports_as_its_toml_does(ladderproof):
    ladderproof.output("export hard --game corporate-cards --out cards.toml")
    ladderproof.output("convert cards.toml cards.csv")
    for ending in ("toml", "csv"):
        ladderproof.output(f"export cards.{ending} --out {ending}/x.ts")
    assert Path("csv/x.ts").read_text() == Path("toml/x.ts").read_text()


def test_convert_runs_no_code_that_a_table_names(ladderproof):
    Path("trap.py").write_text("open('ran', 'w').close()\nclass Game: pass\n")
    Path("table.toml").write_text('game = "trap.py:Game"\n[weights]\ngain = 1\n')
    ladderproof("convert table.toml table.csv")
    assert not Path("ran").exists()


def test_an_ending_that_no_format_has_is_refused(ladderproof):
    assert ".ts" in ladderproof.refusal("export hard --out tiers.lua")
    assert not Path("tiers.gd").exists()


def test_a_listed_file_is_played_as_it_was_packed(ladderproof):
    Path("data.txt").write_text("packed")
    packed = pack(Path(), ["data.txt"])
    Path("data.txt").write_text("edited")
    folder, is_temporary = packed.unpack()
    assert is_temporary and (folder / "data.txt").read_text() == "packed"
    shutil.rmtree(folder)


def test_a_run_folder_is_a_player(ladderproof):
    Path("runs/s0").mkdir(parents=True)
    write_table("runs/s0/hard.toml", openness=1)
    by_folder, by_file = (
        ladderproof.output(f"compare {name} hard --boards 4 --games 20 --workers 1").split("After")
        for name in ("runs/s0", "runs/s0/hard.toml")
    )
    assert by_folder[1].split(" is ")[1:] == by_file[1].split(" is ")[1:]


HOW_IT_RUNS = {"out", "workers", "resume", "scheduler", "check", "require"}
"""Flags that bear on no file's content."""
NETWORK = "--seed 1 --boards 3 --generations 1 --games 2 --game cell-division"
SELF_PLAY = (
    f"{NETWORK} --simulations 2 --blocks 1 --opponents mine.toml --reuse 2 --learning-rate 0.01 "
    "--threads 1"
)
CARDS = "--game corporate-cards --cards cards.csv --replace hard=medium --workers 1"
CARDS += " --set turn_limit=3 --set Undercut.attack=4"
DEAL = "--games 30 --seed 3 --opening-plies 3"
EVERY_FLAG = {
    "tournament": (
        f"ladder.toml --game cell-division --players easy,hard --replace hard=mine.toml {DEAL} "
        "--boards 3 --move-cap 8 --forfeit --accuracy --game-log --colour-blind --no-plots "
        "--probes 0.5 --until-decided --max-games 60 --starts starts.txt --anchor easy=1500 "
        "--timing --allow-stale",
        "run.json",
    ),
    "tournament --gauntlet mine.toml": (
        "--ladder ladder.toml --starts starts.txt --anchor mine --game-log --no-plots",
        "run.json",
    ),
    "tournament --no-until-decided": (f"cards.toml {CARDS} --games 2 --no-plots", "run.json"),
    "calibrate": (
        f"--from easy --to hard --tiers 3 --pin medium --names a,b,c --tolerance 20 {DEAL} "
        "--ladder ladder.toml --game cell-division --boards 4 --no-plots",
        "run.json",
    ),
    "calibrate --step 65": (f"{DEAL} --boards 4 --tolerance 20 --no-plots", "run.json"),
    "calibrate --against mine.toml": (
        f"{DEAL} --loses 60 --variety 2 --per-seat --tiers 2 --boards 3 --tolerance 20 --no-plots",
        "run.json",
    ),
    "calibrate --starts starts.txt": (
        f"{DEAL} --tiers 2 --boards 3 --move-cap 8 --forfeit --max-games 60 --anchor medium=1500 "
        "--allow-stale --no-plots",
        "run.json",
    ),
    "calibrate --tiers 2": (
        f"{CARDS} --from random --games 4 --max-games 8 --no-plots",
        "run.json",
    ),
    "sweep blend": (
        f"--from easy --to hard --amounts 0,0.4 {DEAL} --ladder ladder.toml --boards 3 --no-plots "
        "--allow-stale --move-cap 8",
        "sweep.json",
    ),
    "sweep blend --points 2": (f"{CARDS} --from random --games 2 --no-plots", "sweep.json"),
    "train hard --seeds 2": (
        f"{CARDS} --steps 1 --envs 1 --games 2 --until-decided --label x --no-tournament "
        "--move-cap 12 --allow-stale",
        "run.json",
    ),
    "simulate": (
        f"--game corporate-cards --players medium,hard --cards cards.csv --board default {DEAL} "
        "--replace hard=random --ladder cards.toml --no-plots --set actions=2 --allow-stale "
        "--move-cap 30",
        "setup.json",
    ),
    "simulate --impact": ("--game picks.py:Picks --players random --games 20", "setup.json"),
    "simulate --boards 3,4": ("--game cell-division --games 4 --no-plots", "matchups.json"),
    "tune": (
        "--target turns=:9 --vary turn_limit=2:3 --no-tournament --players medium,hard --seed 3 "
        f"{CARDS} --ladder cards.toml --board default --games 100 --opening-plies 1 "
        "--max-games 200 --allow-stale --no-plots --move-cap 200",
        "tuned.json",
    ),
    "train hard": (
        "--seed 1 --steps 1 --settings settings.toml --ladder ladder.toml --game cell-division "
        "--player medium --against easy --warm-start mine.toml --boards 3 --opening-plies 1 "
        "--self-play 0.5 --pool 2 --win-bonus 2 --envs 2 --learning-rate 0.01 --epochs 1 "
        "--critic-learning-rate 0.01 --halving-rounds 3 --minibatches 2 --gae-lambda 0.5 "
        "--entropy 0.1 --no-plots --colour-blind",
        "hard.toml",
    ),
    "train teacher": (f"{SELF_PLAY} --channels 32 --start medium --imitation 1", "teacher.json"),
    "train elite": (f"{SELF_PLAY} --teacher teacher --prey medium", "elite.json"),
    "train elite --minutes 60": (
        f"{CARDS} --ladder cards.toml --generations 2 --settle-from 1 --games 1 --label x "
        "--no-tournament --no-plots --algorithm self-play --opening-plies 1 --move-cap 12 "
        "--allow-stale",
        "run.json",
    ),
    "train elite --from start.npz": (
        "--algorithm self-play --game picks.py:Picks --generations 2 --games 2 --settle-at 1,2 "
        "--channels 64 --one-network --no-symmetry --survey 0.5 --no-tournament --no-plots",
        "run.json",
    ),
    "train elite-linear": (f"{NETWORK} --start mine.toml", "elite-linear.toml"),
}


@pytest.mark.parametrize("name", EVERY_FLAG)
def test_a_recorded_command_gives_its_run_again_with_every_flag(ladderproof, few_games, name):
    flags, record = EVERY_FLAG[name]
    base = name.partition(" --")[0]
    offered = set(re.findall(r"^  --([a-z-]+)", ladderproof.output(base, "--help"), re.M))
    tried = " ".join(f"{n} {row[0]}" for n, row in EVERY_FLAG.items() if n.split(" --")[0] == base)
    assert offered - HOW_IT_RUNS - {"help"} <= set(re.findall(r"--([a-z-]+)", tried))
    write_table("mine.toml", openness=1)
    write_ladder("ladder.toml", "easy", "medium", "hard", boards=[3, 4], games=4)
    write_ladder("cards.toml", "medium", "hard", game="corporate-cards", until_decided=True)
    Path("picks.py").write_text(small_games.BASE + small_games.TUNABLE)
    if "start.npz" in name:
        Path("start.npz").write_bytes(dense_bytes(random_dense(make_game("picks.py:Picks"))))
    Path("starts.txt").write_text("a1 b2\nc1\n")
    Path("settings.toml").write_text("steps = 2\n")
    ladderproof.output("convert cards cards.csv")
    # Worker processes are slow to start. `train elite` takes the flag only for self-play.
    in_process = "workers" in offered and (base != "train elite" or "self-play" in flags)
    here = ["--workers", 1] if in_process else []
    assert ladderproof(name, *flags.split(), *here, "--out", "first").status < 2
    text = Path("first", record).read_text()
    command = tomllib.loads(text)["origin"] if record.endswith("toml") else json.loads(text)
    assert ladderproof("", *shlex.split(command["command"])[1:], *here, "--out", "again").status < 2
    first, again = (outcome(folder) for folder in ("first", "again"))
    assert first == again and len(first) > 0


def outcome(folder):
    """The players and results in a folder, less any line that names the folder."""
    kept = "*.toml", "results.*", "verdict.json", "metrics.json", "games.jsonl", "sweep.*"
    kept += "gauntlet.json", "tuned.json", "matchups.csv"
    texts = {
        path.name: [line for line in path.read_bytes().split(b"\n") if b"--out" not in line]
        for pattern in kept
        for path in Path(folder).glob(pattern)
    }
    networks = Path(folder).glob("[te]*.npz")
    return texts | {path.name: load_network(path).describe()["digest"] for path in networks}
