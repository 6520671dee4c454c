"""One flag means one thing on every command."""

import json
import re
from pathlib import Path

import pytest
from ladders import write_table

from ladderproof.cli import pace
from ladderproof.evaluation import load_ladder, load_results

PLAYING = "tournament", "gate", "compare", "calibrate", "exploit", "simulate", "explain"
PLAYING += "sweep blend", "sweep weight", "sweep number x", "tune", "train hard"


@pytest.mark.parametrize("command", PLAYING)
def test_every_command_that_plays_takes_cards_set_and_replace(ladderproof, command):
    line = {"compare": "compare easy hard", "exploit": "exploit hard"}.get(command, command)
    assert "gone.csv" in ladderproof.refusal(
        line, "--game", "corporate-cards", "--cards", "gone.csv"
    )
    assert "no numbers" in ladderproof.refusal(line, "--set", "x=1")
    assert "gone.toml" in ladderproof.refusal(line, "--replace", "hard=gone.toml")


def test_a_replaced_player_is_the_one_that_plays(ladderproof):
    write_table("weak.toml", immediate_ai=-1)
    out = ladderproof.output("compare hard medium --boards 6 --replace hard=weak.toml")
    assert "medium is the stronger" in out
    ladderproof.output("simulate --players hard,medium --replace hard=weak.toml --no-plots")
    assert "medium (second) wins" in ladderproof.output("replay runs/simulate --number 0")


def test_a_range_is_a_list(ladderproof):
    assert load_ladder(boards=["4:6", "8"]).boards == (4, 5, 6, 8)
    assert load_ladder(boards=["4:8:2"]).boards == (4, 6, 8)
    ladderproof.output("sweep weight openness --board 3 --games 2 --values -1:1:1 --out run")
    points = json.loads(Path("run/sweep.json").read_text())["points"]
    assert [point["weights"]["openness"] for point in points] == [-1, 0, 1]


def test_probes_are_blends_between_the_top_two_tables(ladderproof):
    ladderproof.output(
        "tournament --probes 0.25:0.5:0.25 --boards 4 --games 4 --no-plots --out run"
    )
    results = load_results("run")
    assert results.players[3:6] == ["blend-0.25", "blend-0.5", "hard"]
    assert results.tiers == ["easy", "medium", "hard", "elite"]
    prints = (results.roster[name]["fingerprints"] for name in ("blend-0.25", "blended-hard"))
    assert next(prints) == next(prints)
    assert "from 0 to 1" in ladderproof.refusal("tournament --probes 25")
    assert "two table tiers" in ladderproof.refusal("tournament --players hard,elite --probes 0.5")


def test_explain_takes_any_game_of_a_tournament(ladderproof):
    ladderproof.output("tournament --players easy,hard --boards 4,5 --games 9 --no-plots --out run")
    cell = "--board 4 --first hard --second easy --number 7"
    played = re.findall(r"^\d+\. .*: (\w+)", ladderproof.output(f"replay run {cell}"), re.M)
    for ply in (4, 5):
        assert f"Choice: {played[ply]} " in ladderproof.output(
            f"explain --run run {cell} --ply {ply}"
        )


def test_the_version(ladderproof):
    assert re.fullmatch(r"ladderproof \d+\.\d+\S*\n", ladderproof.output("--version"))


def test_piped_output_gets_progress_and_the_time_left(ladderproof, monkeypatch):
    monkeypatch.setattr(pace, "_EVERY_SECONDS", 0)
    ran = ladderproof("tournament --players easy,hard --games 10 --no-plots")
    assert re.search(r"Playing: \d+ of 200, about \d+ (s|min) left", ran.err)
    assert "Playing" not in ran.out
