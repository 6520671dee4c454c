import json
import shutil
from itertools import combinations
from pathlib import Path

import pytest
from ladders import write_ladder

from ladderproof.agents import load_table
from ladderproof.evaluation import load_ladder, run_tournament

EXAMPLE = Path(__file__).parents[2] / "examples" / "reversi"


def shares(folder="c", games=2000):
    """By board, from a tournament that neither the search nor its confirmation saw."""
    results = run_tournament(Path(folder, "ladder.toml"), seed=2027, games=games).results
    for board in results.boards:
        assert all(
            results.share(board, b, a).value > 0.5 for a, b in combinations(results.tiers, 2)
        )
    steps = list(zip(results.tiers, results.tiers[1:], strict=False))
    return [[100 * results.share(board, b, a).value for a, b in steps] for board in results.boards]


def test_steps_come_out_as_ordered_and_the_ladder_goes_straight_to_work(ladderproof):
    ran = ladderproof("calibrate --from medium --to hard --step 75 --boards 5,6 --out c")
    assert (ran.status, "what is left" in ran.out) == (0, True)
    for steps in shares():
        assert len(steps) > 1
        assert steps[:-1] == pytest.approx([75] * (len(steps) - 1), abs=3)
    assert ladderproof("tournament c/ladder.toml --check --no-plots --out t").status == 0
    assert Path("t/results.json").read_bytes() == Path("c/results.json").read_bytes()
    assert ladderproof("gate c/ladder.toml --games 50 --init").status == 0
    assert ladderproof("export --ladder c/ladder.toml --to json --out e").status == 0
    assert "worst blunders" in Path("c/report.html").read_text(encoding="utf-8")
    tiers = json.loads(Path("c/run.json").read_text(encoding="utf-8"))["calibration"]["tiers"]
    assert all(
        b["cost"] > 0 and b["played"] != b["better"] for tier in tiers for b in tier["blunders"]
    )
    assert any(tier["blunders"] for tier in tiers)


def test_one_seed_gives_one_ladder(ladderproof):
    for workers in (1, 2):
        ladderproof(
            f"calibrate --boards 4 --games 300 --no-plots --workers {workers} --out c{workers}"
        )
    for name in ("ladder.toml", "tier-2.toml"):
        assert Path("c1", name).read_bytes() == Path("c2", name).read_bytes()


def test_tiers_are_spaced_evenly(ladderproof):
    assert ladderproof("calibrate --tiers 4 --boards 5 --games 1000 --no-plots --out c").status == 0
    (steps,) = shares()
    assert len(steps) == 3
    assert max(steps) - min(steps) < 6


def test_listed_steps_widen_and_pinned_tiers_stay(ladderproof):
    assert (
        ladderproof("calibrate --step 62,72,82 --boards 6 --games 1000 --no-plots --out c").status
        == 0
    )
    assert shares()[0][:3] == pytest.approx([62, 72, 82], abs=3)
    assert load_ladder("c/ladder.toml").claims.widening.steps == [2, 3]
    assert (
        ladderproof(
            "calibrate --pin medium --tiers 4 --boards 6 --games 500 --no-plots --out p"
        ).status
        == 0
    )
    assert load_ladder("p/ladder.toml").tiers == ["easy", "medium", "tier-3", "hard"]


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        ("--from medium --step 80", "hard takes only 6"),
        ("--from medium --tiers 30", "has room for"),
    ],
)
def test_a_request_that_cannot_be_met_says_what_can(ladderproof, asked, words):
    ran = ladderproof(f"calibrate {asked} --boards 4 --games 200 --max-games 200 --no-plots")
    assert (ran.status, words in ran.out) == (1, True)


def test_a_networks_temperature_is_a_lever(ladderproof):
    write_ladder("l.toml", "random", "elite", boards=[4])
    ladderproof(
        "calibrate --ladder l.toml --from random --to elite --step 85 --games 150 --tolerance 8 "
        "--no-plots --out c"
    )
    temperatures = [
        player.temperature for player in list(load_ladder("c/ladder.toml").players.values())[1:]
    ]
    assert len(temperatures) > 1
    assert temperatures == sorted(set(temperatures), reverse=True)


def test_a_search_budget_is_a_lever(ladderproof):
    write_ladder("l.toml", "random", {"name": "top", "mcts": 30}, game="openspiel:mnk(m=4,n=4,k=3)")
    ladderproof(
        "calibrate --ladder l.toml --from random --to top --step 65 --games 40 --tolerance 15 "
        "--max-games 40 --workers 1 --no-plots --out c"
    )
    Path("l.toml").unlink()
    assert 1 < load_ladder("c/ladder.toml").player("tier-2").simulations < 30


def test_a_ladder_for_a_users_game_finds_the_game_from_its_own_folder(ladderproof):
    shutil.copytree(EXAMPLE, "mine")
    ladderproof(
        "calibrate --game mine/reversi.py:Reversi --from random --to mine/medium.toml --tiers 2 "
        "--games 1 --max-games 1 --workers 1 --no-plots --out deep/c"
    )
    assert load_ladder("deep/c/ladder.toml").tiers == ["random", "medium"]


@pytest.mark.parametrize(
    "asked",
    [
        "--step 50",
        "--step x",
        "--step 70 --tiers 3",
        "--tiers 1",
        "--from hard --to easy",
        "--to hrad",
    ],
)
def test_a_bad_request_is_refused(ladderproof, asked):
    assert (ladderproof(f"calibrate {asked}").status, Path("runs").exists()) == (2, False)


def test_exploit_learns_to_beat_medium_from_medium_alone(ladderproof):
    write_ladder("l.toml", "medium", boards=[8])
    assert ladderproof("exploit medium --ladder l.toml --generations 8 --out e").status == 0
    table, mirror = json.loads(Path("e/exploit.json").read_text())["tricks"]
    assert table["share"]["value"] >= 0.9
    assert mirror["trick"].startswith("copying")
    assert load_table("e/exploit.toml").weights
    check = run_tournament(players=["medium", "e/exploit.toml"], boards=[8], games=500).results
    assert check.share(8, "exploit", "medium").value == pytest.approx(table["share"]["value"])
    assert "trained table" in Path("e/best-game.txt").read_text().splitlines()[-1]
