"""PettingZoo's envs come in, and our games go out, with any number of seats."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from any_table import Darts, Raid
from pettingzoo.test import api_test
from zoo_tables import env_name

from ladderproof.envs import InputError, make_game, pettingzoo_env
from ladderproof.envs.core import guessed_choice
from ladderproof.envs.rl.pictures import picture


def after(game, *moves):
    state = game.new_state(0)
    for move in moves:
        state.play(move)
    return state


def is_fair(game):
    return (game.admission.refusal, game.admission.unfair_copy) == (None, None)


def test_the_others_play_on_when_an_agent_is_knocked_out():
    game = make_game(env_name("Shootout"))
    state = after(game, 1)
    assert (state.to_move(), state.legal_actions(), state.observation(1)) == (2, [0, 2, 3], None)
    end = after(game, 1, 3, 0)
    assert (end.to_move(), end.winner(), end.returns()) == (None, 2, (-1, -1, 1, -1))
    assert is_fair(game) and game.on("agents=8").seats == 8


def test_teams_and_lists_of_winners_are_named_by_their_agents():
    assert after(make_game(env_name("ShootoutInPairs")), 1, 3, 0).winner() == (0, 2)
    assert after(make_game(env_name("ShootoutNamesWinners")), 1, 3, 0).winner() == (1, 3)


@pytest.mark.parametrize(
    ("name", "board", "message"),
    [
        ("Shootout", "agents=9", "has 9 agents, and Ladderproof seats from 1 to 8"),
        ("ShootoutOfStrangers", None, "must be lists of agents that name each of"),
        ("NeverBuriesItsDead", None, r"let step call  self\._was_dead_step"),
        ("Lift", "success_return=high", "success_return must be a number"),
    ],
)
def test_a_table_that_cannot_be_played_is_told_why(name, board, message):
    with pytest.raises(InputError, match=message):
        after(make_game(env_name(name), board), 1)


def test_agents_who_share_their_rewards_must_say_what_a_success_is():
    game = make_game(env_name("Lift"))
    assert game.seating.side_count == 1
    assert '"success_return": 10' in game.admission.refusal.remedy
    for mended in (make_game(env_name("LiftToFive")), game.on("success_return=5")):
        assert [after(mended, 2, 2, last).winner() for last in (0, 1)] == [None, (0, 1, 2)]
        assert is_fair(mended)
    assert after(game.on("agents=1 success_return=2"), 2).winner() == 0


@pytest.mark.parametrize("name", [env_name("Climb"), "pettingzoo:rps"], ids=["parallel", "aec"])
def test_nothing_depends_on_a_pending_choice(name):
    game = make_game(name)
    one, other = after(game, 0), after(game, 2)
    assert game.simultaneous and (one.to_move(), one.pending_choices()) == (1, 1)
    assert one.observation(1) == other.observation(1)
    copies = [state.search_copy(7) for state in (one, other)]
    guesses = [guessed_choice(one.legal_actions(), 7, seat) for seat in range(game.seats)]
    played = after(game, *guesses).observation(1)
    for duplicate in copies:
        duplicate.play(guesses[1])
        assert duplicate.pending_choices() == 0
    assert copies[0].observation(1) == copies[1].observation(1)
    assert game.has_luck or copies[0].observation(1) == played
    assert one.pending_choices() == 1


def test_a_parallel_env_keeps_its_game_in_copies_and_drops_agents():
    game = make_game(env_name("Climb"))
    state = after(game, 7, 0, 5, 7)
    assert (state.to_move(), state.returns(), state.observation(0)[0]) == (2, (1, 0, 1), 1)
    for twin in (pickle.loads(pickle.dumps(state)), state):
        twin.play(0)
        assert (twin.to_move(), twin.returns(), twin.winner()) == (None, (2, 0, 1), 0)
    assert is_fair(game)


def test_the_advice_on_a_parallel_envs_secrets_can_be_followed():
    advice = "ladderproof_redraw(self, seed, agent)"
    assert advice in make_game(env_name("ClimbWithSecrets")).admission.refusal.remedy
    assert "return the new observations" in make_game(env_name("ClimbRedrawnUnseen")).copy_fault
    assert is_fair(make_game(env_name("ClimbRedrawn")))


def test_a_parallel_env_plays_a_tournament(ladderproof):
    players = '[[player]]\nname = "a"\nbot = "random"\n[[player]]\nname = "b"\nmcts = 12\n'
    Path("l.toml").write_text(f"game = '{env_name('Climb')}'\ngames = 4\n{players}")
    ladderproof.output("tournament l.toml --no-plots --workers 1 --out run")
    assert Path("run/results.json").exists()


class NumberedDarts(Darts):
    num_actions = 2


class NumberedRaid(Raid):
    num_actions = 4


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    ("rules", "board"),
    [*((NumberedDarts, board) for board in (1, 5, "teams", "coop")), (NumberedRaid, None)],
)
def test_our_env_pays_each_seat_its_outcome(rules, board):
    env = pettingzoo_env.env(rules, board)
    api_test(env, num_cycles=20)
    env.reset(seed=1)
    seating, paid = env.game.seating, {}
    for agent in env.agent_iter():
        seen, paid[agent], is_over, *_ = env.last()
        env.step(None if is_over else int(np.flatnonzero(seen["action_mask"])[0]))
    winner = env.position.winner()
    assert paid == {f"player_{s}": seating.outcome(winner, s) for s in range(seating.seats)}


def test_every_seat_has_a_colour_of_its_own():
    pixels = picture([[*range(8), -1]])
    assert len({tuple(colour) for colour in pixels[24, 24::48]}) == 9
