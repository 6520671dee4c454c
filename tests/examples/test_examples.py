"""The examples and the guide, run as their pages say, with fewer games where that is enough."""

import re
import shlex

import pytest
from own_projects import ROOT, copy_example, need_node, write

from ladderproof.agents import load_table
from ladderproof.evaluation.verdicts.integrity import load_results


@pytest.fixture
def run(ladderproof, tmp_path):
    def run(line, example=None):
        if example:
            copy_example(example)
        words = shlex.split(line.removeprefix("ladderproof "))
        if words[0] in ("tournament", "train"):
            words += ["--no-plots", "--workers", "1"]
        return ladderproof.output("", *words)

    return run


def test_reversi_goes_from_rules_to_a_trained_hard_to_a_verdict(run, tmp_path):
    ladder = (ROOT / "examples/reversi/ladder.toml").read_text()
    write(tmp_path, {"short.toml": ladder.replace("games = 200", "games = 20")})
    output = run("train hard --ladder short.toml --steps 20000 --out runs/hard", "reversi")
    assert "deciding claim" in output
    results = load_results("runs/hard")
    assert all(results.share(board, "hard", "medium").low > 0.5 for board in (6, 8))
    lines = (tmp_path / "reversi.py").read_text().splitlines()
    assert len([line for line in lines if line and '"""' not in line]) < 100
    run("export runs/hard --out again.toml")
    assert load_table("again.toml") == load_table("runs/hard/hard.toml")


def test_the_node_bot_beats_random_play_and_repeats_itself(run):
    need_node()
    run("tournament ladder.toml --players random,my-bot --games 10 --out out", "node-bot")
    results = load_results("out")
    assert results.data["drift"] == []
    assert results.share(8, "my-bot", "random").low > 0.5


def test_search_on_connect_four_comes_out_in_order(run):
    run("tournament ladder.toml --games 20 --out out", "openspiel")
    results = load_results("out")
    assert results.share("default", "medium", "easy").low > 0.5
    assert results.share("default", "hard", "medium").low > 0.5


def test_the_guide_reaches_a_verdict_as_written(run, tmp_path):
    page = (ROOT / "docs/tutorial/own-game.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL)
    files = {"envs/coins.py": dict(blocks)["python"], "tiers.toml": dict(blocks)["toml"]}
    write(tmp_path, files | {"envs/__init__.py": "", "agents/__init__.py": ""})
    lines = [line for kind, text in blocks if kind == "sh" for line in text.splitlines()]
    # A build takes minutes, and the TypeScript tutorial's test runs one.
    lines = [line for line in lines if not line.startswith("ladderproof build")]
    outputs = [
        run(f"{line} --games 4 --no-until-decided" if "tournament ladder.toml" in line else line)
        for line in lines
    ]
    assert "No mistakes" in outputs[0]
    assert "Graduated" in outputs[-2]
    assert (tmp_path / "tiers.ts").is_file()


def test_kalahs_bot_is_stronger_the_deeper_it_looks(run):
    run("tournament ladder.toml --players easy,medium --games 20 --out out", "kalah")
    assert load_results("out").share(6, "medium", "easy").value > 0.6
