"""Draws a board as an image, for the `rgb_array` render mode."""

import numpy as np

_SQUARE_PIXELS = 48
_BACKGROUND = (250, 249, 245)
_DISC_COLOURS = np.array([(0, 114, 178), (230, 159, 0), (226, 224, 217)], np.uint8)
"""These are indexed by a square's owner: the first seat, the second, or -1 for nobody."""
_EMPTY_RADIUS, _OWNED_RADIUS = 0.15, 0.44
"""A disc's radius is this fraction of the side of a square."""


def picture(grid: list[list[int]]) -> np.ndarray:
    """Return uint8 RGB pixels for `State.grid`: blue for the first seat, orange for the second."""
    owners = np.array(grid).repeat(_SQUARE_PIXELS, axis=0).repeat(_SQUARE_PIXELS, axis=1)
    down, across = np.indices(owners.shape) % _SQUARE_PIXELS - (_SQUARE_PIXELS - 1) / 2
    inside = (
        np.hypot(down, across) < np.where(owners < 0, _EMPTY_RADIUS, _OWNED_RADIUS) * _SQUARE_PIXELS
    )
    return np.where(inside[..., None], _DISC_COLOURS[owners], _BACKGROUND).astype(np.uint8)
