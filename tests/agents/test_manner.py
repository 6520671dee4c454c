"""What a player notices, and the moves that it leaves alone."""

from collections import Counter
from pathlib import Path

import pytest
from archers import BANDAGE, SHOOT, STAB_SELF, WAIT
from ladders import write_ladder

from ladderproof.agents import Table, blend
from ladderproof.agents.core import Manner, Turns, moves_by_seat
from ladderproof.agents.tables import described_table
from ladderproof.agents.tables.explain import explain, explanation_text
from ladderproof.envs import make_game
from ladderproof.envs.core import InputError
from ladderproof.evaluation import load_ladder

ARCHERS = Path(__file__).parents[1] / "support/archers.py"
WAITS = {"wait": 3, "stab": 2, "bandage": 1}
"""Left to itself, this table never shoots."""


def moves(rules, life, weights=WAITS, ply=0, seeds=40, temperature=0, **manner):
    """How often each move is made in one position, over some seeds."""
    game = make_game(f"{ARCHERS}:{rules}")
    never = moves_by_seat(manner.pop("never", ()))
    table = Table(weights=weights, temperature=temperature, manner=Manner(never=never, **manner))
    agent, chosen = table.agent(game), Counter()
    for seed in range(seeds):
        state = game.new_state(seed)
        state.inner.life, state.inner.ply = list(life), ply
        chosen[agent.choose_action(state, seed, [0] * ply)] += 1
        assert state.inner.life == list(life)
    return chosen


def test_a_player_that_notices_takes_a_win_and_stops_a_threat():
    assert moves("Archers", (5, 2)) == moves("Archers", (2, 5)) == {WAIT: 40}
    assert moves("Archers", (5, 2), noticing=1) == {SHOOT: 40}
    assert moves("Archers", (2, 5), noticing=1) == {BANDAGE: 40}
    assert moves("Archers", (5, 5), noticing=1) == {WAIT: 40}


def test_it_notices_as_often_as_it_is_told_to():
    assert 290 < moves("Archers", (5, 2), seeds=400, noticing=0.8)[SHOOT] < 350


def test_a_lost_player_at_least_does_not_end_the_game_itself():
    assert moves("Archers", (1, 9), {"stab": 2, "wait": 1}, noticing=1) == {WAIT: 40}


def test_a_win_and_a_block_may_take_the_whole_turn():
    assert moves("Volleys", (9, 4), noticing=1) == {SHOOT: 40}
    assert moves("Volleys", (9, 4), ply=1, noticing=1) == {WAIT: 40}
    assert moves("Volleys", (4, 9), ply=1, noticing=1) == {BANDAGE: 40}


def test_a_win_that_needs_luck_is_not_obvious():
    assert moves("Dice", (20, 1), noticing=1) == {SHOOT: 40}
    assert moves("Dice", (20, 5), noticing=1) == {WAIT: 40}


def test_a_short_sight_tries_only_the_best_scored_moves():
    assert moves("Archers", (9, 2), noticing=1, sight=3) == {WAIT: 40}
    assert moves("Archers", (9, 2), noticing=1, sight=4) == {SHOOT: 40}


@pytest.mark.parametrize("rules, never", [("Archers", [STAB_SELF]), ("Shuffled", ["stab self"])])
def test_a_listed_move_is_never_played(rules, never):
    listed = STAB_SELF if rules == "Archers" else STAB_SELF - 1
    assert len(moves(rules, (9, 9), ply=2, temperature=1000)) == 4
    assert {*moves(rules, (9, 9), ply=2, temperature=1000, never=never)} == {0, 1, 2, 3} - {listed}


def test_a_list_may_be_for_one_seat():
    assert moves("Archers", (9, 9), never={"1": [WAIT]}) == {WAIT: 40}
    assert moves("Archers", (9, 9), ply=1, never={"1": [WAIT]}) == {STAB_SELF: 40}


def test_noticing_or_having_no_other_move_overrides_the_list():
    assert moves("Archers", (5, 2), never=[SHOOT], noticing=1) == {SHOOT: 40}
    assert moves("Archers", (2, 5), never=[BANDAGE], noticing=1) == {BANDAGE: 40}
    assert moves("Archers", (5, 5), never=[0, 1, 2, 3]) == {WAIT: 40}


def test_marks_are_obeyed_by_tier_and_override_noticing():
    assert moves("Marked", (5, 5), marks="Easy") == {BANDAGE: 40}
    assert moves("Marked", (5, 5), marks="hard") == {WAIT: 40}
    assert moves("Marked", (1, 2), marks="hard", noticing=1) == {BANDAGE: 40}
    assert moves("Marked", (1, 2), marks="easy", noticing=1) == {SHOOT: 40}


def test_games_in_lockstep_get_the_moves_of_single_games():
    game = make_game(f"{ARCHERS}:Dice")
    agent = Table(weights=WAITS, temperature=2, manner=Manner(0.7)).agent(game)
    batch, seeds = game.batch(), list(range(30))
    positions = batch.start(seeds)
    for seed, position in enumerate(positions):
        position.life = [1 + seed % 5, 1 + seed % 3]
    together = agent.choose_actions(Turns(batch, positions, 0, batch.legal(positions), seeds, 0))
    alone = [agent.choose_action(batch.state(p), s, []) for s, p in enumerate(positions)]
    assert together == alone and len({*alone}) > 2


def test_explain_gives_the_move_that_the_manner_makes():
    game = make_game(f"{ARCHERS}:Archers")
    state = game.new_state(0)
    state.inner.life = [9, 2]
    text = explanation_text(explain(Table(weights=WAITS, manner=Manner(1)), game, state))
    assert "Choice: shoot (by its manner" in text


def test_a_manner_is_part_of_who_a_player_is():
    game, plain = make_game(f"{ARCHERS}:Archers"), Table(weights=WAITS)
    mannered = plain.in_manner(Manner(0.8, 4, ((1,), (2, "wait")), "easy"))
    assert mannered.fingerprint(game) != plain.fingerprint(game)
    assert described_table(mannered.describe(), "results") == mannered
    assert blend(plain, mannered, 0.75).manner == mannered.manner.adjusted("noticing", 0.6)


@pytest.mark.parametrize(
    "keys, message",
    [
        ({"noticing": 80}, "chance from 0 to 1, such as 0.8"),
        ({"never": "pass"}, "should list moves"),
        ({"never": {"2": [1]}}, "by seat"),
        ({"never": [1.5]}, "should list moves"),
        ({"sight": 0}, "sight"),
        ({"bot": "novise"}, "novice"),
        ({"bot": "greedy", "noticing": 1}, "a greedy player has none"),
    ],
)
def test_bad_keys_are_refused(tmp_path, keys, message):
    player = {"name": "easy", **({} if "bot" in keys else {"weights": WAITS}), **keys}
    write_ladder(tmp_path / "ladder.toml", player, game=f"{ARCHERS}:Archers")
    with pytest.raises(InputError, match=message):
        load_ladder(tmp_path / "ladder.toml")
