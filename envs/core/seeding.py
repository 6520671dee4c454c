"""The source of every random number. docs/reference/ports.md is the specification.

No result here may ever change: users' gates and exported players depend on each bit.
"""

import hashlib
from collections.abc import Sequence

import numpy as np

MAX_SEED = 2**53 - 1
OPENING, CHANCE = 2, 3
"""These columns of `game_seeds` seed the opening and the game's chance. 0 and 1 are the seats'."""
SEEDS_PER_GAME = 4
SPARE_BITS = 64 - MAX_SEED.bit_length()
"""A 64-bit hash drops this many low bits, so that JavaScript can hold the rest exactly."""

# These are SplitMix64's constants.
STRIDE, MIX_1, MIX_2 = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB
_MASK = 2**64 - 1
_SEAT_STREAM = 2**40
"""The opening's numbers from this index on, which is past any ply, seed the later seats."""


def draw(seed: int, index: int) -> int:
    """Return number `index` of the SplitMix64 stream `seed`: 53 bits, with no state kept."""
    z = (seed + (index + 1) * STRIDE) & _MASK
    z = ((z ^ (z >> 30)) * MIX_1) & _MASK
    z = ((z ^ (z >> 27)) * MIX_2) & _MASK
    return (z ^ (z >> 31)) >> SPARE_BITS


def draws(seeds: np.ndarray | int, indices: np.ndarray | int) -> np.ndarray:
    """Return `draw` for arrays of seeds and indices, broadcast together, as int64."""
    z = (np.atleast_1d(indices).astype(np.uint64) + np.uint64(1)) * np.uint64(STRIDE)
    z = z + np.asarray(seeds).astype(np.uint64)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(MIX_1)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(MIX_2)
    return ((z ^ (z >> np.uint64(31))) >> np.uint64(SPARE_BITS)).astype(np.int64)


def derive(seed: int, label: int | str) -> int:
    """Return a seed for one named purpose, unrelated to `seed` and to any other label's seed."""
    digest = hashlib.sha256(f"{seed}/{label}".encode()).digest()
    return int.from_bytes(digest[:8], "big") >> SPARE_BITS


def game_seeds(seed: int, board: int | str, start: int, count: int) -> np.ndarray:
    """Return the seeds of `count` games from number `start` on, shaped (games, `SEEDS_PER_GAME`).

    They derive from the run's `seed` and the `board` that is played, so each board has its own. A
    row holds the seeds of seat 0's player, seat 1's player, the random opening moves and the game's
    luck.
    """
    indices = np.arange(SEEDS_PER_GAME * start, SEEDS_PER_GAME * (start + count))
    return draws(derive(seed, board), indices).reshape(count, SEEDS_PER_GAME)


def seat_seed(seeds: Sequence[int], seat: int) -> int:
    """Return the seed of the player in `seat`, given its game's row of `game_seeds`.

    The first two seats have a column each. The others draw theirs from the opening's seed, which no
    player is told, so none can work out another's random choices.
    """
    return seeds[seat] if seat < OPENING else draw(seeds[OPENING], _SEAT_STREAM + seat)
