"""Tables and networks learn, and networks search, at any table."""

import numpy as np
import pytest
from any_table import game_name

from ladderproof.agents import load_player, load_table
from ladderproof.agents.encoding.sides import find_seat_lists, own_first
from ladderproof.agents.networks import OUTPUT_ONE, Payoff
from ladderproof.agents.tables import Table
from ladderproof.envs import make_game
from ladderproof.envs.core import Seating
from ladderproof.evaluation.play import Deal
from ladderproof.training.self_play.survey import _watch_random_moves
from ladderproof.training.trained import shares, win_rates

QUICK = "--no-tournament --no-plots --workers 1 --out net"


def trained(ladderproof, name, board="default", generations=120, games=100):
    line = f"train elite --blocks 1 --channels 32 --generations {generations} --games {games}"
    ladderproof.output(f"{line} {QUICK} --boards {board}", "--game", game_name(name))
    game = make_game(game_name(name)).on(board)
    return game, load_player("net", game)


def share(game, player, opponent, games=100):
    (found,) = shares([game], player, opponent, Deal(games, opening_plies=0)).values()
    return found


@pytest.mark.usefixtures("few_games")
@pytest.mark.parametrize("board", [1, 5, "teams", "coop"])
def test_a_network_learns_at_any_table(ladderproof, board):
    game, network = trained(ladderproof, "Darts", board)
    assert share(game, network, Table()) > 0.68


@pytest.mark.usefixtures("few_games")
def test_with_simultaneous_moves_a_network_learns_the_right_mix(ladderproof):
    game, network = trained(ladderproof, "UnevenRps", generations=200, games=500)
    agent, start = network.agent(game), game.new_state(0)
    throws = [start.action_name(agent.choose_action(start, seed, [])) for seed in range(2000)]
    mix = [throws.count(throw) / len(throws) for throw in ("rock", "paper", "scissors")]
    assert mix == pytest.approx([0.25, 0.5, 0.25], abs=0.08)


@pytest.mark.usefixtures("few_games")
@pytest.mark.parametrize(("name", "board"), [("Knockout", "default"), ("Lock", 4)])
def test_search_helps_a_network_that_has_learned_nothing(ladderproof, name, board):
    game, network = trained(ladderproof, name, board, generations=1, games=4)
    plain = network.adjusted("temperature", 0.1)
    deal = Deal(40, opening_plies=game.seats - 1)
    without, searching = (
        np.mean([*win_rates([game], player, plain, deal).values()])
        for player in (plain, plain.adjusted("simulations", 100))
    )
    assert searching > without + 0.15


@pytest.mark.parametrize(("name", "board"), [("Darts", 4), ("Darts", "coop"), ("Lock", 4)])
def test_ppo_finds_the_good_moves_at_any_table(ladderproof, name, board):
    ladderproof.output(
        f"train hard --steps 8000 {QUICK} --boards {board}", "--game", game_name(name)
    )
    assert load_table("net/hard.toml").weights["good"] > 0


def test_a_list_by_seat_is_found_and_turned_to_the_mover():
    assert find_seat_lists(_watch_random_moves(make_game(game_name("Darts")))) == [["points"]]
    assert own_first({"points": [0, 1, 2, 3]}, ["points"], 1, 4) == {"points": [1, 2, 3, 0]}


def test_a_win_is_worth_what_the_other_sides_lose():
    payoff, seating = Payoff(win=OUTPUT_ONE, margin=0, usual=1), Seating.of(5)
    for winner in (2, (0, 3), None):
        values = [payoff.value(seating, seat, winner, 0) for seat in range(5)]
        assert abs(sum(values)) < 5
    assert payoff.value(seating, 2, 2, 0) == OUTPUT_ONE


@pytest.mark.usefixtures("few_games")
def test_a_run_with_a_magnet_resumes_to_the_same_network(ladderproof, monkeypatch, stop_self_play):
    monkeypatch.setattr("ladderproof.training.self_play.trainer._MAGNET_GENERATIONS", 4)
    line = "train elite --blocks 1 --channels 32 --games 50 --generations 10 --no-tournament"
    more = "--no-plots", "--workers", 1, "--game", game_name("UnevenRps"), "--out"
    ladderproof.output(line, *more, "whole")
    stop_self_play(line, *more, "parts", after=6)
    assert "resumed 6 generations" in ladderproof.output(line, *more, "parts", "--resume")
    whole, parts = (np.load(f"{folder}/self-play.npz") for folder in ("whole", "parts"))
    layers = [name for name in whole.files if name.startswith(("magnet_", "before_"))]
    assert any(name.startswith("magnet_") for name in layers)
    assert all(np.array_equal(whole[name], parts[name]) for name in layers)
