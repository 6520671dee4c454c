"""`diff`, `compare` and `sweep blend`."""

import json
from itertools import pairwise
from pathlib import Path

import pytest
from ladders import TABLES

from ladderproof.envs import InputError
from ladderproof.evaluation import load_ladder, run_tournament
from ladderproof.evaluation.comparing.compare import compare
from ladderproof.evaluation.comparing.diff import compare_results
from ladderproof.evaluation.running.arena import Arena
from ladderproof.evaluation.stats.intervals import Estimate
from ladderproof.evaluation.sweeps.blend import blend_amounts
from ladderproof.evaluation.sweeps.blend_curves import classify_shape
from ladderproof.evaluation.verdicts.integrity import load_results


def test_another_seed_is_noise():
    before, after = (
        run_tournament(players=TABLES.split(","), seed=seed).results for seed in (1, 2)
    )
    diff = compare_results(before, after)
    assert sum(bool(c.amount) for cell in diff.cells.values() for c in cell.values()) > 80
    assert not diff.real


def test_a_changed_player_really_moves_its_row_and_column_only(ladderproof):
    line = f"tournament --players {TABLES} --boards 8 --no-plots"
    ladderproof(line, "--out", "a")
    ladderproof(line, "--out", "b", "--replace", "medium=medium-legacy")
    assert "Changed players: medium." in ladderproof("diff a b --out d").out
    cells = {
        (c["first"], c["second"]): c["diff"]
        for c in json.loads(Path("d/diff.json").read_text())["cells"]
    }
    assert cells["medium", "easy"]["real"]
    assert cells["medium", "easy"]["change"] < 0
    assert all("medium" in pair for pair, moved in cells.items() if moved["change"])
    assert Path("d/win_rate_change.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("a", "b", "status", "words"),
    [
        ("hard", "medium", 0, "hard is stronger than medium."),
        ("medium", "hard", 1, "hard is the stronger"),
        ("hard", "hard", 1, "not stronger"),
    ],
)
def test_compare_names_the_stronger(ladderproof, a, b, status, words):
    ran = ladderproof("compare --check", a, b)
    assert (ran.status, words in ran.out) == (status, True)


def test_compare_stops_sooner_on_a_wider_gap_and_gives_up_at_its_limit():
    def run(name, games):
        with Arena() as arena:
            ladder = load_ladder(players=[name, "easy-legacy"], boards=[7], games=games)
            return compare(ladder, arena)

    assert 2 * run("hard", 9999).games < run("medium-legacy", 9999).games < 9999
    assert run("medium-legacy", 10).outcome == "undecided"


def test_a_sweep_finds_the_halfway_blend(ladderproof):
    assert ladderproof("sweep blend --boards 8 --amounts 0:1:0.1 --games 100 --out s").status == 0
    data = json.loads(Path("s/sweep.json").read_text())
    diffs = {(p["amount"], p["against"]): p["diff"]["value"] for p in data["points"]}
    assert diffs[0, "medium"] == diffs[1, "hard"] == 0
    amounts = blend_amounts(None, 11)
    assert data["boards"][0]["halfway"] == min(
        amounts, key=lambda a: abs(diffs[a, "medium"] + diffs[a, "hard"])
    )
    assert Path("s/sweep.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("shares", "noise", "wanted"),
    [
        ([50, 55, 62, 80, 95], 2, ("smooth", None)),
        ([50, 60, 90, 95, 99], 2, ("a cliff", (0.05, 0.1))),
        ([50, 60, 70, 58, 95], 2, ("not monotone", (0.1, 0.5))),
        ([50, 60, 70, 58, 95], 9, ("smooth", None)),
        ([50, 50, 61, 62, 63], 2, ("smooth", None)),
        ([50, 50, 56, 56, 57], 2, ("no gap", None)),
    ],
)
def test_the_shape_of_a_gap(shares, noise, wanted):
    def about(percent):
        return Estimate(percent / 100, (percent - noise) / 100, (percent + noise) / 100, 100)

    curves = [(about(share), about(share + 50 - shares[-1])) for share in shares]
    assert classify_shape([0, 0.05, 0.1, 0.5, 1], curves, about(shares[-1])) == wanted


def test_the_proposed_blends_split_the_gap_evenly(ladderproof):
    out = ladderproof.output("sweep blend --boards 7 --no-plots")
    (line,) = (line for line in out.splitlines() if "--probes" in line)
    middle = line.split(",")[1]
    assert f"The middle blend, {middle}, goes by wins" in out and "halfway” goes by score" in out
    ladderproof.output(
        line.split(maxsplit=1)[1], "--players", "medium,hard", "--games", 400, "--no-plots"
    )
    results = load_results("runs/probes")
    steps = [results.share(7, b, a).value for a, b in pairwise(results.players)]
    assert len(steps) == 4 and min(steps) > 0.65 and max(steps) < 0.92


@pytest.mark.parametrize(
    "text", ["2", "-0.1", "a", "0:1:0", "0:1", "1:0:0.1", "nan", "0:1:1e-9", ""]
)
def test_bad_amounts_are_refused(text):
    with pytest.raises(InputError, match="--amounts"):
        blend_amounts(text)
