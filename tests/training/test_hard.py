import json
import re
import zipfile
from pathlib import Path

import numpy as np
import pytest
import torch
from ladders import write_ladder
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from ladderproof.agents import load_player, load_table
from ladderproof.agents.tables.blending import l1_norm
from ladderproof.envs import make_game
from ladderproof.envs.core.seeding import game_seeds
from ladderproof.evaluation import load_results
from ladderproof.evaluation.play.playing import play_game
from ladderproof.training.ppo import ppo as hard
from ladderproof.training.ppo.ppo import HardTrainer
from ladderproof.training.ppo.settings import HardSettings

GAMES = [make_game("cell-division", board) for board in range(4, 9)]
MEDIUM = load_player("medium", GAMES[0])
SMALL = "train hard --ladder l.toml --envs 16 --no-plots"


@pytest.fixture
def small(ladderproof):
    write_ladder("l.toml", "medium", "hard", boards=[4, 5], games=4)
    return lambda *words: ladderproof(SMALL, *words)


def test_training_learns_and_reports_in_the_users_ladder(ladderproof):
    blend = {
        "name": "probe",
        "blend": {"from": "medium", "to": "hard", "amount": 0.25},
        "probe": True,
    }
    write_ladder(
        "l.toml",
        "medium",
        blend,
        {"name": "hard", "weights": "o/hard.toml"},
        boards=[7, 8],
        games=400,
    )
    Path("s.toml").write_text("envs = 128\nseed = 99\n")
    assert (
        ladderproof(
            "train hard --ladder l.toml --settings s.toml --seed 1 --steps 150000 --out o"
        ).status
        == 0
    )
    results, table = load_results("o"), load_table("o/hard.toml")
    assert min(results.share(board, "hard", "medium").value for board in (7, 8)) > 0.85
    assert results.roster["probe"]["player"]["weights"]["edge"] == pytest.approx(
        table.weights["edge"] / 4, abs=1e-6
    )
    assert l1_norm(table.weights) == pytest.approx(2.3, abs=1e-5)
    assert (table.origin["seed"], table.origin["env_version"]) == (1, 1)
    assert "--envs 128" in table.origin["command"]
    page = Path("o/report.html").read_text(encoding="utf-8")
    assert "Win rate against medium" in page
    assert "from the shipped hard" in page
    tags = EventAccumulator("o/tensorboard").Reload().Tags()["scalars"]
    assert {"weights/edge", "win_rate_vs_medium/7×7", "win_rate_vs_medium/8×8"} <= set(tags)
    assert ladderproof("export o --out again.toml").status == 0
    assert load_table("again.toml") == table


def test_one_seed_gives_one_table_even_across_a_stop(small, monkeypatch):
    small("--steps", 4000, "--out", "whole")
    small("--steps", 4000, "--out", "other", "--seed", 1)
    play_round = HardTrainer.play_round

    def stop_in_the_fourth_round(trainer, arena):
        if len(trainer.history) == 3:
            raise KeyboardInterrupt
        return play_round(trainer, arena)

    with monkeypatch.context() as patch:
        patch.setattr(HardTrainer, "play_round", stop_in_the_fourth_round)
        assert small("--steps", 4000, "--out", "broken").status == 130
    monkeypatch.setattr(torch, "load", None)
    ran = small("--steps", 2500, "--out", "broken", "--resume")
    assert ran.status == 0 and re.search(r"resumed [1-9]\d* steps", ran.out)
    assert small("--steps", 4000, "--out", "broken", "--resume").status == 0
    assert Path("broken/hard.toml").read_bytes() == Path("whole/hard.toml").read_bytes()
    assert load_table("other/hard.toml") != load_table("whole/hard.toml")
    assert (
        "seed was 0 and is now 5"
        in small("--steps", 4000, "--out", "broken", "--resume", "--seed", 5).err
    )


def test_a_pickle_in_a_checkpoint_is_refused(small):
    Path("o").mkdir()
    np.savez("o/checkpoint.npz", history=np.array([{}], object))
    with zipfile.ZipFile("o/checkpoint.npz", "a") as archive:
        archive.writestr("header.json", json.dumps({"format": 1}))
    assert "allow_pickle=False" in small("--out", "o", "--resume").err


def test_a_warm_start_begins_as_that_table():
    shipped = load_player("hard", GAMES[0])
    trainer = HardTrainer(GAMES[:1], MEDIUM, HardSettings(envs=4), shipped)
    assert trainer.table(trainer.policy.weights().tolist()).weights == pytest.approx(
        shipped.weights, abs=1e-5
    )


def test_the_lean_buffer_trains_exactly_as_the_stock_one(monkeypatch):
    def weights():
        trainer = HardTrainer(GAMES[:2], MEDIUM, HardSettings(envs=16), None)
        trainer.play_round(), trainer.play_round()
        return trainer.history

    lean = weights()
    monkeypatch.setattr(hard, "LeanBuffer", MaskableRolloutBuffer)
    assert weights() == lean


def test_the_exported_table_picks_the_policys_move_on_10000_positions():
    trainer = HardTrainer(GAMES, MEDIUM, HardSettings(envs=16), None)
    for _ in range(5):
        trainer.play_round()
    assert trainer.policy.head.numel() == 14
    assert trainer.policy.optimizer.param_groups[0]["params"] == [trainer.policy.head]
    table, observations, masks, scores = trainer.table(trainer.history[-1]), [], [], []
    for game in GAMES:
        agent = table.agent(game)

        def watch(state, ply, _, agent=agent):
            legal, features, exact = state.legal_actions(), np.zeros((14, 64)), np.full(64, -np.inf)
            features[:, legal], exact[legal] = (
                state.action_features().T,
                agent.exact_scores(state, ply),
            )
            observations.append(np.append(features, np.zeros(31)))
            masks.append(np.isfinite(exact))
            scores.append(exact / (1e6 * 5_644_800))

        for seeds in game_seeds(5, game.board, 0, 53).tolist():
            play_game(game, [agent, load_player("easy", game).agent(game)], seeds, 2, watch)
    moves, _ = trainer.model.predict(
        np.array(observations, np.float32), action_masks=np.array(masks), deterministic=True
    )
    gaps = np.max(scores, axis=1) - np.array(scores)[np.arange(len(moves)), moves]
    assert len(gaps) >= 10_000
    assert gaps.max() < 14e-6
    assert (gaps == 0).mean() > 0.999


@pytest.mark.parametrize(
    "flags", ["--steps 0", "--self-play 2", "--warm-start nobody", "--boards 9", "--against elite"]
)
def test_bad_settings_are_refused(small, flags):
    assert small(*flags.split()).status == 2
