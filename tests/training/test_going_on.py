"""`--from`, after a patch or with none, and one network for several boards."""

import json
import re
import shlex
from pathlib import Path

import numpy as np
import pytest

from ladderproof.agents import load_player
from ladderproof.agents.networks import load_network
from ladderproof.envs import InputError, make_game
from ladderproof.evaluation import load_ladder
from ladderproof.training.building import build
from ladderproof.training.building.earlier import Earlier

QUICK = "--no-plots --workers 1"
TRAIN = f"train elite --game cards.py:Cards --games 100 --reuse 6 --no-tournament {QUICK}"
SMALL = "--blocks 1 --channels 32"
RULES = """
import random

WORTH = {worth}

class Cards:
    # Each turn offers three kinds of card, and the mover scores the one that it takes.
    boards = {boards}
    features = {features}
    def __init__(self, board=None):
        self.board = board
    def new_state(self, seed):
        return Table(seed)

class Table:
    def __init__(self, seed):
        self.dice, self.ply, self.points = random.Random(seed), 0, [0, 0]
        self.deal()
    def deal(self):
        self.offer = sorted(self.dice.sample(range(len(WORTH)), 3))
    def to_move(self):
        return self.ply % 2 if self.ply < 12 else None
    def legal_actions(self):
        return self.offer
    def action_name(self, action):
        return [*WORTH][action]
    def action_features(self):
        rows = [dict(long=len(name) / 9, early=ord(name[0]) / 122) for name in map(self.action_name, self.offer)]
        return [[row[feature] for feature in Cards.features] for row in rows]
    def play(self, action):
        self.points[self.ply % 2] += [*WORTH.values()][action]
        self.ply += 1
        self.deal()
    def search_copy(self, seed):
        twin = Table(seed)
        twin.ply, twin.points, twin.offer = self.ply, self.points[:], self.offer[:]
        return twin
    def scores(self):
        return tuple(self.points)
    def winner(self):
        first, second = self.points
        return None if self.ply < 12 or first == second else int(second > first)
    def observation(self, seat):
        return {{"lead": self.points[seat] - self.points[1 - seat], "turn": self.ply, {field}}}
"""  # noqa: E501
WORTH = {"imp": 1, "wolf": 2, "knight": 3, "ogre": 4, "dragon": 5}
PATCHED = {"angel": 6, "imp": 5, "wolf": 2, "knight": 3, "ogre": 4, "dragon": 1}

pytestmark = pytest.mark.usefixtures("few_games")


@pytest.fixture(autouse=True)
def _unchecked(monkeypatch):
    monkeypatch.setattr("ladderproof.training.building.start.require_sound", lambda *_: None)


def write_rules(worth=WORTH, boards=("default",), features=(), field=""):
    Path("cards.py").write_text(
        RULES.format(worth=worth, boards=boards, features=features, field=field)
    )
    return make_game("cards.py:Cards")


def logits_by_name(network, game, offer, ply=4, lead=2):
    state = game.new_state(0)
    state.inner.offer, state.inner.ply, state.inner.points = offer, ply, [lead, 0]
    agent = network.agent(game)
    logits = agent.logits(agent.turn(state, 0, ply)) / 4096
    return dict(zip(map(state.action_name, offer), logits, strict=True))


@pytest.mark.parametrize("size", ["", "--blocks 2 --channels 64"], ids=["as it was", "larger"])
def test_a_run_begins_with_the_very_moves_of_the_network_that_it_goes_on_from(ladderproof, size):
    game = write_rules(features=("long",))
    ladderproof.output(f"{TRAIN} {SMALL} --generations 8 --out old")
    ladderproof.output(f"{TRAIN} {size} --generations 1 --from old --out new")
    old, first = (load_player(path, game) for path in ("old", "new/generations/0.npz"))
    before, after = (logits_by_name(each, game, [0, 2, 4]) for each in (old, first))
    assert after == pytest.approx(before, abs=0.005) and np.ptp([*before.values()]) > 0.05
    assert first.describe()["blocks"] == (2 if size else 1)
    assert load_player("new", game).origin["earlier_steps"] == old.origin["steps"]


