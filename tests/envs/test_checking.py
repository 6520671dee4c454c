"""The checks run in this process where they can, since a fresh one takes a second to start."""

import faulthandler

import pytest
import small_games as games
from own_projects import NIM, write

from ladderproof.envs import make_game
from ladderproof.envs.checking.check_game import check_game
from ladderproof.envs.checking.inspection import Inspection

FEATURES = "Nim.features = ('a', 'b')\nPile.action_features = lambda self: "
START = "self.left, self.seat = 13, 0"


def nim(tmp_path, text):
    files = {"checked.py": f"import random, time\nimport numpy as np\n{text}"}
    return make_game("checked.py:Nim", folder=write(tmp_path, files))


@pytest.fixture
def inspect(monkeypatch):
    monkeypatch.setattr(faulthandler, "dump_traceback_later", lambda *_, **__: None)
    return lambda game: Inspection(600).run([game], 5)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (NIM.replace("13, 0", "random.randint(9, 10**3), 0"), "gave another game"),
        (NIM.replace("13, 0", "random.Random().randint(9, 10**3), 0"), "gave another game"),
        (NIM.replace("13, 0", "13 + int(np.random.random() > 2), 0"), "global random generator"),
        (NIM.replace(START, f"{START}; random.seed(seed + 7654)"), "global random generator"),
        (NIM.replace("self.left -= action", "pass"), "never ends"),
        (NIM.replace("self.left", "Pile.left"), "gave another game"),
        (NIM.replace("self.seat if self.left else None", "self.seat"), "is empty while"),
        (NIM.replace("self.seat if self.left", "self.seat + 1 if self.left"), "gave 2: return 0"),
        (NIM.replace("else 1 - self.seat", "else -1"), "None for a draw"),
        (NIM.replace("(1, 2, 3)", "(1, 1, 2)"), "lists an action twice"),
        (NIM.replace("[take for", "[[take] for"), "can be hashed"),
        (NIM + "Nim.num_actions = 3", "num_actions is 3"),
        (NIM + "Nim.length = 2", "its length is 2"),
        (NIM + "Nim.hidden_information = True", "no observation"),
        (NIM + "Pile.observation = lambda self, seat: {1}", "not JSON"),
        (NIM + "Pile.scores = lambda self: 3", "two numbers"),
        (NIM + "Pile.search_copy = lambda self, seed: Pile(0)", "another position"),
        (NIM + FEATURES + "np.ones((2, len(self.legal_actions())))", "(2, 3), not (3, 2)"),
        (NIM + FEATURES + "[[1, 2], [1], [1, 2]]", "rows of one length"),
        (NIM + FEATURES + "[[a, np.nan] for a in self.legal_actions()]", "'b' is NaN for action 1"),
        (NIM + FEATURES + "[[a, time.time_ns()] for a in self.legal_actions()]", "features differ"),
    ],
    ids=lambda value: "" if "\n" in value else value,
)
def test_each_usual_mistake_is_found(tmp_path, inspect, text, problem):
    [(found, _, where, evidence)] = inspect(nim(tmp_path, text)).mistakes
    assert problem in found
    assert "new_state(" in where or "with seed" in evidence or problem == "no observation"


def test_notes_tell_what_a_sound_game_gives_up(tmp_path, inspect):
    found = inspect(nim(tmp_path, NIM + FEATURES + "[[a, 1] for a in self.legal_actions()]"))
    assert not found.mistakes
    for words in ("no score", "'b' never told"):
        assert any(words in note for note in found.notes)


@pytest.mark.parametrize("name", ["cell-division", "corporate-cards", "openspiel:pig(winscore=20)"])
def test_real_games_pass(inspect, name):
    found = inspect(make_game(name))
    assert not found.mistakes
    assert not any("foresee" in note for note in found.notes)


def test_the_order_of_a_set_is_caught_across_processes(tmp_path):
    text = NIM.replace("(1, 2, 3)", "map(len, {'a', 'bb', 'ccc', 'dddd', 'eeeee', 'ffffff'})")
    [mistake] = check_game(nim(tmp_path, text), games=2).mistakes
    assert "another process" in mistake.problem


def test_a_dead_loop_is_stopped_and_located(tmp_path):
    text = NIM.replace("self.left -= action", "while True: time.sleep(1)")
    [mistake] = check_game(nim(tmp_path, text), stall_seconds=2).mistakes
    assert "may never end" in mistake.problem
    assert "checked.py" in mistake.where
    assert "in play" in mistake.where


@pytest.mark.parametrize(
    ("rules", "status", "words"),
    [
        (
            games.PLAIN
            + "    def observation(self, seat): return {'pits': [0] * (self.ply % 2 + 2)}",
            0,
            "changes shape: observation(seat)['pits'] is a list of 2 in one position, and a list",
        ),
        (
            games.PLAIN + "    def observation(self, seat): return {'odds': [1, float('nan')]}",
            1,
            "observation(seat)['odds'][1] is NaN",
        ),
        (
            games.HANDS + "Table.observation = lambda self, seat: self.hands",
            1,
            "other seat's secrets",
        ),
        (
            games.HANDS + "del Table.search_copy\n"
            "Table.observation = lambda self, seat: [seat, self.hands[seat], self.hands[1 - seat]]",
            1,
            "luck lays out hands in advance",
        ),
    ],
    ids=["shape", "NaN", "secrets", "secrets, and no copy"],
)
def test_an_observation_that_would_mislead_a_network_is_told(ladderproof, rules, status, words):
    games.project(rules)
    ran = ladderproof("check-game picks.py:Picks --games 2")
    assert ran.status == status and words in ran.out, ran
