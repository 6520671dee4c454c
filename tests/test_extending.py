"""A kind of player and an export target are each added by adding one file."""

import sys
from pathlib import Path

import pytest
from ladders import write_ladder
from own_projects import write

from ladderproof.agents import kinds
from ladderproof.agents.export import targets
from ladderproof.evaluation import load_ladder, load_results

SKIPPER = """
    from dataclasses import dataclass
    from ..core import Agent, Player
    from . import Kind

    @dataclass(frozen=True)
    class Skipper(Player, Agent):
        skip: int

        def agent(self, game):
            return self
        def choose_action(self, state, seed, moves):
            return state.legal_actions()[: self.skip + 1][-1]
        def fingerprint(self, game):
            return str(self.skip)
        def describe(self):
            return {"kind": "skipper", "skip": self.skip}

    class Keys(Kind):
        skip: int

        def player(self, context, place):
            return Skipper(self.skip)
"""
LUA = """
    from .. import Target

    def render(tiers, game):
        rows = (f"{name} = {table.weights['openness']}" for name, table in tiers.items())
        return {".lua": "return { " + ", ".join(rows) + " }"}

    TARGET = Target(".lua", render)
"""


@pytest.fixture
def add_file(tmp_path, monkeypatch):
    """As if the file lay in the package's own folder."""
    added = []

    def add(package, name, text):
        folder = write(tmp_path / "added", {f"{name}.py": text})
        monkeypatch.setattr(package, "__path__", [*package.__path__, str(folder)])
        added.append(f"{package.__name__}.{name}")

    yield add
    for module in added:
        sys.modules.pop(module, None)


def test_a_new_kind_of_player_plays_from_a_ladder(ladderproof, add_file):
    mine = {"name": "mine", "skip": 2, "board": {"5": {"skip": 3}}}
    write_ladder("l.toml", mine, "hard", boards=[4, 5], games=5, opening_plies=0)
    assert "unknown key 'skip'" in ladderproof.refusal("tournament l.toml")
    add_file(kinds, "skip", SKIPPER)
    ladderproof.output("tournament l.toml --workers 1 --out o")
    cells = [load_results("o").cell(board, "mine", "hard") for board in (4, 5)]
    assert [cell["examples"]["typical"]["moves"].split()[0] for cell in cells] == ["2", "3"]
    assert load_ladder("l.toml").player("mine").default.skip == 2
    assert "mine is a skipper" in ladderproof.refusal("export --ladder l.toml --out t.ts")
    write_ladder("l.toml", {"name": "mine", "skip": 2, "temperature": 1})
    assert "a skipper player has none" in ladderproof.refusal("tournament l.toml")


def test_a_new_export_target_takes_a_ladders_tiers(ladderproof, add_file):
    write_ladder("l.toml", "easy", "medium", "elite")
    assert "unknown format 'lua'" in ladderproof.refusal("export --ladder l.toml --to lua --out o")
    add_file(targets, "lua", LUA)
    assert "elite" in ladderproof.refusal("export --ladder l.toml --out tiers.lua")
    ladderproof.output("export --ladder l.toml --players easy,medium --out tiers.lua")
    assert Path("tiers.lua").read_text() == "return { easy = 1.0, medium = 0.3 }"
