"""Rollouts on the batch interface are the games of a `GameEnv` each."""

from functools import partial

import numpy as np
import pytest
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from own_projects import ROOT

from ladderproof.agents import Table
from ladderproof.envs import make_game
from ladderproof.envs.rl.gym_env import GameEnv
from ladderproof.training.ppo.sparring_games import SparringRules, play_rollout


@pytest.mark.parametrize("size", [1, 90_000])
def test_a_rollout_is_what_gymnasium_would_give(size):
    game, random = (
        make_game(f"{ROOT}/examples/kalah/kalah.py:FeaturedKalah", 4),
        np.random.default_rng(0),
    )
    tables = [Table(), *(Table(weights={"banked": size}, temperature=t * size) for t in (0, 0.3))]
    weights, uniforms = random.normal(size=11).astype(np.float32), 1 - random.random((60, 5))
    play = partial(play_rollout, game, tables, SparringRules(3, 7.5, 4), weights)
    played = play(11, uniforms)
    assert np.array_equal(play(13, uniforms[:, 2:]).actions, played.actions[:, 2:])

    movers = [table.agent(game).choose_action for table in tables]
    make = partial(GameEnv, game, movers, opening_plies=3, win_bonus=7.5, slots=4)
    envs = SyncVectorEnv([make] * 5, autoreset_mode=AutoresetMode.SAME_STEP)
    seen, info = envs.reset(seed=11)
    for step, actions in enumerate(played.actions):
        assert np.array_equal(seen, played.features[step])
        for name, column in (("lead", played.leads), ("seat", played.seats)):
            assert np.array_equal(info[name], column[step])
        running = (np.exp(seen @ weights) * info["action_mask"]).cumsum(axis=1)
        assert np.array_equal((running < uniforms[step, :, None] * running[:, -1:]).sum(1), actions)
        seen, rewards, ends, _, info = envs.step(actions)
        assert np.array_equal(rewards, played.rewards[step]) and np.array_equal(
            ends, played.dones[step]
        )
    assert played.dones.sum() > 10
