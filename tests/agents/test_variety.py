"""Tiers that vary their early moves, and tiers with a player for each seat."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ladders import write_ladder
from networks import random_dense, random_network
from own_projects import ROOT, tournament
from small_games import project

from ladderproof.agents import Table, load_player, load_table
from ladderproof.agents.core.turns import pick_indices
from ladderproof.agents.simple.mcts import Search
from ladderproof.envs import make_game
from ladderproof.envs.core.picking.sampling import level_near_best, pick
from ladderproof.envs.core.seeding import draw, game_seeds
from ladderproof.evaluation import load_ladder, load_results
from ladderproof.evaluation.play.playing import play_game, play_games

KALAH = f"{ROOT}/examples/kalah/kalah.py:FeaturedKalah"


def test_only_moves_near_the_best_are_raised_to_it():
    assert level_near_best([10, 9, 6, 4, 0, 0]) == [10, 10, 10, 4, 0, 0]
    assert level_near_best([10, 9, 6, 4, 0, 0], reach=3) == [10, 10, 6, 4, 0, 0]
    assert level_near_best([99, 2, 1, 0]) == [99, 2, 1, 0]
    assert level_near_best([9, 8, 7, 6, 5, -99, -99, -99, -99]).count(9) == 4
    assert level_near_best([3]) == [3]


@given(st.lists(st.integers(-(2**52), 2**52) | st.integers(0, 9), min_size=1), st.integers(0, 99))
def test_the_kernel_levels_as_python_does(scores, seed):
    for reach in (2, 2**53):
        picked = pick_indices(np.array(scores), [len(scores)], 0, np.array([seed]), 3, reach)
        assert picked[0] == pick(level_near_best(scores, reach), 0, draw(seed, 3))


@pytest.mark.parametrize("kind", ["table", "grid", "plain table", "dense", "guided", "playouts"])
def test_a_tier_varies_early_and_alike_on_every_path(kind):
    game = make_game("cell-division", 5) if kind in ("table", "grid") else make_game(KALAH, 6)
    player = {
        "table": lambda: load_player("hard", game),
        "grid": random_network,
        "plain table": lambda: Table(weights={"banked": 1, "nearness": 0.3}),
        "dense": lambda: random_dense(game),
        "guided": lambda: random_dense(game, simulations=12),
        "playouts": lambda: Search(12),
    }[kind]()
    plain, varied = player.agent(game), player.varied(3).agent(game)
    seeds = game_seeds(0, game.board, 0, 4 if kind == "playouts" else 12)
    together = play_games(game, [varied, varied], seeds, 0)[0]
    differs = set()

    def watch(state, ply, action):
        if action != plain.choose_action(state, row[state.to_move()], range(ply)):
            differs.add(ply)

    for number, row in enumerate(seeds.tolist()):
        assert play_game(game, [varied, varied], row, 0, watch)[1] == together.line(number)
    assert differs and max(differs) < 6
    assert player.varied(3).fingerprint(game) != player.fingerprint(game)


def test_variety_is_a_key_that_replays_explains_and_survives_a_replacement(ladderproof):
    blend = {"name": "mix", "blend": {"from": "medium", "to": "hard", "amount": 0.5}}
    players = "medium", blend, {"name": "hard", "variety": 8}
    write_ladder("l.toml", *players, boards=[6], games=9, opening_plies=0)
    ladder = load_ladder("l.toml", replace=["hard=elite-linear"])
    assert [player.variety for player in ladder.players.values()] == [0, 8, 8]
    ladderproof.output("tournament l.toml --no-plots --out run")
    moves = ladderproof.output("replay run --first hard --second medium --number 5")
    for ply in (2, 4, 6):
        said = ladderproof.output(
            f"explain --run run --first hard --second medium --number 5 --ply {ply}"
        )
        assert f"{ply + 1}. hard (first): {said.split('Choice: ')[1].split()[0]}" in moves
    ladderproof.output(
        "simulate --ladder l.toml --players hard --games 3 --no-plots --workers 1 --out batch"
    )
    ladderproof.output("replay batch --number 1")
    ladderproof.output("export hard --ladder l.toml --out hard.toml")
    assert load_table("hard.toml").variety == 8
    assert "variety = 8" in ladderproof("convert hard.toml hard.csv").err
    write_ladder("l.toml", {"name": "bot", "command": ["bot"], "variety": 8})
    assert "variety: a program player has none" in ladderproof.refusal("tournament l.toml")


def test_the_varied_ladder_ships_and_its_elite_stays_far_above_hard(ladderproof):
    ladderproof.output("tournament varied --players hard,elite --boards 8 --games 100 --no-plots")
    results = load_results("runs/tournament")
    assert results.roster["elite"]["player"]["variety"] == 8
    assert results.share(8, "elite", "hard").value >= 0.95


def test_a_player_for_each_seat(ladderproof):
    best, worst = {"weights": {"gain": 1}}, {"weights": {"gain": -1}}
    players = [{"name": "best", **best}, {"name": "split", **best, "seat": {"1": worst}}]
    players.append({"name": "hot", **best, "seat": {"0": {"temperature": 50}}})
    results = tournament(project(players=players, games=6, opening_plies=0))
    cells = ("split", "best"), ("best", "split"), ("best", "hot"), ("hot", "best")
    diffs = [results.cell("default", *cell)["mean_diff"] for cell in cells]
    assert diffs[:3] == [0, 25, 0] and diffs[3] < -5
    ladderproof.output("tournament ladder.toml --workers 1 --out run")
    assert "25 to 0" in ladderproof.output("replay run --first best --second split --number 4")
    project(players=[{"name": "x", **best, "seat": {"2": worst}}])
    assert "the second's is 1" in ladderproof.refusal("tournament ladder.toml")
