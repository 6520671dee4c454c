"""An export holds every tier that was asked for, or is refused with commands that work."""

import shlex
from pathlib import Path

import pytest
from networks import recorded_dense

from ladderproof.agents.export import TARGETS
from ladderproof.agents.networks import dense_bytes
from ladderproof.envs import make_game

LADDER = """\
boards = [4]
[[player]]
name = "easy, very"
weights = { immediate_ai = 1 }
[[player]]
name = "medium"
weights = { immediate_ai = 2 }
[[player]]
name = "hard"
mcts = 2
"""
BOT = '[[player]]\nname = "mine"\ncommand = ["node", "bot.js"]\n'
NIM = """\
class Nim:
    def new_state(self, seed):
        return Pile()


class Pile:
    left, seat = 9, 0

    def to_move(self):
        return self.seat if self.left else None

    def legal_actions(self):
        return [take for take in (1, 2) if take <= self.left]

    def play(self, take):
        self.left, self.seat = self.left - take, 1 - self.seat

    def winner(self):
        return None if self.left else 1 - self.seat

    def observation(self, seat):
        return {"left": self.left}
"""


def offered(said):
    """The words of each command in a message."""
    return [shlex.split(line)[1:] for line in said.splitlines() if line.startswith("  ladderproof")]


@pytest.mark.parametrize(
    ("out", "more", "exported"),
    [
        ("t.json", "", ["easy, very, medium, hard", "easy, very, medium"]),
        ("t.toml", "", ["easy, very, medium, hard", "easy, very, medium"]),
        ("t.onnx", "", ["easy, very, medium, hard"]),
        ("t.ts", BOT, ["easy, very, medium, hard"]),
        ("t.cs", BOT, ["easy, very, medium, hard"]),
        ("t.gd", BOT, ["easy, very, medium, hard"]),
    ],
    ids=lambda value: value if str(value).startswith("t.") else "",
)
def test_a_tier_is_never_left_out_unasked(ladderproof, out, more, exported):
    Path("ladder.toml").write_text(LADDER + more)
    said = ladderproof.refusal(f"export --ladder ladder.toml --out new/{out}")
    assert ("mine is a program" if more else "hard is a search") in said
    assert not Path("new").exists()
    printed = [ladderproof.output("", *words) for words in offered(said)]
    assert [text.removeprefix("Exported ").partition(" to ")[0] for text in printed] == exported


def test_one_player_in_the_wrong_format_gets_a_command_too(ladderproof):
    (words,) = offered(ladderproof.refusal("export hard --out hard.onnx"))
    ladderproof.output("", *words)
    assert Path("hard.ts").is_file()


@pytest.mark.parametrize("to", [to for to in TARGETS if TARGETS[to].whole_ladders])
def test_no_target_ships_a_network_whose_game_has_changed(ladderproof, to):
    Path("nim.py").write_text(NIM)
    Path("net.npz").write_bytes(dense_bytes(recorded_dense(make_game("nim.py:Nim"))))
    line = f"export net.npz --game nim.py:Nim --to {to} --out"
    ladderproof.output(line, "before")
    Path("nim.py").write_text(NIM.replace('{"left": self.left}', '{"left": 9 - self.left}'))
    assert "observation" in ladderproof.refusal(line, "after")
    assert not Path("after").exists()
