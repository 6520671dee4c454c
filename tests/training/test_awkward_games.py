"""Self-play in games that are long, wide or seldom won, or that change between runs."""

from pathlib import Path

import numpy as np
import pytest
import torch
from ladders import write_ladder

from ladderproof.agents import load_player
from ladderproof.envs import InputError, make_game
from ladderproof.envs.core import DRAWN
from ladderproof.evaluation import load_results
from ladderproof.training.self_play import fitting, survey
from ladderproof.training.self_play.late_actions import LateActions
from ladderproof.training.self_play.model import DenseModel
from ladderproof.training.self_play.survey import learn_payoff, survey_game

TRAIN = "train elite --game rules.py:Rules --blocks 1 --no-plots --workers 1"
RULES = """
class Rules:
    def new_state(self, seed):
        return Table()

class Base:
    plies = 20
    def __init__(self):
        self.ply, self.points, self.other = 0, [0, 0], [0, 0]
    def to_move(self):
        return self.ply % 2 if self.ply < self.plies else None
    def legal_actions(self):
        return [0, 1, 2]
    def play(self, action):
        self.act(self.ply % 2, action)
        self.ply += 1
    def act(self, seat, action):
        self.points[seat] += action
    def winner(self):
        first, second = self.points
        return None if self.to_move() is not None or first == second else int(second > first)
    def observation(self, seat):
        return {"pair": [*self.other], "lead": self.points[seat] - self.points[1 - seat]}

class Table(Base):
"""
LOCK = """
    # Eight right answers in a row open the lock. `points` counts each seat's.
    plies, needed = 24, 8
    def to_move(self):
        return None if max(self.points) >= self.needed else super().to_move()
    def legal_actions(self):
        return [*range(6)]
    def act(self, seat, action):
        self.points[seat] = self.points[seat] + 1 if action == 3 else 0
    def scores(self):
        return tuple(self.points)
    def winner(self):
        return self.points.index(self.needed) if self.needed in self.points else None
"""
VAULT = """
    # Whoever has given three right answers may take 71 or 10, which are equal modulo 61.
    plies = 8
    def legal_actions(self):
        return [10, 71] if self.points[self.ply % 2] == 3 else [*range(10)]
    def act(self, seat, action):
        self.points[seat] += {3: 1, 71: 5, 10: -5}.get(action, 0)
    def scores(self):
        return tuple(self.points)
    def observation(self, seat):
        return self.points[seat]
"""


pytestmark = pytest.mark.usefixtures("light_checks")


def write_rules(methods):
    Path("rules.py").write_text(RULES + methods)
    return make_game("rules.py:Rules")


@pytest.mark.parametrize(
    ("effect", "is_turned"),
    [
        ("self.other[action % 2] += 1", False),
        ("self.other[0] += action * (1 - 2 * seat); self.other[1] += action % 2", False),
        (
            "self.other = [n + action * (1 - 2 * seat) for n in self.other]; self.other[0] += 1",
            False,
        ),
        ("self.other = [(self.ply + 1) // 2, 1 - seat]", False),
        ("self.other[seat] += action", True),
        ("self.other[1 - seat] -= action", True),
        ("self.other[seat] += action; self.other[1 - seat] -= action", True),
        ("self.other[seat] = {'at': [self.ply % 3, action], 'gold': 2}", True),
    ],
    ids=["x and y", "tug", "diagonal", "round and phase", "own", "harm", "stakes", "players"],
)
def test_a_pair_is_turned_round_only_if_each_half_belongs_to_a_seat(ladderproof, effect, is_turned):
    game = write_rules(f"    def act(self, seat, action): {effect}")
    assert survey_game(game).encoding.pairs == [["pair"]] * is_turned


def test_a_pair_that_is_already_the_movers_first_is_left_alone(ladderproof):
    game = write_rules("    def observation(self, seat): return self.points[:: 1 - 2 * seat]")
    assert survey_game(game).encoding.pairs == []


def test_a_long_game_is_surveyed_to_its_end_in_a_bounded_sample(ladderproof):
    game = write_rules("    plies = 6001")
    found = survey_game(game)
    assert found.plies == 6001 and learn_payoff(game, [found]).win


def test_a_game_that_chance_never_wins_is_learned_and_its_ending_recorded(ladderproof):
    assert {outcome for outcome, _ in survey_game(write_rules(LOCK)).results} == {DRAWN}
    ladderproof.output(TRAIN, "--generations", 30, "--games", 40)
    assert load_results("runs/elite").share("default", "elite", "random").low > 0.8
    later = write_rules(LOCK.replace("24, 8", "24, 9"))
    assert "the game was won by seat" in load_player("runs/elite", later).staleness(later)


