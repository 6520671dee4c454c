"""`train elite --algorithm`, and the options that the trainers share with other commands."""

import json
import shlex
from pathlib import Path

import pytest
from distributed import LocalCluster
from ladders import write_ladder

from ladderproof.agents import load_table
from ladderproof.agents.networks import DenseNetwork, Network, load_network
from ladderproof.evaluation.running.cluster import Cluster

TINY = "--boards 3 --generations 1 --games 2 --blocks 1"
TRAINERS = {
    "hard": "train hard --ladder ladder.toml --steps 1 --envs 2 --no-plots",
    "elite": f"train elite --ladder ladder.toml {TINY} --no-plots",
}


@pytest.fixture(autouse=True)
def small_ladder(ladderproof, few_games):
    write_ladder("ladder.toml", "easy", "medium", boards=[3], games=4)


def recorded_words(command):
    return shlex.split(command)[1:]


@pytest.mark.parametrize(
    ("flags", "announced", "algorithm", "kind"),
    [
        ("", "distilling a teacher, since the game comes with one.", "distil", Network),
        ("--teacher teacher", "distilling a teacher, since --teacher was", "distil", Network),
        ("--algorithm distil", "distilling a teacher.", "distil", Network),
        ("--workers 1", "self-play, since --workers was given.", "self-play", DenseNetwork),
        ("--algorithm self-play", "self-play.", "self-play", DenseNetwork),
    ],
)
def test_the_algorithm_is_announced_run_and_recorded(
    ladderproof, monkeypatch, flags, announced, algorithm, kind
):
    monkeypatch.setattr("loky.cpu_count", lambda: 1)
    ran = ladderproof(f"train elite {TINY} --no-tournament --no-plots --out run {flags}")
    assert ran.status == 0 and f"Training by {announced}" in ran.err, ran
    network = load_network("run/elite.npz")
    assert type(network) is kind
    words = recorded_words(network.origin["command"])
    assert words.count("--algorithm") == 1 and words[words.index("--algorithm") + 1] == algorithm


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--algorithm distil --minutes 1", "--minutes: is for self-play"),
        ("--algorithm distil --opening-plies 0", "--opening-plies: is for self-play"),
        ("--algorithm distil --move-cap 9", "--move-cap: is for self-play"),
        ("--algorithm self-play --teacher teacher", "--teacher: is for distilling"),
        ("--workers 1 --prey medium", "--prey: is for distilling"),
        ("--algorithm distil --game corporate-cards", "--algorithm self-play"),
        ("--algorithm alphazero", "'self-play', 'distil'"),
    ],
)
def test_what_the_algorithm_cannot_use_is_refused(ladderproof, flags, message):
    assert message in ladderproof.refusal(f"train elite --out run {flags}")
    assert not Path("run").exists()


@pytest.mark.parametrize(("trainer", "judging_plies"), [("hard", 2), ("elite", 1)])
def test_the_opening_and_the_move_cap_are_used_and_recorded(ladderproof, trainer, judging_plies):
    """In `train hard`, --opening-plies is for the training games, and the ladder keeps its own."""
    line = f"{TRAINERS[trainer]} --workers 1 --out run"
    ladderproof.output(line, "--opening-plies", 1, "--move-cap", 5)
    results = Path("run/results.json").read_bytes()
    played = json.loads(results)
    assert (played["opening_plies"], played["move_cap"]) == (judging_plies, 5)

    command = json.loads(Path("run/run.json").read_text())["command"]
    assert "--opening-plies 1" in command and "--move-cap 5" in command
    ladderproof.output("", *recorded_words(command), "--workers", 1, "--out", "again")
    assert Path("again/results.json").read_bytes() == results


def test_a_tables_training_games_take_the_opening(ladderproof):
    for plies in (1, 2):
        line = f"{TRAINERS['hard']} --no-tournament --workers 1 --opening-plies {plies}"
        ladderproof.output(line, "--out", plies)
    assert load_table("1/hard.toml").weights != load_table("2/hard.toml").weights


@pytest.fixture(scope="module")
def scheduler():
    """The address of a Dask cluster inside this process, which listens only on the loopback."""
    with LocalCluster(
        n_workers=1,
        threads_per_worker=1,
        processes=False,
        protocol="tcp://",
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
    ) as cluster:
        yield cluster.scheduler_address


@pytest.mark.parametrize("line", [f"{TRAINERS['hard']} --seeds 2", TRAINERS["elite"]])
def test_a_cluster_judges_the_new_player_as_this_machine_would(
    ladderproof, monkeypatch, scheduler, line
):
    jobs, submit = [], Cluster.submit
    monkeypatch.setattr(Cluster, "submit", lambda self, job: jobs.append(job) or submit(self, job))
    ladderproof.output(line, "--workers", 1, "--out", "here")
    assert not jobs
    ladderproof.output(line, "--workers", 1, "--out", "there", "--scheduler", scheduler)
    assert jobs
    for name in ("results.json", "verdict.json"):
        assert Path("there", name).read_bytes() == Path("here", name).read_bytes()


@pytest.mark.parametrize("trainer", TRAINERS)
def test_a_bad_scheduler_is_refused_before_any_training(ladderproof, trainer):
    refusal = ladderproof.refusal(TRAINERS[trainer], "--out", "run", "--scheduler", "nonsense://")
    assert "no Dask scheduler answers" in refusal
    assert not Path("run").exists()
