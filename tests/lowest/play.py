"""For `make lowest`: use every dependency once, and keep what no version of one may change."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from distributed import LocalCluster

ROOT = Path(__file__).parents[2]
SEARCH = 'games = 6\nplayer = [{name = "random"}, {name = "search", mcts = 4}]\n'
SHEET = "feature;weight;note\nopenness;0,5;très ouvert\nedge;-1;côté\n"
LADDERS = {
    "sheets": """
        boards = [5]
        games = 40
        player = [
            {name = "western", weights = "western.csv"},
            {name = "wide", weights = "wide.csv"},
            {name = "excel", weights = "hard.xlsx"},
        ]
    """,
    "onnx": """
        boards = [5]
        games = 6
        player = [{name = "hard"}, {name = "model", onnx = "elite.onnx"}]
    """,
    "cards": f'game = "corporate-cards"\n{SEARCH}',
    "openspiel": f'game = "openspiel:leduc_poker"\n{SEARCH}',
    "openspiel-python": f'game = "openspiel:python_tic_tac_toe"\n{SEARCH}',
    "pettingzoo": f'game = "pettingzoo:connect_four_v3"\n{SEARCH}',
}
NO_COMMAND = """
import gymnasium, pathlib
from ladderproof.envs.io import OutputFolder
folder = OutputFolder(pathlib.Path("out"))
with folder.locked(), folder.locked():  # As training does.
    pass
env = gymnasium.make("ladderproof.envs:CellDivision-v0")
env.step(env.reset(seed=0)[1]["action_mask"].argmax())
"""


def play(work: Path, results: Path, scheduler: str) -> None:
    def run(line: str, status: int = 0) -> None:
        print("ladderproof", line, flush=True)
        command = [sys.executable, "-P", "-m", "ladderproof.cli", *line.split()]
        ran = subprocess.run(command, cwd=work, capture_output=True, text=True)
        if ran.returncode != status or "Traceback" in ran.stderr:
            sys.exit(f"{ran.stdout}{ran.stderr}\nended with status {ran.returncode}")

    def tournament(name: str, flags: str) -> None:
        run(f"tournament {flags} --out {name}")
        shutil.copy(work / name / "results.json", results / f"{name}.json")

    for line in ("--help", "tournament --help", "train hard --help"):
        run(line)
    for line in ("tournament --games many", "tournament missing.toml", "convert"):
        run(line, status=2)
    tournament("shipped", "--games 200")
    if not all((work / "shipped" / name).is_file() for name in ("report.html", "win_rate.png")):
        sys.exit("the report or a heatmap is missing")
    run(f"gate --baseline {ROOT / 'tests/baseline.json'}")
    run("simulate --game corporate-cards --games 40 --out batch")
    run("diff batch batch")
    run("calibrate --tiers 3 --boards 5 --out calibrated")
    run("convert hard hard.xlsx")
    run("export elite --out elite.onnx")
    (work / "western.csv").write_text(SHEET, encoding="cp1252")
    (work / "wide.csv").write_text(SHEET.replace("-1", "1"), encoding="utf-16")
    for name, text in LADDERS.items():
        (work / f"{name}.toml").write_text(text, encoding="utf-8")
        tournament(name, f"{name}.toml --no-plots --workers 2")
    tournament("cluster", f"cards.toml --no-plots --scheduler {scheduler}")
    subprocess.run([sys.executable, "-c", NO_COMMAND], cwd=work, check=True)


if __name__ == "__main__":
    kept = Path(sys.argv[1]).resolve()
    kept.mkdir()
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        tempfile.TemporaryDirectory() as scratch,
        LocalCluster(n_workers=1, threads_per_worker=1, **loopback) as cluster,
    ):
        play(Path(scratch), kept, cluster.scheduler_address)
