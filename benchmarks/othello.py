"""Our engine's speed of random play, beside that of the nearest public engines.

They play Othello, which is another game, but has the same board and about the same length.
"""

import importlib
import random
import time
from typing import Any

import psutil

from .engine import self_play_rate


def _openspiel_rate(games: int = 2000) -> float:
    """Return the random games of Othello that OpenSpiel plays in a second, from a Python loop."""
    game, rng = importlib.import_module("pyspiel").load_game("othello"), random.Random(0)
    started = time.perf_counter()
    for _ in range(games):
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(rng.choice(state.legal_actions()))
    return games / (time.perf_counter() - started)


def _pgx_rate(batch: int = 1024, batches: int = 3) -> float:
    """Return the random games of Othello that Pgx plays in a second, `batch` at a time."""
    jax, env = importlib.import_module("jax"), importlib.import_module("pgx").make("othello")

    def move(carry: Any) -> Any:
        """Play one random move in every game. `carry` holds the states and the random key."""
        states, key = carry
        next_key, move_key = jax.random.split(key)
        actions = jax.random.categorical(move_key, jax.numpy.log(states.legal_action_mask * 1.0))
        return jax.vmap(env.step)(states, actions), next_key

    def any_unfinished(carry: Any) -> Any:
        """Return whether any game of the batch is still going on."""
        states, _ = carry
        return ~states.terminated.all()

    @jax.jit
    def play(key: Any) -> Any:
        """Play a batch of games to the end, and return their rewards."""
        starts = jax.vmap(env.init)(jax.random.split(key, batch))
        ends, _ = jax.lax.while_loop(any_unfinished, move, (starts, key))
        return ends.rewards

    play(jax.random.PRNGKey(0)).block_until_ready()  # This compiles it.
    started = time.perf_counter()
    for seed in range(batches):
        play(jax.random.PRNGKey(seed)).block_until_ready()
    return batch * batches / (time.perf_counter() - started)


def measure() -> dict[str, float]:
    """Return our games a second on one core, and that as a multiple of each other engine's."""
    process: Any = psutil.Process()
    if hasattr(process, "cpu_affinity"):  # JAX has no setting for one core.
        process.cpu_affinity(process.cpu_affinity()[:1])
    ours, openspiel, pgx = self_play_rate("random", 200_000), _openspiel_rate(), _pgx_rate()
    return {
        "ours, games a second": ours,
        "ours / OpenSpiel from a Python loop": ours / openspiel,
        "ours / Pgx in batches of 1,024": ours / pgx,
    }
