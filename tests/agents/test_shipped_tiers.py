"""What the docs promise of the shipped tables, over 500 games a seat."""

import json
from pathlib import Path

import pytest

from ladderproof.agents import Table, load_player
from ladderproof.agents.tables.blending import l1_norm
from ladderproof.envs import make_game
from ladderproof.evaluation import run_tournament
from ladderproof.evaluation.play.deal import Deal
from ladderproof.evaluation.play.duels import duel
from ladderproof.evaluation.running.arena import Arena

GAME = make_game("cell-division")


def test_the_table_tiers_keep_their_distances():
    results = run_tournament(players=["easy", "medium", "blended-hard", "hard"], games=500).results
    for board, least in {4: 0.55, 5: 0.85, 6: 0.95, 7: 0.95, 8: 0.95}.items():
        assert results.share(board, "hard", "medium").value >= least
    for board in (6, 7, 8):
        assert 0.7 <= results.share(board, "medium", "easy").value <= 0.9
        assert results.share(board, "blended-hard", "medium").low > 0.5
        assert results.share(board, "blended-hard", "hard").high < 0.5


@pytest.mark.parametrize(
    "weights",
    [
        {"immediate_ai": 1},
        {"immediate_ai": 1, "immediate_opp": 1},
        {"immediate_ai": 2, "immediate_opp": 1, "openness": 0.5},
        {"immediate_ai": 1, "immediate_opp": 1, "openness": 0.6},
        {"immediate_ai": 1, "immediate_opp": 1, "centrality": 0.3},
    ],
)
def test_hard_beats_greedy_tables_that_it_never_met(weights):
    hard = load_player("hard", GAME)
    duels = [duel(GAME.on(board), hard, Table(None, weights), Deal(500)) for board in (6, 7, 8)]
    with Arena() as arena:
        arena.run(duels)
    assert min(each.share("a", "b").value for each in duels) >= 0.8


def test_hard_has_mediums_norm_and_records_how_it_was_made():
    hard, medium = load_player("hard", GAME), load_player("medium", GAME)
    assert l1_norm(hard.weights) == pytest.approx(l1_norm(medium.weights), abs=1e-5)
    assert list(hard.weights) == list(GAME.features)
    assert hard.origin["env_version"] == GAME.version
    assert hard.origin["command"].startswith("ladderproof train hard --seed")


@pytest.mark.parametrize("name", ["teacher", "elite"])
def test_a_shipped_networks_command_names_the_inputs_that_made_it(name, monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[2])
    game = make_game("cell-division")
    record = json.loads(Path(game.players_folder, f"{name}.json").read_text())
    assert record["digest"] == load_player(name, game).describe()["digest"]
    inputs = {k.split(" of ")[1]: v for k, v in record.items() if k.startswith("fingerprint of")}
    assert len(inputs) >= 3
    for used, fingerprint in inputs.items():
        player = load_player(used.replace("runs/teacher/teacher.npz", "teacher"), game)
        assert player.fingerprint(game) == fingerprint
