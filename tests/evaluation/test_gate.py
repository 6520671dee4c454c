import shlex
from pathlib import Path

import pytest
from ladders import write_ladder, write_table

from ladderproof.envs.cell_division.engine import CellDivisionEngine
from ladderproof.envs.cell_division.game import CellDivision

MEDIUM = {"immediate_ai": 1, "immediate_opp": 1, "openness": 0.3}
PLAYERS = [
    {"name": "easy", "weights": "easy.toml"},
    {"name": "medium", "weights": "medium.toml"},
    {"name": "probe", "blend": {"from": "medium", "to": "hard", "amount": 0.25}, "probe": True},
    "hard",
]


def ladder(*players, **keys):
    write_ladder("l.toml", *(players or PLAYERS), boards=[8], verdict={"claims": ["order"]}, **keys)


@pytest.fixture(scope="module")
def recorded():
    """Holds the text of the baseline, once the first test has recorded it."""
    return {}


@pytest.fixture
def gate(ladderproof, recorded):
    write_table("easy.toml", 0.1, openness=1)
    write_table("medium.toml", **MEDIUM)
    ladder()

    def run(*words):
        return ladderproof("gate l.toml --baseline b.json", *words)

    if not recorded:
        assert run("--init").status == 0
        recorded["baseline"] = Path("b.json").read_bytes()
    Path("b.json").write_bytes(recorded["baseline"])
    return run


def change_a_rule(monkeypatch):
    scores = CellDivisionEngine.scores
    monkeypatch.setattr(CellDivisionEngine, "scores", lambda *args: scores(*args) + (0, 1))  # noqa: RUF005


def test_comments_formatting_and_a_windows_checkout_change_nothing(gate):
    Path("medium.toml").write_text(
        "# Medium\n[weights]\nopenness=0.30\nimmediate_opp=1.0\nimmediate_ai=1\nedge=0"
    )
    for name in ("b.json", "l.toml", "medium.toml"):
        Path(name).write_bytes(b"\xef\xbb\xbf" + Path(name).read_bytes().replace(b"\n", b"\r\n"))
    assert gate().status == 0


def test_a_changed_weight_fails_until_the_printed_command_accepts_it(gate, ladderproof):
    write_table("medium.toml", **MEDIUM | {"openness": 0.35})
    before, ran = Path("b.json").read_bytes(), gate()
    assert (ran.status, Path("b.json").read_bytes()) == (1, before)
    assert "### medium changed" in ran.out
    assert "Regression" not in ran.out
    (command,) = [line for line in ran.out.splitlines() if "--accept" in line]
    assert "Accepted medium and probe" in ladderproof("", *shlex.split(command)[1:]).out
    assert gate().status == 0


def test_thresholds_let_small_moves_pass(gate):
    write_table("medium.toml", **MEDIUM | {"openness": 0.35})
    assert gate("--win-rate-threshold", 50).status == 1
    assert gate("--win-rate-threshold", 50, "--score-diff-threshold", 20).status == 0


def test_a_changed_rule_is_a_regression_that_no_acceptance_covers(gate, monkeypatch):
    change_a_rule(monkeypatch)
    write_table("medium.toml", **MEDIUM | {"openness": 0.35})
    assert "Regression" in gate().out
    assert gate("--accept", "medium", "--force").status == gate("--accept", "hard").status == 1
    assert gate("--init").status == gate().status == 0


def test_a_new_rules_version_or_seed_is_told(gate, monkeypatch):
    assert "seed was 42 and is now 7" in gate("--seed", 7).out
    monkeypatch.setattr(CellDivision, "version", 2)
    assert "Regression: the game's rules changed" in gate().out


def test_accepting_a_broken_claim_takes_force(gate):
    write_table("medium.toml", openness=-1)
    ran = gate("--accept", "medium")
    assert ran.status == 1
    assert "easy to medium: order" in ran.out
    assert gate("--accept", "medium", "--force").status == gate().status == 0


@pytest.mark.parametrize("undone", [False, True])
def test_accepting_one_of_two_changes_leaves_the_other(gate, undone):
    write_table("easy.toml", 0.2, openness=1)
    write_table("medium.toml", **MEDIUM | {"openness": 0.35})
    assert gate("--accept", "medium").status == 0
    if undone:
        write_table("easy.toml", 0.1, openness=1)
    ran = gate()
    assert (
        ran.status,
        "### easy" in ran.out,
        "Regression" in ran.out,
        "### medium" in ran.out,
    ) == (1, True, False, False)
    assert gate("--accept", "easy").status == gate().status == 0


def test_a_blends_own_change_is_not_covered_by_its_end(gate):
    write_table("medium.toml", **MEDIUM | {"openness": 0.35})
    ladder(
        *PLAYERS[:2],
        PLAYERS[2] | {"blend": {"from": "medium", "to": "hard", "amount": 0.5}},
        "hard",
    )
    gate("--accept", "medium")
    assert "### probe changed" in gate().out


def test_players_that_come_go_or_swap_need_accepting(gate):
    ladder({"name": "<b>|`x`", "weights": {"openness": -1}}, *PLAYERS)
    assert "### \\<b\\>\\|\\`x\\` is new" in gate().out
    assert gate("--accept", "<b>|`x`").status == gate().status == 0
    ladder()
    assert gate().status == 1
    assert gate("--accept", "<b>|`x`").status == gate().status == 0
    ladder(*PLAYERS[::-1])
    assert gate().status == gate("--accept", "hard", "--accept", "easy").status == 1


def test_accepting_a_change_leaves_a_removal_to_be_accepted(gate):
    write_table("easy.toml", 0.2, openness=1)
    ladder(*PLAYERS[:2], "hard")
    assert gate("--accept", "easy").status == 0
    ran = gate()
    assert (ran.status, "### probe was removed" in ran.out) == (1, True)
    assert gate("--accept", "probe").status == gate().status == 0


def test_a_new_player_is_accepted_only_after_a_removal(gate, ladderproof):
    ladder(*PLAYERS[:2], PLAYERS[2] | {"name": "renamed"}, "hard")
    before, ran = Path("b.json").read_bytes(), gate("--accept", "renamed")
    assert (ran.status, Path("b.json").read_bytes()) == (1, before)
    (command,) = [line for line in ran.out.splitlines() if "--accept" in line]
    assert "Accepted probe." in ladderproof("", *shlex.split(command)[1:]).out
    assert gate("--accept", "renamed").status == gate().status == 0


def test_a_missing_baseline_fails_and_a_damaged_one_is_bad_input(gate):
    Path("b.json").unlink()
    assert (gate().status, Path("b.json").exists()) == (1, False)
    Path("b.json").write_text('{"format": 1, "players": 3}')
    assert gate().status == 2


def test_recording_never_replaces_another_kind_of_file(gate):
    before = Path("easy.toml").read_bytes()
    assert gate("--init", "--baseline", "easy.toml").status == 2
    assert Path("easy.toml").read_bytes() == before


def test_accepting_an_unchanged_player_records_nobody_elses_change(gate):
    before = Path("b.json").read_bytes()
    write_table("easy.toml", 0.2, openness=1)
    assert (gate("--accept", "hard").status, Path("b.json").read_bytes()) == (1, before)
