"""A board as an image."""

import numpy as np

_CELL = 48
_PAPER = (250, 249, 245)
_DISCS = np.array([(0, 114, 178), (230, 159, 0), (226, 224, 217)], np.uint8)


def picture(grid: list[list[int]]) -> np.ndarray:
    """RGB pixels for `State.grid`: blue for the first player, orange for the second."""
    owners = np.array(grid).repeat(_CELL, axis=0).repeat(_CELL, axis=1)
    down, across = np.indices(owners.shape) % _CELL - (_CELL - 1) / 2
    inside = np.hypot(down, across) < np.where(owners < 0, 0.15, 0.44) * _CELL
    return np.where(inside[..., None], _DISCS[owners], _PAPER).astype(np.uint8)
