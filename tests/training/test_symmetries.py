"""Self-play finds the ways in which a board can be turned, and learns them all at once."""

from pathlib import Path

import numpy as np
import pytest

from ladderproof.agents import load_player
from ladderproof.envs import make_game
from ladderproof.training.self_play import survey
from ladderproof.training.self_play.symmetry.finding import find_symmetries

pytestmark = pytest.mark.usefixtures("light_checks")

LINES = """
class Lines:
    def new_state(self, seed):
        return Table()

class Base:
    # Three in a row wins, on a board of 3 by `columns`.
    columns = 4
    def __init__(self):
        self.cells, self.ply, self.won = [0] * (3 * self.columns), 0, None
    def to_move(self):
        return self.ply % 2 if self.won is None and 0 in self.cells else None
    def legal_actions(self):
        return [square for square, cell in enumerate(self.cells) if not cell]
    def play(self, square):
        self.cells[square] = 1 + self.ply % 2
        if any({self.cells[at] for at in line} == {self.cells[square]} for line in self.lines()):
            self.won = self.ply % 2
        self.ply += 1
    def lines(self):
        across = [(at, at + 1, at + 2) for at in range(len(self.cells)) if at % self.columns < self.columns - 2]
        return across + [(at, at + self.columns, at + 2 * self.columns) for at in range(self.columns)]
    def winner(self):
        return self.won
    def rows(self):
        return [self.cells[at : at + self.columns] for at in range(0, len(self.cells), self.columns)]
    def observation(self, seat):
        return {"board": self.rows(), "ply": self.ply}

class Table(Base):
"""  # noqa: E501
LEFT_RIGHT, UP_DOWN, HALF_TURN = 1, 2, 3


@pytest.fixture(autouse=True)
def _small_survey(monkeypatch):
    monkeypatch.setattr(survey, "_POSITIONS", 2000)


def turns_of(game):
    found = survey.survey_game(game)
    return sorted(find_symmetries(game, found.encoding, found.plies, found.slot_means))


@pytest.mark.parametrize(
    ("methods", "turns"),
    [
        ("    pass", [LEFT_RIGHT, UP_DOWN, HALF_TURN]),
        ("    columns = 3", [1, 2, 3, 4, 5, 6, 7]),
        ("    def observation(self, seat): return self.cells[:]", [1, 2, 3]),
        (
            "    def observation(self, seat): return [''.join(map(str, r)) for r in self.rows()]",
            [1, 2, 3],
        ),
        ("    def lines(self): return super().lines()[2:]", [LEFT_RIGHT]),
        ("    def lines(self): return super().lines()[:-1]", [UP_DOWN]),
        ("    def scores(self): return self.cells[0] == 1, self.cells[0] == 2", []),
        ("    def lines(self): return []", []),
    ],
    ids=["oblong", "square", "flat", "words", "no top row", "no side", "a corner", "only draws"],
)
def test_only_the_turns_under_which_the_rules_play_alike_are_found(ladderproof, methods, turns):
    Path("lines.py").write_text(LINES + methods)
    assert turns_of(make_game("lines.py:Lines")) == turns


def test_a_list_that_only_looks_like_a_board_is_not_taken_for_one():
    duel = Path(__file__).parents[2] / "examples/duel/duel.py"
    assert turns_of(make_game(f"{duel}:Duel")) == []


def logits_after(agent, game, moves):
    state = game.new_state(0)
    for move in moves:
        state.play(move)
    logits = agent.logits(agent.turn(state, 0, len(moves)))
    return dict(zip(state.legal_actions(), logits, strict=True))


@pytest.mark.parametrize("is_tied", [True, False])
def test_a_tied_network_scores_a_mirrored_position_alike(ladderproof, is_tied):
    Path("lines.py").write_text(LINES + "    pass")
    line = "train elite --game lines.py:Lines --generations 6 --games 60 --blocks 1 --channels 64"
    flags = "--no-tournament --no-plots --workers 1" + ("" if is_tied else " --no-symmetry")
    assert ("the same 4 ways round" in ladderproof.output(f"{line} {flags}")) == is_tied
    game = make_game("lines.py:Lines")
    agent, mirror = load_player("runs/elite", game).agent(game), np.arange(12).reshape(3, 4)
    mirror = mirror[:, ::-1].ravel().tolist()
    plain = logits_after(agent, game, [0, 6, 1])
    mirrored = logits_after(agent, game, [mirror[move] for move in (0, 6, 1)])
    gaps = [abs(logit - mirrored[mirror[move]]) for move, logit in plain.items()]
    assert (max(gaps) < 0.03 * np.ptp([*plain.values()])) == is_tied

    # A run that goes on from it keeps the ties, but can't bring them in.
    said = ladderproof.output(f"{line} --no-tournament --workers 1 --from runs/elite --out on")
    assert ("the same 4 ways round" in said) == is_tied
