import errno
import json
import os
import random
import re
import signal
import subprocess
import time
from functools import cache
from pathlib import Path

import pytest
from ladders import COMMAND, TABLES, write_table

from ladderproof.evaluation import run_tournament
from ladderproof.evaluation.play.matches import Matches
from ladderproof.evaluation.running import arena
from ladderproof.evaluation.running.progress import PROGRESS

LINE = f"tournament --players {TABLES} --boards 4,5 --games 9000 --no-plots --workers 2"
RUNS = [
    (LINE, "results.json", 11),
    ("tournament --players medium,elite --boards 4 --games 600 --no-plots", "results.json", 3),
    ("sweep blend --points 3 --boards 4,5 --games 5000 --no-plots", "sweep.json", 15),
    ("calibrate --boards 4 --games 200 --tolerance 6 --no-plots", "results.json", 4),
]


def resumed(ran):
    return int(re.search(r"resumed (\d+) games", ran)[1])


def interrupt_after(patch, jobs):
    add, left = Matches.add, [jobs]

    def adding(*args):
        left[0] -= 1
        add(*args)
        if left[0] < 0:
            raise KeyboardInterrupt

    patch.setattr(Matches, "add", adding)


@pytest.fixture(autouse=True)
def save_after_every_job(monkeypatch):
    monkeypatch.setattr(arena, "_SAVE_SECONDS", 0)
    monkeypatch.setattr(arena, "_SAVE_PATIENCE", 0)


@pytest.mark.parametrize(("line", "result", "jobs"), RUNS)
def test_a_run_stopped_again_and_again_ends_as_an_unbroken_one(
    ladderproof, monkeypatch, line, result, jobs
):
    assert ladderproof(line, "--out", "whole").status == 0
    counts = []
    for _ in range(2):
        with monkeypatch.context() as patch:
            interrupt_after(patch, jobs)
            ran = ladderproof(line, "--out", "broken", "--resume")
        assert (ran.status, Path("broken", result).exists()) == (130, False)
        counts.append(resumed(ran.out))
    assert (
        resumed(ladderproof(line, "--out", "broken", "--resume").out) > counts[1] > counts[0] == 0
    )
    assert Path("broken", result).read_bytes() == Path("whole", result).read_bytes()


def test_a_full_disk_at_any_write_loses_nothing(ladderproof, monkeypatch):
    line, writes = f"tournament --players {TABLES} --boards 4 --games 3000 --no-plots --out o", []
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", writes.append)
        ladderproof(line)
    wanted = Path("o/results.json").read_bytes()
    ladderproof(line, "--seed", 1)
    earlier = Path("o/results.json").read_bytes()
    for room in random.Random(0).sample(range(1, len(writes) - 1), 5) + [len(writes) - 2]:  # noqa: RUF005
        Path("o/results.json").write_bytes(earlier)
        left = iter(range(room))

        def fsync(_, left=left):
            if next(left, None) is None:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", fsync)
            ran = ladderproof(line)
        assert (ran.status, "No space left" in ran.err) == (2, True)
        assert Path("o/results.json").read_bytes() == earlier
        assert not list(Path("o").glob("*.part"))
        assert ladderproof(line, "--resume").status == 0
        assert Path("o/results.json").read_bytes() == wanted


@cache
def unbroken_results():
    """The bytes of the run that the signals stop, which both of them compare with."""
    results = run_tournament(players=TABLES.split(","), boards=[6], games=40000, workers=2).results
    return results.json().encode()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_real_signal_and_a_shared_folder(ladderproof, stop):
    line = f"tournament --players {TABLES} --boards 6 --games 40000 --no-plots --workers 1"
    process = subprocess.Popen(
        [*COMMAND, *line.split(), "--out", "o"],
        stderr=subprocess.PIPE,
        text=True,
        # A test run in the background ignores Ctrl-C, and its children would inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        while not (Path("o", PROGRESS).exists() and '"done"' in Path("o", PROGRESS).read_text()):
            assert process.poll() is None
            time.sleep(0.02)
        process.send_signal(signal.SIGSTOP)
        assert "another run is writing" in ladderproof(line, "--out", "o").err
        process.send_signal(stop)
        process.send_signal(signal.SIGCONT)
        assert "Traceback" not in process.communicate()[1]
    finally:
        process.kill()
    assert not Path("o/results.json").exists()
    ran = ladderproof(line, "--out", "o", "--resume", "--workers", 2)
    assert resumed(ran.out) > 0
    assert Path("o/results.json").read_bytes() == unbroken_results()


def test_resuming_with_changes_is_refused_with_the_difference(ladderproof):
    line = "tournament --players mine.toml,hard --boards 4 --no-plots"
    write_table("mine.toml", edge=1)
    ladderproof(line)
    assert "seed was 42 and is now 7" in ladderproof(line, "--resume", "--seed", 7).err
    write_table("mine.toml", edge=2)
    ran = ladderproof(line, "--resume")
    assert (ran.status, "fingerprint of player mine" in ran.err) == (2, True)


def test_forgetting_to_resume_loses_no_progress(ladderproof, monkeypatch):
    for jobs in (20, 0):
        with monkeypatch.context() as patch:
            interrupt_after(patch, jobs)
            ran = ladderproof(LINE)
    assert "--resume would have kept" in ran.out
    assert resumed(ladderproof(LINE, "--resume").out) > 30_000


def test_damaged_progress_is_never_trusted(ladderproof):
    ladderproof(LINE, "--out", "o")
    Path("o", PROGRESS).write_text(
        Path("o", PROGRESS).read_text().replace('"wins": ', '"wins": 1', 1)
    )
    assert "damaged" in ladderproof(LINE, "--out", "o", "--resume").err


def test_the_game_log_agrees_with_the_totals_after_a_resume(ladderproof, monkeypatch):
    line = "tournament --players easy,hard --boards 4,5 --games 1500 --no-plots --game-log --out o"
    with monkeypatch.context() as patch:
        interrupt_after(patch, 2)  # This job's games are logged, but never saved as progress.
        ladderproof(line)
    assert resumed(ladderproof(line, "--resume").out) > 0
    text = Path("o/games.jsonl").read_text()
    games = [json.loads(row) for row in text.splitlines()]
    assert len(games) == 2 * 4 * 1500
    for cell in json.loads(Path("o/results.json").read_text(encoding="utf-8"))["cells"]:
        own = [g for g in games if all(g[key] == cell[key] for key in ("board", "first", "second"))]
        assert sum(game["result"] for game in own) == cell["wins"] + cell["draws"] / 2
    for flags in (["--resume"], []):
        assert ladderproof(line, *flags).status == 0
        assert Path("o/games.jsonl").read_text() == text
