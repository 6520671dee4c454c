"""A tier that varies its early moves, so that nobody can learn its games by heart."""

from typing import Any

from ...envs.core import FARTHEST

USUAL_VARIETY = 8


def reach_at(ply: int, variety: int, most: int = FARTHEST) -> int | None:
    """The `reach` for `levelled`, or None once the player no longer varies.

    A player knows only the ply, so its first moves are taken to be every second one.
    """
    return most if ply < 2 * variety else None


def if_varied(variety: int) -> dict[str, Any]:
    """For a description or a fingerprint, which is as it always was for a player without."""
    return {"variety": variety} if variety else {}
