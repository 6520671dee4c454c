"""The bots that need only the rules."""

from collections import Counter
from pathlib import Path

import pytest
from archers import SHOOT, STAB_SELF

from ladderproof.agents.shipped import load_player
from ladderproof.envs import make_game
from ladderproof.evaluation.play import Deal, play_pair

ROOT = Path(__file__).parents[2]
ROW = make_game(f"{ROOT}/benchmarks/k_in_a_row.py:KInARow", "4x6k4")
ARCHERS = make_game(f"{ROOT}/tests/support/archers.py:Archers")


def answers(bot, picture, seeds=20):
    """The squares that the bot takes, with X moving first."""
    squares = picture.split()
    taken = [[n for n, mark in enumerate(squares) if mark == side] for side in "XO"]
    moves = [taken[ply % 2][ply // 2] for ply in range(len(taken[0]) + len(taken[1]))]
    state, agent = ROW.new_state(0), load_player(bot, ROW).agent(ROW)
    for move in moves:
        state.play(move)
    return Counter(state.action_name(agent.choose_action(state, n, moves)) for n in range(seeds))


THREAT = """
    X X X . . .
    . . . . . .
    . . . . O .
    . . . . O .
"""
WIN = """
    X X X . . .
    . . . . . .
    . . . . O .
    . . O . O .
"""


def test_search_takes_every_win_and_blocks_every_threat():
    assert answers("search", WIN) == answers("search", THREAT) == {"d1": 20}


def test_search_puts_off_a_loss():
    agent = load_player("search", ARCHERS).agent(ARCHERS)
    state = ARCHERS.new_state(0)
    state.inner.life = [1, 30]
    assert STAB_SELF not in {agent.choose_action(state, seed, []) for seed in range(10)}


def test_greedy_sees_its_own_win_and_the_score_but_no_threat():
    assert answers("greedy", WIN) == {"d1": 20}
    assert answers("greedy", THREAT)["d1"] < 6
    agent = load_player("greedy", ARCHERS).agent(ARCHERS)
    assert {agent.choose_action(ARCHERS.new_state(0), seed, []) for seed in range(10)} == {SHOOT}


def test_the_novice_overlooks_some_wins_and_threats_as_people_do():
    assert 75 < answers("novice", THREAT, 100)["d1"] < 92
    assert 70 < answers("novice", WIN, 100)["d1"] < 90


@pytest.mark.parametrize("upper, lower", [("greedy", "random"), ("novice", "greedy")])
def test_the_bots_stand_in_order(upper, lower):
    agents = [load_player(name, ROW).agent(ROW) for name in (upper, lower)]
    first, second = play_pair(ROW, agents, Deal(games=40))
    assert (first.results.mean() + 2 - second.results.mean()) / 4 > 0.65


@pytest.mark.parametrize(
    "bot, line",
    [
        ("greedy", "12 18 5 6 15 10 2 4 22 0 23 8 19 20 1 11 14 9"),
        ("novice", "12 18 5 3 8 20 1 21 19 15 9 7 16 2 13 14 0 22 23 10 17 6 11"),
        ("search", "12 18 14 1 4 8 19 9 15 13 3 10 11 7"),
    ],
)
def test_a_bots_moves_never_change(bot, line):
    """Users' baselines hold their games."""
    played, _ = play_pair(ROW, [load_player(bot, ROW).agent(ROW)] * 2, Deal(games=1))
    assert " ".join(map(str, played.line(0))) == line
