"""A build's plans follow the time that it has, and the cores that are free."""

import gc
import math
from dataclasses import replace
from types import SimpleNamespace

import pytest

from ladderproof.envs import InputError, make_game
from ladderproof.evaluation.calibration.aiming import round_sizes
from ladderproof.evaluation.running import Deadline
from ladderproof.training.building.budget import Costs, Wishes, plan_budget
from ladderproof.training.building.pace import GamePace, require_time_for_draft
from ladderproof.training.building.rule_costs import RuleCosts
from ladderproof.training.self_play.plan import make_plan, settling_steps_due
from ladderproof.training.self_play.settings import SETTLING_STEPS, SelfPlaySettings
from ladderproof.training.self_play.survey import Survey
from ladderproof.training.timing import steady_timing

QUICK = Costs(plain=5e-4, simulation=3e-4, rules=RuleCosts(look=1e-3, novice=0.01, trials=10))
FOUR = Wishes(tiers=4)


def survey(seconds, position_bytes=200):
    return Survey(None, 30, [], seconds, position_bytes, slot_means=None, part=1)


def test_a_proof_shrinks_with_its_time_and_with_the_free_cores():
    proofs = [
        QUICK.best_proof(*limits) for limits in ((600, FOUR, 2), (60, FOUR, 2), (60, FOUR, 1))
    ]
    costs = [QUICK.seconds(proof, 4, cores=1) for proof in proofs]
    assert costs[0] > costs[1] > costs[2] and costs[2] <= 60
    assert proofs[0].simulations > proofs[2].simulations


def test_a_round_robin_that_would_shrink_to_nothing_draws_on_the_reserve():
    proof, simulations = QUICK.best_proof(60, FOUR, 2), [0, 0, 0, 50]
    half = proof.model_copy(update={"proving": proof.proving // 2})

    def games(seconds, reserve):
        deadline = SimpleNamespace(seconds_left=seconds, seconds_with_reserve=seconds + reserve)
        return QUICK.first_round_games(deadline, simulations, proof, 2)

    assert games(0, 0) < games(0, 1000) == half.proving
    assert games(1000, 0) == games(1000, 1000) > half.proving


def test_with_luck_a_larger_search_costs_more_for_each_simulation():
    lucky = replace(QUICK, has_luck=True)
    assert lucky.writing_seconds(4) == QUICK.writing_seconds(4)
    assert lucky.search_moves(64) > 2 * QUICK.search_moves(64)
    assert lucky.best_proof(100, FOUR, 2).simulations < QUICK.best_proof(100, FOUR, 2).simulations


def test_an_earlier_builds_search_is_kept_before_a_larger_proof():
    fresh, kept = (QUICK.best_proof(22, Wishes(4, search), 2) for search in (None, 100))
    assert kept.simulations == 100 > fresh.simulations and kept.proving < fresh.proving


@pytest.mark.parametrize(("novice", "is_sketch"), [(0.01, False), (30, True)])
def test_a_game_too_slow_for_any_proof_gives_its_time_to_training(novice, is_sketch):
    costs = Costs(plain=5e-4, simulation=math.inf, rules=RuleCosts(novice=novice))
    plan = plan_budget(costs, [survey(2e-5)], 120, FOUR, 2, needs_table=True, is_trained=False)
    assert plan.is_sketch == is_sketch == ("this will be a draft" in plan.text)
    assert (plan.budget.proving_seconds < 10) == (plan.budget.hard_steps == 0) == is_sketch


def test_a_proof_that_would_be_small_gets_more_of_the_time():
    def proving_seconds(look):
        costs = Costs(plain=0.01, simulation=math.inf, rules=RuleCosts(look=look))
        plan = plan_budget(costs, [survey(2e-4)], 600, FOUR, 2, needs_table=False, is_trained=False)
        return plan.budget.proving_seconds

    assert proving_seconds(look=0.01) <= 180 < proving_seconds(look=0.2) <= 300


def test_the_minutes_that_a_refusal_advises_are_enough_on_a_machine_half_as_fast():
    games = [make_game("cell-division")]
    with pytest.raises(InputError, match="too slow for --minutes 3") as refusal:
        require_time_for_draft(games, GamePace(0.02, 44), 180)
    minutes = int(str(refusal.value).split("Give --minutes ")[1].split()[0])
    require_time_for_draft(games, GamePace(0.04, 44), 60 * minutes)


def test_self_play_suits_its_network_and_its_reuse_to_the_time_and_the_game():
    game = make_game("cell-division")

    def plan(minutes, *costs):
        return make_plan(SelfPlaySettings(minutes=minutes), game, [survey(*costs)], workers=2)

    short, long, slow = plan(0.5, 1e-5), plan(10, 1e-5), plan(10, 5e-3)
    assert short.channels < long.channels and short.learning_rate > long.learning_rate
    assert slow.reuse > long.reuse and long.uses_symmetry and not slow.uses_symmetry
    assert plan(2, 1.5e-4).channels == long.channels > slow.channels
    assert plan(1, 1e-4, 2000).reuse < plan(1, 1e-4, 200).reuse
    assert [*map(settling_steps_due, (0, 0.6, 1))] == [0, SETTLING_STEPS / 2, SETTLING_STEPS]


def test_a_short_run_from_a_trained_network_learns_slowly_and_faster_after_a_patch():
    def rate(changes, knows=True):
        start = SimpleNamespace(
            origin={"steps": 10**8},
            knows=lambda _: knows,
            describe=lambda: {"channels": 128},
            staleness=lambda _: changes,
        )
        settings, game = SelfPlaySettings(minutes=1), make_game("cell-division")
        return make_plan(settings, game, [survey(1e-5)], 2, start).learning_rate

    assert rate("") < rate("The rules have changed.") < rate("", knows=False)


def test_the_collector_leaves_older_objects_alone_only_while_a_game_is_timed():
    with steady_timing():
        assert len(gc.get_objects()) < 1000 < gc.get_freeze_count()
    assert gc.get_freeze_count() == 0


def test_work_that_a_deadline_refused_is_refused_again_on_resuming():
    refused = []
    late = Deadline(-1, on_refusal=refused.append)
    assert not late.allows(0, "a round") and not late.allows() and refused == ["a round"]
    with late.within(math.inf):
        assert late.allows(1000)
    assert not late.allows()
    resumed = Deadline(refused=refused)
    assert resumed.allows(1000, "another round") and not resumed.allows(0, "a round")


def test_a_search_with_time_to_spare_adds_rounds_to_those_that_it_planned():
    planned, extended = round_sizes(100), round_sizes(100, most=1000)
    assert extended[: len(planned)] == planned and 700 < sum(extended) <= 1000
