"""Where every random number comes from. docs/background/reproducibility.md is the specification.

Nothing here may ever change: users' gates and exported players depend on each bit.
"""

import hashlib

import numpy as np

MAX_SEED = 2**53 - 1
OPENING, CHANCE = 2, 3
"""Columns of `game_seeds`. Columns 0 and 1 belong to the seats."""

# SplitMix64's constants.
STRIDE, MIX_1, MIX_2 = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB
_MASK = 2**64 - 1


def draw(seed: int, index: int) -> int:
    """Number `index` of the stream `seed`: 53 bits, with no state between calls."""
    z = (seed + (index + 1) * STRIDE) & _MASK
    z = ((z ^ (z >> 30)) * MIX_1) & _MASK
    z = ((z ^ (z >> 27)) * MIX_2) & _MASK
    return (z ^ (z >> 31)) >> 11


def draws(seeds: np.ndarray | int, indices: np.ndarray | int) -> np.ndarray:
    """`draw` over arrays, as int64."""
    z = (np.atleast_1d(indices).astype(np.uint64) + np.uint64(1)) * np.uint64(STRIDE)
    z = z + np.asarray(seeds).astype(np.uint64)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(MIX_1)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(MIX_2)
    return ((z ^ (z >> np.uint64(31))) >> np.uint64(11)).astype(np.int64)


def derive(seed: int, label: int | str) -> int:
    """A seed for one named purpose, unrelated to `seed` and to that of any other label."""
    digest = hashlib.sha256(f"{seed}/{label}".encode()).digest()
    return int.from_bytes(digest[:8], "big") >> 11


def game_seeds(seed: int, board: int | str, start: int, count: int) -> np.ndarray:
    """Per game from number `start` on: the seeds of seat 0, seat 1, the opening and chance."""
    indices = np.arange(4 * start, 4 * (start + count))
    return draws(derive(seed, board), indices).reshape(count, 4)
