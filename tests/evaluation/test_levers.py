"""Calibration's names, its levers for networks and bots, and its word on the old tiers."""

import json
import math
from collections import namedtuple
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import small_games as games
from networks import random_dense
from small_games import project

from ladderproof.agents.networks.network_file import dense_bytes
from ladderproof.envs import make_game
from ladderproof.evaluation import load_ladder, load_results
from ladderproof.evaluation.calibration import aiming
from ladderproof.evaluation.calibration.aiming import Outcome
from ladderproof.evaluation.calibration.levers import Setting, levers
from ladderproof.evaluation.calibration.measuring import logit, share_of
from ladderproof.evaluation.play.deal import Deal
from ladderproof.evaluation.play.duels import duel
from ladderproof.evaluation.running import Arena
from ladderproof.evaluation.stats import Estimate

CALIBRATE = "calibrate --ladder ladder.toml --no-plots --workers 1 --out out"
BOT = "def choose(state, seed, reach):\n    return min(reach - 1 + seed % 3, 5)\n"


def test_named_tiers_are_placed_among_the_old_and_a_weaker_namesake_is_remarked(ladderproof):
    tiers = [
        {"name": name, "weights": {"gain": 1}, "temperature": heat}
        for name, heat in (("easy", 9), ("medium", 0.3), ("hard", 0.25), ("elite", 0.2))
    ]
    project(players=tiers)
    out = ladderproof(f"{CALIBRATE} --names easy,medium,hard,elite --games 150 --tolerance 12").out
    assert load_results("out").tiers == ["easy", "medium", "hard", "elite"]
    assert "The new hard takes only" in out and "from the old medium" in out
    medium = json.loads(Path("out/run.json").read_text())["calibration"]["standings"][0]
    assert (medium["name"], medium["place"]) == ("medium", "above easy, below medium")
    assert "give 3 names" in ladderproof.refusal(f"{CALIBRATE} --names a,b --tiers 3")
    assert "its own" in ladderproof.refusal(f"{CALIBRATE} --names a,A")


def test_a_bots_own_number_is_turned_between_its_whole_values(ladderproof):
    Path("bot.py").write_text(BOT)
    bot = {"name": "bot", "python": "bot.py:choose", "lever": {"reach": 3}}
    weak = {"name": "weak", "like": "bot", "lever": {"reach": 2}}
    project(games.PLAIN + "    plies = 6", [weak, bot])
    ran = ladderproof(f"{CALIBRATE} --tiers 3 --games 12 --max-games 12 --tolerance 20")
    assert "bot at reach 2." in ran.out, ran
    assert 2 < load_ladder("out/ladder.toml").player("tier-2").lever[1] < 3
    Path("bot.py").write_text("def choose(state, seed):\n    return 0\n")
    assert "def choose(state, seed, reach)" in ladderproof.refusal(
        "tournament ladder.toml --workers 1"
    )


def test_a_networks_lever_runs_through_its_generations_with_no_jump_upwards(ladderproof):
    project(games.PLAIN + games.SEEN, [{"name": "elite", "network": "run", "simulations": 9}])
    game = make_game("picks.py:Picks")
    network = random_dense(game)
    Path("run/generations").mkdir(parents=True)
    for path, number in (
        ("generations/2", 2),
        ("generations/10", 10),
        ("generations/12", 12),
        ("elite", 12),
    ):
        Path(f"run/{path}.npz").write_bytes(
            dense_bytes(replace(network, origin={"generations": number}))
        )
    budget, aged, _ = levers(load_ladder("ladder.toml").entrants, game)
    assert budget(0.5).text == "elite with 3 simulations"
    assert [aged(dial).text for dial in (0, 0.5, 1)] == [
        "elite after 2 generations at temperature 2",
        "elite after 10 generations at temperature 1",
        "elite with no search",
    ]