def test_a_patch_keeps_what_was_learned_by_name_and_learns_the_rest(ladderproof):
    game = write_rules(features=("long",))
    ladderproof.output(f"{TRAIN} {SMALL} --generations 24 --out old")
    before = logits_by_name(load_player("old", game), game, [0, 2, 4])

    # The new card comes first, so every other one has a new number.
    game = write_rules(PATCHED, features=("early", "long"), field='"a": self.ply % 3')
    ladderproof.output(f"{TRAIN} --channels 32 --generations 24 --from old/elite.npz --out new")
    carried = logits_by_name(load_player("new/generations/0.npz", game), game, [1, 3, 5])
    for name in ("knight", "dragon"):
        gaps = [logits[name] - logits["imp"] for logits in (before, carried)]
        assert gaps[0] > 0.1 and gaps[1] == pytest.approx(gaps[0], rel=0.3)
    learned = logits_by_name(load_player("new", game), game, [0, 3, 5])
    assert learned["angel"] > learned["knight"] > learned["dragon"]


def test_renumbered_actions_are_called_so_and_renamed_ones_are_no_change(ladderproof):
    write_rules()
    ladderproof.output(f"{TRAIN} {SMALL} --generations 1 --out old")
    network = load_network("old/elite.npz")
    found = network.staleness(write_rules(PATCHED))
    assert re.search(r"renumbered, so that '\w+' was (\d), and is now (?!\1)\d", found), found
    assert "never met" not in found

    # Each number is worth what it was, though the names have moved up by one.
    names = ["wolf", "knight", "ogre", "dragon", "titan"]
    assert not network.staleness(write_rules(dict(zip(names, WORTH.values(), strict=True))))


def test_a_start_that_cannot_be_used_is_refused_with_a_fix(ladderproof):
    write_rules()
    assert "--from: gone: does not exist" in ladderproof.refusal(f"{TRAIN} --from gone")
    ladderproof.output(f"{TRAIN} --blocks 2 --channels 32 --generations 1 --out old")
    assert "can't shrink" in ladderproof.refusal(f"{TRAIN} --from old --blocks 1")
    other = "train elite --game openspiel:tic_tac_toe --from old"
    assert "this network is for 'Cards'" in ladderproof.refusal(other)
    assert "name the game too" in ladderproof.refusal("build --from old")
    assert "gone does not exist" in ladderproof.refusal("build cards.py:Cards --from gone")


def test_pairings_share_one_network_which_plays_a_pairing_that_it_never_saw(
    ladderproof, stop_self_play
):
    game = write_rules(boards=("a vs b", "b vs a", "a vs a"))
    line = f"{TRAIN} {SMALL} --generations 8"
    boards = "--boards", "a vs b,b vs a"
    ladderproof.output(line, *boards)
    network = load_network("runs/elite/elite.npz")
    assert network.is_shared and [*network.boards] == ["a vs b", "b vs a"]
    unseen = logits_by_name(network, game.on("a vs a"), [0, 2, 4])
    assert unseen == logits_by_name(network, game.on("b vs a"), [0, 2, 4])
    assert unseen["dragon"] > unseen["imp"]
    ladderproof.output("export runs/elite --game cards.py:Cards --out tiers.json")
    exported = json.loads(Path("tiers.json").read_text())
    assert len(exported["networks"]) == 1 and len(exported["tiers"][0]["boards"]) == 3

    # A stop loses nothing, not even the samples that were still to be reused.
    stop_self_play(line, *boards, "--out", "again", after=5)
    assert "resumed 5" in ladderproof.output(line, *boards, "--out", "again", "--resume")
    assert Path("again/elite.npz").read_bytes() == Path("runs/elite/elite.npz").read_bytes()

    with pytest.raises(InputError, match="is stale"):
        network.agent(write_rules(PATCHED, boards=game.boards).on("a vs a"))


