"""Random play beside the nearest public engines. They play Othello, which is another game."""

import importlib
import random
import time
from typing import Any

import psutil

from .engine import self_play_rate


def _openspiel(games: int = 2000) -> float:
    game, chooser = importlib.import_module("pyspiel").load_game("othello"), random.Random(0)
    started = time.perf_counter()
    for _ in range(games):
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(chooser.choice(state.legal_actions()))
    return games / (time.perf_counter() - started)


def _pgx(batch: int = 1024, batches: int = 3) -> float:
    jax, env = importlib.import_module("jax"), importlib.import_module("pgx").make("othello")

    def move(carried: Any) -> Any:
        state, (key, spent) = carried[0], jax.random.split(carried[1])
        actions = jax.random.categorical(spent, jax.numpy.log(state.legal_action_mask * 1.0))
        return jax.vmap(env.step)(state, actions), key

    @jax.jit
    def play(key: Any) -> Any:
        start = jax.vmap(env.init)(jax.random.split(key, batch))
        return jax.lax.while_loop(lambda c: ~c[0].terminated.all(), move, (start, key))[0].rewards

    play(jax.random.PRNGKey(0)).block_until_ready()
    started = time.perf_counter()
    for seed in range(batches):
        play(jax.random.PRNGKey(seed)).block_until_ready()
    return batch * batches / (time.perf_counter() - started)


def measure() -> dict[str, float]:
    process: Any = psutil.Process()
    if hasattr(process, "cpu_affinity"):  # JAX has no setting for one core.
        process.cpu_affinity(process.cpu_affinity()[:1])
    ours, openspiel, pgx = self_play_rate("random", 200_000), _openspiel(), _pgx()
    return {
        "ours, games a second": ours,
        "ours / OpenSpiel from a Python loop": ours / openspiel,
        "ours / Pgx in batches of 1,024": ours / pgx,
    }