class SimulatedReferee:
    """Plays no games. A player is its dial, and takes a known share, with sampling noise."""

    game, most_games, arena = SimpleNamespace(board="default"), 0, Arena(workers=1)
    history = SimpleNamespace(count=0)

    def __init__(self, true_share, budget, tolerance=None):
        self.true_share, self.deal, self.tolerance = true_share, Deal(budget), tolerance
        self.random, self.played = np.random.default_rng(1), 0

    def measure(self, player, opponent, games=None, **_):
        count = 2 * (games or self.deal.games)
        self.played += count // 2
        share = self.random.binomial(count, self.true_share(player.dial)) / count
        margin = 2 * math.sqrt(max(share * (1 - share), 1 / count) / count)
        return Estimate(share, share - margin, share + margin, count / 2)

    def aim(self, target, start, end, first_guess=0.4, **known):
        def lever(dial):
            return Setting(DialPlayer(dial), "")

        return aiming.aim_lever(
            self, lever, None, target, start=start, end=end, first_guess=first_guess, **known
        )


class DialPlayer(namedtuple("DialPlayer", "dial")):
    def fingerprint(self, game):
        return str(self.dial)


@pytest.mark.parametrize(
    "gap", [lambda t: 0.3 + 2 * t, lambda t: 6 * t / (t + 5), lambda t: 1.2 + t**2 / 9]
)
def test_aiming_lands_near_the_step_on_curves_that_it_does_not_know(gap):
    """`gap` is the opponent's lead in logits, at the temperature that a dial gives."""

    def true_share(dial):
        return share_of(-min(gap(1 / max(dial, 0.001) - 1), 20))

    referee, target = SimulatedReferee(true_share, 450), share_of(-1.7)
    misses = [true_share(referee.aim(target, 1, 0).dial) - target for _ in range(15)]
    assert np.sqrt(np.mean(np.square(misses))) < 0.025
    assert referee.played <= 15 * 1.3 * 450
    assert referee.aim(share_of(0.5), 1, 0).outcome is Outcome.STARTS_PAST


@pytest.mark.parametrize(("patch", "most_miss"), [(0, 0.025), (1.5, 0.07)])
def test_a_short_search_keeps_to_an_earlier_dial_unless_a_patch_has_moved_the_share(
    patch, most_miss
):
    """The earlier dial is near the weak end, and took 40%. `patch` lowers that, in logits."""
    dial = 0.07

    def true_share(other):
        return share_of(logit(0.4) + 0.9 * (logit(other) - logit(dial)) - patch)

    referee = SimulatedReferee(true_share, 100)
    aims = [referee.aim(0.4, 1, 0, 1 - dial, was_found_there=True) for _ in range(15)]
    assert {aim.outcome for aim in aims} == {Outcome.HIT}
    assert np.sqrt(np.mean([(true_share(aim.dial) - 0.4) ** 2 for aim in aims])) < most_miss


def test_aiming_meets_a_tolerance_or_says_why_it_cannot():
    def rising(dial):
        return 0.5 + 0.4 * dial**3

    referee = SimulatedReferee(rising, 2000, tolerance=0.03)
    for target in (0.55, 0.7, 0.88):
        found = referee.aim(target, 0, 1)
        assert found.outcome is Outcome.HIT
        assert rising(found.dial) == pytest.approx(target, abs=0.03)
    assert referee.aim(0.97, 0, 1).outcome is Outcome.ENDS_SHORT
    jumping = SimulatedReferee(lambda dial: 0.55 if dial < 0.6 else 0.9, 2000, tolerance=0.03)
    assert jumping.aim(0.7, 0, 1).outcome is Outcome.JUMPS_PAST


def test_a_small_match_is_cut_up_for_every_core(ladderproof):
    project()
    ladder = load_ladder("ladder.toml")
    match = duel(ladder.game, *ladder.players.values(), Deal(50))
    match.least_jobs = 8
    assert len([*match.jobs()]) == 8
