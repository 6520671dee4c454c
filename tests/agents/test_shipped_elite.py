"""What docs/background/measurements.md promises of the shipped top tiers."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest
from networks import random_positions

from ladderproof.agents import load_player
from ladderproof.agents.networks.layers import network_input
from ladderproof.envs import make_game
from ladderproof.envs.core.seeding import game_seeds
from ladderproof.evaluation.play.playing import play_games

GAME = make_game("cell-division")


def shares(name, rival, board, games):
    """One share per opening, over both seats."""
    game = GAME.on(board)
    agents = [load_player(player, game).agent(game) for player in (name, rival)]
    seeds = game_seeds(42, board, 0, games)
    first, second = (play_games(game, seats, seeds, 2)[0] for seats in (agents, agents[::-1]))
    return (first.results + 2 - second.results) / 4


def clear_of_even(values):
    return values.mean() - 1.96 * values.std(ddof=1) / len(values) ** 0.5 > 0.5


@pytest.mark.parametrize(("board", "share"), [(5, 0.55), (6, 0.75), (7, 0.7), (8, 0.9)])
def test_elite_beats_hard(board, share):
    assert shares("elite", "hard", board, 500).mean() >= share


@pytest.mark.parametrize("board", [6, 7, 8])
def test_elite_linear_beats_hard(board):
    assert clear_of_even(shares("elite-linear", "hard", board, 500))


def test_the_teacher_beats_elite():
    assert clear_of_even(shares("teacher", "elite", 8, 25))


@pytest.mark.parametrize("seat", [0, 1])
def test_no_line_of_play_beats_elite_on_the_empty_4x4(seat):
    game = GAME.on(4)
    engine, elite = game.engine, load_player("elite", game)
    positions = engine.start(1)
    for ply in range(game.length):
        open_moves = engine.legal(positions)
        if ply % 2 == seat:
            logits = np.where(open_moves, elite.evaluate(game, positions)[0], -np.inf)
            open_moves = logits == logits.max(axis=1, keepdims=True)
        rows, actions = np.nonzero(open_moves)
        positions = positions[rows]
        engine.play(positions, actions)
        positions = np.unique(positions, axis=0)
    scores = engine.scores(positions)
    assert (scores[:, seat] >= scores[:, 1 - seat]).all()


def test_the_records_match_the_files():
    folder = GAME.players_folder
    records = {n: json.loads((folder / f"{n}.json").read_text()) for n in ("teacher", "elite")}
    for name, record in records.items():
        assert (folder / f"{name}.npz").stat().st_size < 1_000_000
        assert record["digest"] == load_player(name, GAME).describe()["digest"]
    assert load_player("teacher", GAME).fingerprint(GAME) in records["elite"].values()


def test_a_processor_without_avx_gets_the_same_bits_and_torch_is_not_needed(tmp_path):
    elite, planes = load_player("elite", GAME), network_input(GAME, random_positions(GAME, 20))
    np.save(tmp_path / "planes.npy", planes)
    script = """
import sys
sys.modules["torch"] = None
import numpy as np
from ladderproof.agents.networks.network_file import load_network
print([part.tolist() for part in load_network(sys.argv[1]).layers.run(np.load(sys.argv[2]))])
"""
    command = [sys.executable, "-c", script, elite.source, tmp_path / "planes.npy"]
    plain = os.environ | {"NUMBA_CPU_NAME": "generic"}
    answer = subprocess.run(command, env=plain, capture_output=True, text=True, check=True)
    assert json.loads(answer.stdout) == [part.tolist() for part in elite.layers.run(planes)]