def test_other_boards_share_a_network_only_if_asked_to(ladderproof):
    game = write_rules(boards=("small", "large", "huge"))
    line = f"{TRAIN} {SMALL} --generations 1 --boards small,large"
    ladderproof.output(line, "--out", "own")
    with pytest.raises(InputError, match="has learned small, large, and not huge"):
        load_player("own", game).agent(game.on("huge"))
    ladderproof.output(line, "--one-network", "--out", "shared")
    assert logits_by_name(load_player("shared", game), game.on("huge"), [0, 1, 2])


def novice_shares(folder):
    rows = json.loads(Path(folder, "verdict.json").read_text())["landmarks"]
    return {row["player"]: row["share"]["value"] for row in rows if row["against"] == "the novice"}


def test_a_build_after_a_patch_keeps_its_levels_reports_the_patch_and_waits_to_be_accepted(
    ladderproof, untimed_build, monkeypatch
):
    untimed_build(generations=12, games=400, aiming=400, proving=60, level_margin=0.05)
    write_rules()
    assert "Graduated" in ladderproof(f"build cards.py:Cards --tiers 2 --out out {QUICK}").out
    before, baseline = novice_shares("out"), Path("out/baseline.json").read_bytes()
    (dial,) = json.loads(Path("out/build.json").read_text())["dials"]["default"]

    # It needs no game and no --tiers, and may be stopped after it has set the old build aside.
    write_rules(PATCHED)
    untimed_build(generations=20, games=400, aiming=400, proving=60, level_margin=0.05)
    line = "build --from out --out out --workers 1"
    with monkeypatch.context() as patch:
        patch.setattr(build, "design_up", lambda *_: (_ for _ in ()).throw(KeyboardInterrupt))
        assert ladderproof(line).status == 130
    ran = ladderproof(line, "--resume")
    assert ran.status == 0 and load_ladder("out/ladder.toml").tiers == ["easy", "elite"], ran
    assert novice_shares("out")["easy"] == pytest.approx(before["easy"], abs=0.15)
    record = json.loads(Path("out/run.json").read_text())["build"]
    plan = json.loads(Path("out/build.json").read_text())
    assert plan["levels"] == {"default": [[pytest.approx(before["easy"], abs=1e-5), None, dial]]}
    levels = {"default": [[*plan["levels"]["default"][0][:2], *plan["dials"]["default"]]]}

    (board,) = record["patch"]["boards"]
    moves = {name: float(change) for name, _, _, change in board["moves"]}
    assert moves["angel"] > 0 and moves["imp"] > 0 > moves["dragon"]
    assert board["against_earlier"][0] > 0.6
    for text in (ran.out, Path("out/report.html").read_text()):
        assert "New moves: “angel”." in text and "moves in a game" in text
        assert "they are renumbered" in text and "never met" not in text

    gate = "gate out/ladder.toml --baseline out/baseline.json --workers 1"
    assert Path("out/baseline.json").read_bytes() == baseline and ladderproof(gate).status == 1
    accept = ran.out.split("To accept these ones")[1].splitlines()[1]
    ladderproof.output("", *shlex.split(accept)[1:], "--workers", 1)
    assert "passed" in ladderproof.output(gate)

    # An Elite that has had to give up some of its search says so.
    assert "The earlier Elite had" not in ran.out
    with monkeypatch.context() as patch:
        patch.setattr(Earlier, "simulations", 64)
        untimed_build(generations=1, aiming=10, proving=5)
        out = ladderproof(f"build --from out --out weaker {QUICK}").out
    assert "The earlier Elite had 64 simulations a move" in out

    # The levels and the accepted baseline outlast drafts, but not a ladder of another shape.
    untimed_build(generations=1, sketch=True)
    baseline = Path("out/baseline.json").read_bytes()
    for flags, kept in (("", levels), ("", levels), ("--tiers 3", {})):
        assert ladderproof(f"{line} {flags}").status == 1
        assert json.loads(Path("out/build.json").read_text())["levels"] == kept
    assert Path("out/baseline.json").read_bytes() == baseline
