"""The rules of the example card duel, its marks, and that skill decides its games."""

import random

import numpy as np
import pytest
from own_projects import ROOT

from ladderproof.envs import make_game
from ladderproof.evaluation.ladders.ladder_file import load_ladder
from ladderproof.examples.duel import duel

FOLDER = ROOT / "examples/duel"


def table(hand="", own=(), enemy=(), life=(10, 10), mana=6, seat=0):
    """Return a position from the mover's side. A creature is (attack, health), and is ready."""
    state = duel.MarkedDuel().new_state(0)
    state.seat, state.turn, state.mana = seat, seat, mana
    state.hands[seat] = [duel.NAME.index(name) for name in hand.split()]
    state.life[seat], state.life[1 - seat] = life
    for side, army in ((seat, own), (1 - seat, enemy)):
        state.armies[side] = [(*creature, 1) for creature in army]
    return state


def moves(state):
    """Return the legal actions by name."""
    return {state.action_name(action): action for action in state.legal_actions()}


def play(state, *names):
    """Play the moves of these names, and return the state."""
    for name in names:
        state.play(moves(state)[name])
    return state


def test_a_spell_may_be_aimed_at_either_side_if_it_can_be_paid_for():
    state = table("Spark Spark Rage Fireball Imp", own=[(2, 1)], enemy=[(3, 4)], mana=1)
    assert [*moves(state)] == [
        "summon Imp",
        "Spark on own hero",
        "Spark on own creature 1",
        "Spark on enemy hero",
        "Spark on enemy creature 1",
        "Rage on own creature 1",
        "Rage on enemy creature 1",
        "creature 1 attacks enemy hero",
        "creature 1 attacks enemy creature 1",
        "end turn",
    ]
    assert moves(table("Spark Rage Imp", own=[(2, 1)], enemy=[(3, 4)], seat=1)) == moves(state)
    with pytest.raises(ValueError, match="not legal"):
        state.play(duel.NAME.index("Fireball") * duel.TARGETS)


def test_a_creature_waits_a_turn_attacks_once_and_needs_room():
    state = play(table("Wolf Wolf", own=[(2, 1), (2, 1)]), "summon Wolf")
    play(state, "creature 1 attacks enemy hero", "creature 2 attacks enemy hero")
    assert [*moves(state)] == ["end turn"]
    assert state.scores() == (10, 6)
    assert "creature 3 attacks enemy hero" in moves(play(state, "end turn", "end turn"))


@pytest.mark.parametrize("seat", [0, 1])
def test_creatures_strike_each_other_and_the_dead_leave_no_gap(seat):
    state = table(own=[(2, 1), (5, 4)], enemy=[(3, 2), (3, 4)], seat=seat)
    play(state, "creature 1 attacks enemy creature 2", "creature 1 attacks enemy creature 1")
    assert (state.armies[seat], state.armies[1 - seat]) == ([(5, 1, 0)], [(3, 2, 1)])


def test_a_win_may_take_three_actions_and_a_hero_may_burn_itself_to_death():
    state = table("Rage Fireball", own=[(3, 2)], life=(1, 9), mana=4)
    play(state, "Rage on own creature 1", "creature 1 attacks enemy hero", "Fireball on enemy hero")
    assert (state.to_move(), state.winner(), state.scores()) == (None, 0, (1, 0))
    assert play(table("Spark", life=(1, 9)), "Spark on own hero").winner() == 1


def test_healing_stops_at_full_life():
    state = table("Mend Mend", life=(duel.LIFE - 1, 5))
    assert play(state, "Mend on own hero", "Mend on enemy hero").scores() == (duel.LIFE, 8)


def test_a_game_ends_though_nobody_plays_a_card():
    state = duel.Duel().new_state(0)
    while state.to_move() is not None:
        assert play(state, "end turn").turn < 50
    assert state.winner() is not None


def test_a_copy_deals_the_same_cards_wherever_they_really_are():
    state, other = duel.Table(1), duel.Table(1)
    other.hands[1], other.decks[1][:5] = other.decks[1][:5], other.hands[1]
    other.decks[0].reverse()
    assert vars(state.search_copy(7)) == vars(other.search_copy(7)) != vars(state.search_copy(8))
    assert state.search_copy(7).observation(0) == state.observation(0)


def test_the_marks_forbid_absurd_moves_and_demand_a_winning_attack():
    state = table("Fireball Mend", own=[(5, 4)], life=(10, 5))
    assert {name: state.action_mark(action) for name, action in moves(state).items()} == {
        "Fireball on own hero": "never",
        "Fireball on own creature 1": "never",
        "Fireball on enemy hero": {"easy": "never"},
        "Mend on own hero": None,
        "Mend on own creature 1": None,
        "Mend on enemy hero": "never",
        "creature 1 attacks enemy hero": "always",
        "end turn": None,
    }


def test_trading_beats_going_for_the_hero_with_everything():
    goes_face, trades = (-1, 1, -0.01, 0.01, 0, 0, 0, 9), (-1, 1, -4, 4, 1, -1, 0, 9)
    wins = 0
    for seed in range(100):
        state, seat, ties = duel.Table(seed), seed % 2, random.Random(seed)
        while state.to_move() is not None:
            weights = trades if state.seat == seat else goes_face
            values = (np.array(state.action_features()) @ weights).round(6)
            _, _, best = max((v, ties.random(), i) for i, v in enumerate(values))
            state.play(state.legal_actions()[best])
        wins += state.winner() == seat
    assert wins > 65


@pytest.mark.parametrize("name", ["Duel", "MarkedDuel"])
def test_check_game_has_nothing_to_say(ladderproof, name):
    spec = f"{FOLDER}/duel.py:{name}"
    output = ladderproof.output("", "check-game", spec)
    assert len(output.strip().splitlines()) == 4 and "No mistakes" in output
    assert make_game(spec).has_marks == (name == "MarkedDuel")


def test_the_ladder_loads():
    assert load_ladder(FOLDER / "ladder.toml")
