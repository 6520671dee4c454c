"""A real Dask cluster on loopback. Its workers can't see the folder that the run starts in."""

import shutil
import socket
import subprocess
import sys
from pathlib import Path

import hosted_games as hosted
import psutil
import pytest
from distributed import Client
from ladders import TABLES, write_ladder
from own_projects import tournament
from small_games import TIERS

from ladderproof.evaluation.ladders.ladder_file import load_ladder
from ladderproof.evaluation.play.matches import Matches
from ladderproof.evaluation.running.arena import Arena
from ladderproof.evaluation.verdicts.tournament import play_tournament

EXAMPLE = Path(__file__).parents[2] / "examples" / "reversi"


@pytest.fixture
def cluster(tmp_path_factory):
    home = tmp_path_factory.mktemp("cluster")
    common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    common += ["--scheduler-file", str(home / "scheduler.json")]

    def start(*words):
        command = [sys.executable, "-m", "dask", *words, *common]
        return subprocess.Popen(command, cwd=home, stderr=subprocess.DEVNULL)

    processes = [start("scheduler", "--port", "0")]
    processes += [start("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
    try:
        with Client(scheduler_file=str(home / "scheduler.json"), set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
            yield client, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_gives_the_same_bytes_even_as_a_worker_dies(ladderproof, cluster, monkeypatch):
    client, workers = cluster
    remote = "--scheduler", client.scheduler.address

    def same_there_as_here(line, file="results.json"):
        assert ladderproof(line, "--no-plots", "--out", "there", *remote).status == 0
        monkeypatch.setattr(Matches, "add", add)
        ladderproof(line, "--no-plots", "--out", "here", "--workers", 1)
        assert Path("there", file).read_bytes() == Path("here", file).read_bytes()

    add, folded = Matches.add, []
    shutil.copy(EXAMPLE / "reversi.py", "mine.py")
    write_ladder("l.toml", "random", {"name": "search", "mcts": 2}, game="mine.py:Reversi", games=3)
    same_there_as_here("tournament l.toml")
    assert Path("there/verdict.json").read_bytes() == Path("here/verdict.json").read_bytes()
    Path("starts.txt").write_text("8\n13\n")
    same_there_as_here(
        "tournament l.toml --gauntlet search --starts starts.txt --boards 6", "gauntlet.json"
    )

    # The workers get a copy of the rules, since the files here no longer match.
    hosted.javascript(players=[*TIERS, {"name": "search", "mcts": 2}], games=6)
    ladder, part = load_ladder("ladder.toml"), Path("parts/length.js").read_bytes()
    Path("parts/length.js").unlink()
    with Arena(scheduler=client.scheduler.address) as arena:
        there = play_tournament(ladder, arena)
    assert not [child for worker in workers for child in psutil.Process(worker.pid).children()]
    Path("parts/length.js").write_bytes(part)
    assert there.data == tournament("ladder.toml").data

    def kill_one_midway(*args):
        folded.append(add(*args))
        if len(folded) == 5:
            workers[0].kill()

    monkeypatch.setattr(Matches, "add", kill_one_midway)
    same_there_as_here(f"tournament --players {TABLES} --boards 4,5 --games 15000")
    assert len(folded) > 50
    assert workers[0].wait() == -9

    def pretend_to_be_older():
        from importlib import metadata

        metadata.version = lambda name: "0.0.1"

    client.run(pretend_to_be_older, on_error="ignore")
    ran = ladderproof("tournament", *remote)
    assert (ran.status, "version mismatch" in ran.err, "0.0.1" in ran.err) == (2, True, True)


def test_no_scheduler_is_a_clear_error(ladderproof, monkeypatch):
    monkeypatch.setattr("ladderproof.evaluation.running.cluster._CONNECT_WAIT", 1)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        ran = ladderproof("tournament --scheduler", f"tcp://127.0.0.1:{unused.getsockname()[1]}")
    assert (ran.status, "no Dask scheduler answers" in ran.err) == (2, True)