def test_actions_that_only_skill_reaches_get_rows_of_their_own_across_a_stop(
    ladderproof, monkeypatch, stop_self_play
):
    game = write_rules(VAULT)
    monkeypatch.setattr(survey, "_WAVES", 2)
    assert survey_game(game).encoding.actions == [*range(10)]
    line = f"{TRAIN} --generations 24 --games 128 --no-tournament"
    ladderproof.output(line)
    state, agent = game.new_state(0), load_player("runs/elite", game).agent(game)
    for action in [3] * 6:
        state.play(action)
    worse, better = agent.logits(agent.turn(state, 0, 6))
    assert better > worse

    stopped = stop_self_play(line, "--out", "again", after=22)
    assert stopped.late_actions[0].keys
    write_rules(VAULT.replace("3: 1,", "3: 2,"))
    assert "The rules have changed" in ladderproof.refusal(line, "--out", "again", "--resume")
    write_rules(VAULT + "    # A comment.")
    assert "resumed 22 generations" in ladderproof.output(line, "--out", "again", "--resume")
    assert Path("again/elite.npz").read_bytes() == Path("runs/elite/elite.npz").read_bytes()


@pytest.mark.parametrize("actions", ["[0, 5, 9]", "[*range(0, 1000, 2)]"])
def test_a_finished_network_scores_late_actions_as_training_did(ladderproof, actions):
    legal = f"    plies = 2\n    def legal_actions(self): return {actions}"
    encoding, late = survey_game(write_rules(legal)).encoding, LateActions((7, -3))
    model = DenseModel([encoding], [late.rows], 32, 1, seed=0)
    torch.nn.init.normal_(model.heads[0].weight, generator=torch.Generator().manual_seed(0))
    (layers,) = model.quantized()
    finished = late.finished_network(encoding, layers)
    batch = write_rules(f"{legal} + [7, -3, 1001]").batch()
    positions = batch.start([0])
    seen, whole = (
        e.encode_positions(batch, positions, [0], batch.legal(positions))
        for e in (encoding, finished.encoding)
    )
    assert [*late.assign_rows(seen, encoding, batch, positions).values()] == [1001]
    assert (
        finished.fault() is None
        and late.training_encoding(finished.encoding).actions == encoding.actions
    )
    assert np.array_equal(type(finished)(encoding, layers).run(seen), finished.run(whole))


def test_a_retrain_after_a_patch_meets_the_old_network_under_the_new_rules(ladderproof, few_games):
    write_rules("    plies = 4")
    line = f"{TRAIN} --generations 2 --games 20 --no-tournament"
    ladderproof.output(line, "--out", "old")
    tiers = ({"name": name, "network": "old"} for name in ("hard", "elite"))
    write_ladder("ladder.toml", *tiers, game="rules.py:Rules", games=4)
    write_rules("    plies = 6")
    ran = ladderproof(line, "--ladder", "ladder.toml")
    assert "from the ladder's elite" in ran.out and "elite is a stale network" in ran.err


@pytest.mark.parametrize(
    "methods",
    [
        "    def legal_actions(self): return [*range(500)]",
        "    def observation(self, seat): return [self.ply] * 800",
    ],
    ids=["actions", "observation"],
)
def test_a_wide_games_sample_is_cut_short_even_within_one_game(ladderproof, monkeypatch, methods):
    samples, joined = [], survey._join_sights
    monkeypatch.setattr(survey, "_NUMBERS", 50_000)
    monkeypatch.setattr(
        survey, "_join_sights", lambda sights: samples.extend(sights) or joined(sights)
    )
    survey_game(write_rules(f"    plies = 100\n{methods}"))
    assert len(samples) < 25 and {sight.seats[0] for sight in samples[-6:]} == {0, 1}


@pytest.mark.parametrize(
    ("methods", "words"),
    [
        ("    def legal_actions(self): return [*range(20_001)]", "at most 20,000"),
        ("    plies = 30\n    def legal_actions(self): return [*range(99)]", "shorten the game"),
    ],
)
def test_a_game_past_a_limit_is_refused_before_any_training(
    ladderproof, monkeypatch, methods, words
):
    monkeypatch.setattr(survey, "MAX_GAME_BYTES", 1 << 14)
    with pytest.raises(InputError, match=words):
        survey_game(write_rules(methods))


def test_fitting_in_slices_gives_the_same_gradients(ladderproof, monkeypatch):
    write_rules("    plies = 4")
    steps = []
    monkeypatch.setattr(fitting, "_precision", lambda: torch.float32)
    monkeypatch.setattr(fitting.Optimiser, "step", lambda _, found, *__: steps.append(found))
    for most in (1 << 30, 1000):
        monkeypatch.setattr(fitting, "_MOST_NUMBERS", most)
        ladderproof.output(f"{TRAIN} --generations 1 --games 20 --no-tournament --out {most}")
    whole, sliced = (torch.cat([part.ravel() for part in step]) for step in steps)
    assert whole.any() and torch.allclose(whole, sliced, rtol=1e-3, atol=1e-5)
