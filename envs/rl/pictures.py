"""Draws a board as an image, for the `rgb_array` render mode."""

import numpy as np

_SQUARE_PIXELS = 48
_BACKGROUND = (250, 249, 245)
_SEAT_COLOURS = {
    "blue": (0, 114, 178),
    "orange": (230, 159, 0),
    "green": (0, 158, 115),
    "pink": (204, 121, 167),
    "red": (213, 94, 0),
    "sky blue": (86, 180, 233),
    "yellow": (240, 228, 66),
    "dark grey": (68, 68, 68),
}
_NOBODY = (226, 224, 217)
_DISC_COLOURS = np.array([*_SEAT_COLOURS.values(), _NOBODY], np.uint8)
"""These are indexed by a square's owner: a seat, or -1 for nobody."""
_EMPTY_RADIUS, _OWNED_RADIUS = 0.15, 0.44
"""A disc's radius is this fraction of the side of a square."""


def picture(grid: list[list[int]]) -> np.ndarray:
    """Return uint8 RGB pixels for `State.grid`, with a colour of its own for each seat."""
    owners = np.array(grid).repeat(_SQUARE_PIXELS, axis=0).repeat(_SQUARE_PIXELS, axis=1)
    down, across = np.indices(owners.shape) % _SQUARE_PIXELS - (_SQUARE_PIXELS - 1) / 2
    inside = (
        np.hypot(down, across) < np.where(owners < 0, _EMPTY_RADIUS, _OWNED_RADIUS) * _SQUARE_PIXELS
    )
    return np.where(inside[..., None], _DISC_COLOURS[owners], _BACKGROUND).astype(np.uint8)
